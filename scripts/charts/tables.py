"""bitspmv-bench's JSON, as tables."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

DERIVED_NOTE = "+ marks a derived case: a real pattern, repeated along the diagonal."


@dataclass(frozen=True)
class Table:
    """One suite in one variant, and the run that it comes from."""

    run: Json
    data: Json

    @property
    def cases(self) -> list[Json]:
        return list(self.data["cases"])

    @property
    def title(self) -> str:
        parts = [self.data["suite"], self.data["precision"]]
        if self.data["blocks"] != "auto":
            parts.append(f"{self.data['blocks']} blocks")
        if self.data["accumulate"] != "segmented":
            parts.append(self.data["accumulate"])
        if self.data["op"] != "n":
            parts.append(f"op {self.data['op']}")
        if not self.data["compress"]:
            parts.append("no compression")
        if self.data.get("expected_products", 1000) != 1000:
            parts.append(f"for {self.data['expected_products']} products")
        if vectors := self.data.get("vectors"):
            parts.append(f"{vectors} vector{'s' if vectors > 1 else ''} by {self.data['order']}s")
        return ", ".join(parts)

    @property
    def summary(self) -> str:
        text = f"Geometric mean {self.data['geometric_mean']:.2f}×"
        if not self.data["complete"]:
            compared = sum(bool(c["speedup"]) and c["outcome"] == "valid" for c in self.cases)
            text += f" (incomplete: {compared} of {self.data['suite_size']})"
        return f"{text}, worst {self.data['worst_speedup']:.2f}× ({self.data['worst_case']})"


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)


def read_tables(path: Path, wanted: dict[str, list[str]]) -> list[Table]:
    """The tables that have speed-ups, and one of the wanted values in each of those fields."""
    try:
        run = json.loads(path.read_text(encoding="utf-8"))
        return [
            Table(run, data)
            for data in run["tables"]
            if data["geometric_mean"] is not None
            and all(str(data.get(field)) in values for field, values in wanted.items())
        ]
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is not bitspmv-bench's JSON ({error})") from error
