"""Takes bitspmv-bench's JSON through scripts/chart.

Usage: chart_test.py PATH_OF_BITSPMV_BENCH [Tables|Picture]. Picture needs matplotlib.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

CHART = Path(__file__).resolve().parents[2] / "scripts" / "chart"
FROM_FIRST_RELEASE = Path(__file__).with_name("run-0.1.0.json").read_text(encoding="utf-8")
SVG = "{http://www.w3.org/2000/svg}"
WIN, LOSS = "fill: #2f81f7", "fill: #e16f24"
MATRIX = "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 3\n2 1 4\n"
AWKWARD_NAME = '<b>&"a|\\*é$^$'


class ChartTest(unittest.TestCase):
    folder: Path
    measured: str

    @classmethod
    def setUpClass(cls) -> None:
        temporary = tempfile.TemporaryDirectory()
        cls.addClassCleanup(temporary.cleanup)
        cls.folder = Path(temporary.name)
        for name in (AWKWARD_NAME, os.fsdecode(b"bad\xff\nbytes")):
            (cls.folder / f"{name}.mtx").write_text(MATRIX)
        result = cls.folder / "measured.json"
        command = [sys.argv[1], "--device=cpu", "--repetitions=3", "--precision=f64,f32"]
        inputs = [str(cls.folder), "grid5:9", "grid5:0"]
        subprocess.run([*command, f"--json={result}", *inputs], capture_output=True, check=False)
        cls.measured = result.read_text(encoding="utf-8")

    def chart(self, content: str, *options: str) -> "subprocess.CompletedProcess[str]":
        file = self.folder / "input.json"
        file.write_text(content, encoding="utf-8")
        command = [sys.executable, str(CHART), str(file), *options]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)

    def with_speedups(self, *speedups: float) -> str:
        run = json.loads(self.measured)
        for index, speedup in enumerate(speedups):
            run["tables"][0]["cases"][index]["speedup"] = speedup
        return json.dumps(run)


class Tables(ChartTest):
    def test_json_keeps_names_as_text_and_figures_consistent(self) -> None:
        table = json.loads(self.measured)["tables"][0]
        names = [case["name"] for case in table["cases"]]
        self.assertEqual(names, [AWKWARD_NAME, "bad\ufffd\nbytes", "grid5:9", "grid5:0"])
        grid, failed = table["cases"][2:]
        ratio = grid["baselines"][0]["seconds"] / grid["seconds"]
        self.assertAlmostEqual(grid["speedup"] / ratio, 1, places=4)
        self.assertEqual((grid["entries"], grid["agrees_with"]), (369, ["Eigen"]))
        self.assertEqual((failed["outcome"], failed["seconds"]), ("failed", None))
        self.assertFalse(table["complete"])

    def test_markdown_escapes_names_and_keeps_only_the_chosen_tables(self) -> None:
        markdown = self.chart(self.with_speedups(4), "--markdown", "--precision=f64").stdout
        rows = [line for line in markdown.splitlines() if line.startswith("|")]
        self.assertEqual(len(rows), 2 + 4)
        self.assertTrue(rows[2].startswith(r'| \<b\>\&"a\|\\\*é\$^\$ |'), rows[2])
        self.assertIn("| 4.00× |", rows[2])
        self.assertIn("| failed |", rows[5])
        self.assertIn("    bitspmv-bench --device=cpu", markdown)
        self.assertIn(" --json FILE ", markdown)

    def test_the_first_releases_json_opens_and_its_fields_remain(self) -> None:
        self.assertIn("| grid5:9 |", self.chart(FROM_FIRST_RELEASE, "--markdown").stdout)
        old, new = json.loads(FROM_FIRST_RELEASE), json.loads(self.measured)
        for step in ("tables", "cases", "baselines", None):
            self.assertLessEqual(old.keys(), new.keys())
            if step:
                old, new = old[step][0], new[step][0]

    def test_several_vectors_are_named_and_can_be_chosen(self) -> None:
        file = self.folder / "several.json"
        options = ["--device=cpu", "--repetitions=3", "--vectors=2,3", "--order=row,column"]
        command = [sys.argv[1], "grid5:9", *options, f"--json={file}"]
        subprocess.run(command, capture_output=True, check=True)
        content = file.read_text(encoding="utf-8")
        markdown = self.chart(content, "--markdown", "--vectors=3", "--order=column").stdout
        titles = re.findall("### (.*)", markdown)
        self.assertEqual(titles, ["inputs, f64, 3 vectors by columns, beside Eigen"])
        table = json.loads(content)["tables"][3]
        self.assertIn(f"| {table['cases'][0]['single_speedup']:.2f}× |", markdown)
        self.assertIn(f"worst {table['single_worst_speedup']:.2f}× (grid5:9).", markdown)
        self.assertEqual(self.chart(self.measured, "--markdown", "--vectors=3").returncode, 2)

    def test_other_input_is_refused(self) -> None:
        for content, option in (
            ("not JSON", "--markdown"),
            ('{"benchmarks": []}', "--markdown"),
            (self.measured, "--suite=large"),
        ):
            refusal = self.chart(content, option)
            self.assertEqual((refusal.returncode, refusal.stdout), (2, ""))
            self.assertTrue(refusal.stderr.startswith("chart: "), refusal.stderr)

    def test_overwrites_no_input(self) -> None:
        done = self.chart(self.measured, "--markdown", "-o", str(self.folder / "input.json"))
        self.assertIn("would overwrite an input", done.stderr)
        self.assertEqual((self.folder / "input.json").read_text(encoding="utf-8"), self.measured)


class Picture(ChartTest):
    def test_shows_every_case_and_losses_point_left(self) -> None:
        svg = ElementTree.fromstring(self.chart(self.with_speedups(4, 0.5, 2)).stdout)
        f64, _ = (g for g in svg.iter(f"{SVG}g") if g.get("id", "").startswith("axes_"))
        texts = [text.text or "" for text in f64.iter(f"{SVG}text")]
        for expected in (AWKWARD_NAME, "bad\ufffd?bytes", "0.50×", "no speed-up: failed"):
            self.assertIn(expected, texts)
        self.assertIn("incomplete: 3 of 4", "\n".join(texts))
        bars = [bar.attrib for bar in f64.iter(f"{SVG}path") if "z" in bar.attrib["d"]]
        self.assertEqual([bar["style"] for bar in bars], [WIN, LOSS, WIN])
        corners = [[float(x) for x in re.findall(r"[ML] (\S+)", bar["d"])] for bar in bars]
        width = [max(xs) - min(xs) for xs in corners]
        self.assertAlmostEqual(max(corners[1]), min(corners[0]), delta=0.2)
        self.assertAlmostEqual(width[1], width[2], delta=0.2)
        self.assertAlmostEqual(width[0], 2 * width[2], delta=0.3)

    def collection(self) -> str:
        """Of 100 cases, bitspmv takes twice Eigen's time in 25 and half of it in the others."""
        run = json.loads(FROM_FIRST_RELEASE)
        model = run["tables"][0]["cases"][0]
        eigen = model["baselines"][0]["seconds"]
        run["tables"][0]["cases"] = [
            {**model, "entries": 10 + n**3, "speedup": speedup, "seconds": eigen / speedup}
            for n, speedup in enumerate([0.5] * 25 + [2] * 75)
        ]
        return json.dumps(run)

    def test_a_collection_gets_a_dot_for_each_case_and_a_profile(self) -> None:
        text = self.chart(self.collection()).stdout
        groups = {group.get("id"): group for group in ElementTree.fromstring(text).iter(f"{SVG}g")}
        wins, losses = (
            [
                (float(dot.attrib["x"]), float(dot.attrib["y"]))
                for dot in groups[n].iter(f"{SVG}use")
            ]
            for n in ("wins", "losses")
        )
        self.assertEqual((len(wins), len(losses)), (75, 25))
        self.assertLess(max(x for x, _ in losses), min(x for x, _ in wins))
        self.assertLess(wins[0][1], losses[0][1])
        self.assertIn("bitspmv is the fastest in 75 of 100 cases", text)

    def test_a_profile_steps_where_the_factors_are(self) -> None:
        svg = ElementTree.fromstring(self.chart(self.collection(), "--kind=profile").stdout)
        for colour, share in (("#2f81f7", 0.75), ("#e16f24", 0.25)):
            curve = next(p for p in svg.iter(f"{SVG}path") if colour in p.get("style", ""))
            points = [
                (float(x), float(y)) for x, y in re.findall(r"[ML] (\S+) (\S+)", curve.attrib["d"])
            ]
            (left, bottom), (_, top) = points[0], points[-1]
            at_one = min(y for x, y in points if x == left)
            self.assertAlmostEqual((bottom - at_one) / (bottom - top), share, 2)

    def test_the_first_releases_json_gives_one_picture_every_time(self) -> None:
        first, second = self.chart(FROM_FIRST_RELEASE), self.chart(FROM_FIRST_RELEASE)
        self.assertIn(">grid5:9</text>", first.stdout)
        self.assertEqual(first.stdout, second.stdout)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
