"""Tables, with the command and the versions."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence

from .tables import DERIVED_NOTE, Json, Table, printable


def markdown_text(text: str) -> str:
    """Escapes markup. An underscore inside a word is none."""
    return re.sub(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))


def fixed(figure: float | None, decimals: int, scale: float = 1, unit: str = "") -> str:
    return "" if figure is None else f"{figure * scale:.{decimals}f}{unit}"


def microseconds(seconds: float | None) -> str:
    return fixed(seconds, 2 if (seconds or 0) < 1e-4 else 1, 1e6)


def kinds(case: Json) -> str:
    shares: dict[str, float] = case["plan"]["kinds"] if case["plan"] else {}
    if len(shares) == 1:
        return next(iter(shares))
    return ", ".join(f"{kind} {max(share, 0.01):.0%}" for kind, share in shares.items())


def markdown_cells(case: Json, run: Json, kernels: Sequence[str]) -> dict[str, str]:
    """By heading. A heading that ends in a colon stands over numbers."""
    library = run["baseline"]
    best = case["baselines"][0] if case["baselines"] else {}
    launches = [b["launch_seconds"] for b in case["baselines"] if b["launch_seconds"] is not None]
    own = {kernel["name"]: kernel["seconds"] for kernel in case.get("kernels", [])}
    return {
        "Case": case["name"],
        "Outcome": "" if case["outcome"] == "valid" else case["outcome"],
        "Blocks": kinds(case),
        "Values": case["plan"]["values"] if case["plan"] else "",
        "Bytes per entry:": fixed(case["bytes_per_entry"], 2),
        "In CSR:": fixed(case["csr_bytes_per_entry"], 2),
        "bitspmv, µs:": microseconds(case["seconds"]),
        f"{library}, µs:": microseconds(best.get("seconds")),
        "With": best.get("name", "") if run["device"] == "cuda" else "",
        "Speed-up:": fixed(case["speedup"], 2, unit="×"),
        "Singles, µs:": microseconds(case.get("single_seconds")),
        "Over singles:": fixed(case.get("single_speedup"), 2, unit="×"),
        "Over explicit:": fixed(case.get("explicit_speedup"), 2, unit="×"),
        "MKL, µs:": microseconds(case["mkl_seconds"]),
        "Over MKL:": fixed(case["mkl_speedup"], 2, unit="×"),
        **{f"{name}, µs:": microseconds(own.get(name)) for name in kernels},
        "GB/s:": fixed(case["bytes_per_second"], 0 if run["device"] == "cuda" else 1, 1e-9),
        "Build, ms:": fixed(case.get("build_seconds"), 1, 1e3),
        "Upload, ms:": fixed(case.get("upload_seconds"), 1, 1e3),
        "Build, in products:": fixed(case["build_in_multiplies"], 0),
        "Launched, µs:": microseconds(case["launch_seconds"]),
        f"{library} launched, µs:": microseconds(min(launches, default=None)),
    }


def markdown_section(table: Table) -> Iterator[str]:
    run, data = table.run, table.data
    kernels = sorted({k["name"] for case in table.cases for k in case.get("kernels", [])})
    rows = [markdown_cells(case, run, kernels) for case in table.cases]
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    yield f"### {markdown_text(table.title)}, beside {run['baseline']}\n"
    yield f"| {' | '.join(markdown_text(heading.rstrip(':')) for heading in headings)} |"
    yield f"|{'|'.join('---:' if heading.endswith(':') else '---' for heading in headings)}|"
    for row in rows:
        yield f"| {' | '.join(markdown_text(row[heading]) for heading in headings)} |"
    yield f"\n{markdown_text(table.summary)}."
    if data.get("single_geometric_mean") is not None:
        worst = f"{data['single_worst_speedup']:.2f}× ({markdown_text(data['single_worst_case'])})"
        yield f"Over one product for each vector: {data['single_geometric_mean']:.2f}×,"
        yield f"worst {worst}."
    if data["mkl_geometric_mean"] is not None:
        cases = f"in {data['mkl_cases']} cases on {markdown_text(run['hardware'])}"
        yield f"Over MKL: {data['mkl_geometric_mean']:.2f}×, {cases}."
    if data.get("explicit_geometric_mean") is not None:
        yield f"Over an explicit transpose: {data['explicit_geometric_mean']:.2f}×."
    if data["mean_bytes_per_entry"] is not None:
        ours, csr = data["mean_bytes_per_entry"], data["mean_csr_bytes_per_entry"]
        yield f"Mean bytes per entry: {ours:.2f}; in CSR, {csr:.2f}."
    if any(case["derived"] for case in table.cases):
        yield f"\\{DERIVED_NOTE}"
    yield ""


def command_of(run: Json) -> str:
    """With placeholders for the paths that mean nothing on another machine."""
    placeholders = {"--matrices": "DIR", "--json": "FILE", "--csv": "FILE", "--mkl": "LIBRARY"}
    words = ["bitspmv-bench"]
    for argument in run["arguments"]:
        option, equals, _ = argument.partition("=")
        if equals and option in placeholders:
            words += [option, placeholders[option]]
        else:
            words.append(placeholders.get(words[-1], argument))
    return shlex.join(words)


def markdown_setting(run: Json) -> Iterator[str]:
    software = ", ".join(f"{name} {version}" for name, version in run["software"].items())
    ceiling = fixed(run["read_ceiling"], 0, 1e-9)
    yield markdown_text(f"Measured on {run['hardware']} (read ceiling {ceiling} GB/s),")
    yield markdown_text(f"with {software}:") + "\n"
    yield f"    {printable(command_of(run))}\n"


def as_markdown(tables: Sequence[Table]) -> str:
    lines: list[str] = []
    for index, table in enumerate(tables):
        if index == 0 or table.run is not tables[index - 1].run:
            lines += markdown_setting(table.run)
        lines += markdown_section(table)
    return "\n".join(lines)
