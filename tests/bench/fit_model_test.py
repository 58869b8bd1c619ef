"""Checks scripts/fit-model on a real run, and on one whose times follow a known model.

Usage: fit_model_test.py PATH_OF_BITSPMV_BENCH. It needs SciPy.
"""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "fit-model"


def fitted(report):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "run.json"
        path.write_text(json.dumps(report))
        return subprocess.run([sys.executable, SCRIPT, path], capture_output=True, text=True)


class FitModel(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        specs = [f"{name},random" for name in ("grid5:30", "grid7:9", "grid27:7", "hex3:4")]
        specs += [f"{name},random" for name in ("grid5:3", "holes7:12", "rmat:8", "wide:700")]
        options = ["--device", "cpu", "--threads", "1", "--blocks", "tile", "--repetitions", "3"]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "run.json"
            subprocess.run([BENCH, *specs, *options, "--json", path], check=True)
            cls.text = path.read_text()

    def test_finds_the_times_that_made_the_run(self):
        report = json.loads(self.text)
        for case in report["tables"][0]["cases"]:
            inputs = case["plan"]["model"]["inputs"]
            work = 2 * inputs["entries"] + 50 * inputs["units"]
            case["seconds"] = 1e-9 * (work**4 + inputs["memory_nanoseconds"] ** 4) ** 0.25
        output = fitted(report).stdout
        self.assertRegex(output, r"// tiles: 8 cases; .* would be 0%")
        times = dict(re.findall(r"\.(per_\w+) = ([\d.]+)", output))
        self.assertEqual(times, {"per_entry": "2", "per_unit": "50"})

    def test_names_what_it_cannot_use(self):
        report = json.loads(self.text)
        first_release = json.loads((Path(__file__).parent / "run-0.1.0.json").read_text())
        for given, cause in (
            ({**report, "hardware": "a processor, 2 threads"}, "--threads 1"),
            ({**first_release, "device": "cuda"}, "0.1.0 wrote none"),
            ({**report, "tables": [{**report["tables"][0], "vectors": 8}]}, "for one vector"),
            ([], "is not bitspmv-bench's JSON"),
        ):
            run = fitted(given)
            self.assertEqual(run.returncode, 2)
            self.assertIn(cause, run.stderr)


if __name__ == "__main__":
    BENCH = sys.argv.pop(1)
    unittest.main()
