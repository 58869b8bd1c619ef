"""Each example checks its own result, and exits if that is wrong."""

import runpy
from pathlib import Path

import pytest
from places import Place

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("name", "library", "device", "output"),
    [
        ("lobpcg", "numpy", "cpu", "eigenvalues [0.027372"),
        ("lobpcg", "cupy", "cuda", "eigenvalues [0.027372"),
        ("graph_network", "torch", "cpu", "classed right"),
        ("graph_network", "torch", "cuda", "classed right"),
    ],
)
def test_example(name, library, device, output, capsys):
    Place(library, device)
    runpy.run_path(str(EXAMPLES / f"{name}.py"))["main"](device)
    assert output in capsys.readouterr().out
