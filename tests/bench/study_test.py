"""Runs bitspmv-bench over collections, as a paper's author does.

Usage: study_test.py PATH_OF_BITSPMV_BENCH EXAMPLE_KERNEL FAULTY_KERNEL [TEST]...
"""

from __future__ import annotations

import csv
import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

BENCH, EXAMPLE, FAULTY = sys.argv[1:4]
HERE = Path(__file__).resolve().parent
FIRST_RELEASE = HERE.parent / "release" / "0.1.0" / "programs"
SPARSE = "%%MatrixMarket matrix coordinate real general\n"
DENSE = "%%MatrixMarket matrix array real general\n"
Json = dict[str, Any]


def diagonal(size: int) -> str:
    return SPARSE + f"{size} {size} 1\n1 1 3\n"


class Study(unittest.TestCase):
    def setUp(self) -> None:
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name).resolve()
        self.json = self.folder / "run.json"

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def bench(self, *arguments: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        command = [BENCH, "--device=cpu", "--repetitions=3", "--json=run.json", *arguments]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, errors="replace", check=False
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def report(self) -> Json:
        return dict(json.loads(self.json.read_text(encoding="utf-8")))

    def cases(self, tables: str = "tables") -> dict[str, Json]:
        return {case["name"]: case for case in self.report()[tables][0]["cases"]}

    def rows(self) -> list[dict[str, str]]:
        self.assertTrue((self.folder / "run.csv").read_bytes().startswith(b"\xef\xbb\xbf"))
        with (self.folder / "run.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file, strict=True))

    def assert_holds(self, new: Any, old: Any) -> None:
        """Up to the six digits that 0.1.0 wrote."""
        if isinstance(old, dict):
            for key, value in old.items():
                self.assert_holds(new[key], value)
        elif isinstance(old, list):
            self.assertEqual(len(new), len(old))
            for pair in zip(new, old):
                self.assert_holds(*pair)
        elif isinstance(old, float):
            self.assertAlmostEqual(new, old, delta=1e-4 * abs(old))
        else:
            self.assertEqual(new, old)


class Folders(Study):
    def test_companions_are_left_out_and_counted(self) -> None:
        vector = DENSE + "2 1\n1\n2\n"
        companions = {
            "c/A/A_Zeros.mtx": diagonal(2),
            "c/A/A_b.mtx": vector,
            "c/A/A_mass.mtx": diagonal(2),
            "c/p_points.mtx": DENSE + "2 2\n1\n2\n3\n4\n",
            "c/p_rhs1.mtx": SPARSE + "2 3 0\n",
            "c/plot.rb": "puts 1\n",
            "c/rhs.mtx": vector,
        }
        matrices = ["A/A", "lp_b", "p", "p_b", "p_fine"]
        self.write({**companions, **{f"c/{name}.mtx": diagonal(2) for name in matrices}})
        done = self.bench("--check", "c")
        self.assertEqual(list(self.cases()), ["A", *matrices[1:]])
        self.assertEqual(self.report()["companions"], list(companions))
        self.assertIn("Left out: 7 companions", done.stdout)
        self.assertTrue(self.report()["tables"][0]["complete"])
        self.bench("--check", "c/A/A_b.mtx")
        self.assertEqual(list(self.cases()), ["A_b"])

    def test_namesakes_get_distinct_names_and_the_filter_takes_either(self) -> None:
        files = ["c/g/x/A.mtx", "c/h/x/A.mtx", "c/B.mm", "c/B.mtx", "c/C.mtx"]
        self.write(dict.fromkeys(files, diagonal(2)))
        self.bench("--check", "c", "grid5:3", "grid5:3")
        names = ["B.mm", "B.mtx", "C", "g/x/A", "h/x/A", "grid5:3", "grid5:3 (2)"]
        self.assertEqual(list(self.cases()), names)
        self.bench("--check", "c", "--filter=A,B.mm")
        self.assertEqual(list(self.cases()), ["B.mm", "g/x/A", "h/x/A"])


class Spreadsheets(Study):
    def test_a_row_for_each_case_and_variant(self) -> None:
        self.bench("grid5:9", "grid5:0", "--op=n,t", "--csv=run.csv", status=2)
        grid, failed, transposed, _ = self.rows()
        measured = self.cases()["grid5:9"]
        self.assertEqual((grid["case"], grid["entries"], grid["op"]), ("grid5:9", "369", "n"))
        self.assert_holds(float(grid["gflops"]), 2 * 369 / measured["seconds"] / 1e9)
        self.assert_holds(float(grid["speedup"]), measured["speedup"])
        self.assert_holds(float(grid["spread"]), measured["spread"])
        self.assert_holds(float(grid["baseline_spread"]), measured["baselines"][0]["spread"])
        self.assertEqual(grid["hardware"], self.report()["hardware"])
        self.assertEqual((failed["outcome"], failed["seconds"]), ("failed", ""))
        self.assertEqual(grid["explicit_speedup"], "")
        ratio = float(transposed["explicit_seconds"]) / float(transposed["seconds"])
        self.assert_holds(float(transposed["explicit_speedup"]), ratio)

    def test_names_stay_text(self) -> None:
        guarded = ["=1+1", "-2", "@a", "007", "1e5", "3-4", "mar1", "TRUE", "'q", " =a", "1.5"]
        plain = ['a,"b"\nc', "1138_bus", "é", "e", "cant", "mark3jac020", "may"]
        self.write({f"c/{name}.mtx": diagonal(2) for name in guarded + plain})
        self.write({os.fsdecode(b"c/bad\xff.mtx"): diagonal(2)})
        self.bench("--check", "c", "--csv=run.csv")
        expected = {*(f"'{name}" for name in guarded), *plain, "bad\ufffd"}
        self.assertEqual({row["case"] for row in self.rows()}, expected)

    def test_a_solvers_steps(self) -> None:
        self.bench("--solver", "grid5:9", "--csv=run.csv")
        (row,) = self.rows()
        case = self.cases("solver")["grid5:9"]
        self.assert_holds(float(row["update_spread"]), case["spreads"]["update_seconds"])
        ratio = case["explicit_baselines"][0]["seconds"] / case["figures"]["transposed_seconds"]
        self.assert_holds(float(row["explicit_speedup"]), ratio)

    def test_several_vectors(self) -> None:
        self.bench("grid5:9", "rmat:6", "--vectors=3", "--order=column", "--csv=run.csv")
        grid, graph = self.rows()
        (table,) = self.report()["tables"]
        case = table["cases"][0]
        self.assertEqual((table["vectors"], table["order"]), (3, "column"))
        self.assertEqual((grid["vectors"], grid["order"]), ("3", "column"))
        ratio = case["single_seconds"] / case["seconds"]
        self.assert_holds(float(grid["single_speedup"]), ratio)
        for prefix in ("", "single_"):
            first, second = (float(row[f"{prefix}speedup"]) for row in (grid, graph))
            for key, value in (
                ("geometric_mean", (first * second) ** 0.5),
                ("worst_speedup", min(first, second)),
            ):
                self.assert_holds(table[prefix + key], value)
                self.assert_holds(float(grid[prefix + key]), value)

    def test_no_input_or_other_output_is_replaced(self) -> None:
        self.write({"a.mtx": diagonal(2)})
        self.assertIn("same file", self.bench("a.mtx", "--csv=./run.json", status=2).stderr)
        self.bench("a.mtx", "--csv=a.mtx", status=2)
        self.assertEqual((self.folder / "a.mtx").read_text(), diagonal(2))


class Resuming(Study):
    def test_only_what_is_missing_is_measured(self) -> None:
        for tables, mode in (
            ("tables", "--op=t"),
            ("tables", "--vectors=3"),
            ("solver", "--solver"),
        ):
            self.json.unlink(missing_ok=True)
            self.bench("--resume", mode, "grid5:9", "rmat:6", "--filter=g*")
            before = self.cases(tables)
            log = self.bench("--resume", mode, "grid5:9", "rmat:6").stderr
            self.assertEqual(log.count("[1/1] rmat:6"), 1, log)
            self.assertEqual(list(self.cases(tables)), ["grid5:9", "rmat:6"])
            self.assert_holds(self.cases(tables), before)

    def test_each_width_and_order_has_its_own_table(self) -> None:
        self.bench("grid5:9")
        self.bench("--resume", "--vectors=1")
        self.bench("--resume", "--order=column")
        tables = [(t["vectors"], t["order"], len(t["cases"])) for t in self.report()["tables"]]
        self.assertEqual(tables, [(None, None, 1), (1, "row", 1), (1, "column", 1)])

    def test_other_cases_and_variants_stay(self) -> None:
        self.bench("grid5:9")
        before = self.cases()
        self.bench("--resume", "rmat:6", "--precision=f32")
        self.bench("--resume", "rmat:6")
        self.assert_holds(self.cases(), before)
        sizes = [(len(t["cases"]), t["suite_size"]) for t in self.report()["tables"]]
        self.assertEqual(sizes, [(2, 2), (1, 1)])

    def test_the_json_has_the_inputs_and_a_failed_case_is_tried_again(self) -> None:
        self.bench("late.mtx", "grid5:9", status=2)
        self.write({"late.mtx": diagonal(3)})
        self.bench("--resume")
        self.assertEqual(list(self.cases()), ["late", "grid5:9"])
        self.assertTrue(self.report()["tables"][0]["complete"])

    def stored_on_this_machine(self, file: Path) -> Json:
        self.bench("grid5:2")
        stored = dict(json.loads(file.read_text(encoding="utf-8")))
        stored["hardware"] = self.report()["hardware"]
        return stored

    def test_the_first_releases_files_come_through_whole(self) -> None:
        for name in ("products.json", "solver.json"):
            stored = self.stored_on_this_machine(FIRST_RELEASE / name)
            self.json.write_text(json.dumps(stored))
            self.bench("--resume", "--no-compress", "--precision=f32", "--blocks=tile", "grid5:2")
            self.assert_holds(self.report()["tables"][:-1], stored["tables"])
            self.assert_holds(self.report()["solver"], stored["solver"])

    def test_the_first_releases_namesakes_pair_off_in_order(self) -> None:
        stored = self.stored_on_this_machine(HERE / "run-0.1.0.json")
        stored["software"]["compiler"] = "g++ 1"
        stored["arguments"] = ["c/h", "c/g", "c/i", "c/f"]
        table = stored["tables"][0]
        first, second, _ = table["cases"]
        table["cases"] = [{**first, "name": "A"}, {**first, "name": "A_b"}, {**second, "name": "A"}]
        self.json.write_text(json.dumps(stored))
        self.write({f"c/{group}/A.mtx": diagonal(2) for group in "ghi"})
        self.write({"c/h/A_b.mtx": DENSE + "2 1\n1\n2\n", "c/f/A.rb": diagonal(5)})
        self.assertIn("earlier cases had", self.bench("--resume", "c").stdout)
        rows = {name: case["rows"] for name, case in self.cases().items()}
        self.assertEqual(rows, {"h/A": 81, "g/A": 128, "f/A": 5, "i/A": 2})
        inputs, apart = self.report()["tables"]
        self.assertTrue(inputs["complete"])
        self.assertEqual((apart["suite"], apart["cases"][0]["rows"]), ("companions", 81))

    def test_a_copied_file_is_done_and_a_changed_one_is_not(self) -> None:
        self.write({"g/A.mtx": diagonal(2), "g/B.mtx": diagonal(3)})
        self.bench("g")
        self.write({"h/A.mtx": diagonal(2), "h/B.mtx": diagonal(3)})
        self.assertEqual(self.bench("--resume", "h").stderr, "")
        self.write({"h/B.mtx": diagonal(4)})
        self.assertIn("[1/1] B", self.bench("--resume", "h").stderr)
        self.assertEqual([case["rows"] for case in self.cases().values()], [2, 4])

    def test_a_mistyped_input_leaves_no_trace_once_corrected(self) -> None:
        self.bench("grid5:9", "gird5:8", status=2)
        self.bench("--resume", "grid5:9", "grid5:8")
        self.assertEqual(list(self.cases()), ["grid5:9", "grid5:8"])

    def test_the_files_must_be_read_as_before(self) -> None:
        self.write({"edges": "1 2\n"})
        self.bench("edges", "--triplets=0")
        self.assertIn("--triplets", self.bench("--resume", "--triplets=1", status=2).stderr)

    def test_another_file_of_the_same_name_is_measured(self) -> None:
        self.write({"g/A.mtx": diagonal(2), "h/A.mtx": diagonal(3)})
        self.bench("g")
        self.assertIn("[1/1] A", self.bench("--resume", "h").stderr)
        self.assertEqual([case["rows"] for case in self.cases().values()], [2, 3])

    def test_what_cannot_go_on_is_refused_and_kept(self) -> None:
        self.bench("--threads=1", "grid5:9")
        run = self.json.read_text()
        for content, option, cause in (
            (run, "--threads=2", "the earlier run was on"),
            (run, "--check", "only one of the two runs has --check"),
            (run[:-50], "--check", "is not bitspmv-bench's JSON"),
            ("{}", "--check", "is not bitspmv-bench's JSON"),
        ):
            self.json.write_text(content)
            done = self.bench("--resume", "--threads=1", option, "rmat:6", status=2)
            self.assertIn(cause, done.stderr)
            self.assertEqual(self.json.read_text(), content)


class OwnKernels(Study):
    def test_the_example_is_validated_and_timed(self) -> None:
        done = self.bench("--kernel", EXAMPLE, "--op=n,t", "rmat:7,random", "--csv=run.csv")
        self.assertEqual(done.stdout.count("Speed-up over own_kernel: geometric mean"), 2)
        case = self.cases()["rmat:7,random"]
        self.assertIn("own_kernel", case["agrees_with"])
        ratio = case["kernels"][0]["seconds"] / case["seconds"]
        self.assert_holds(float(self.rows()[0]["kernel_own_kernel_speedup"]), ratio)
        done = self.bench("--kernel", EXAMPLE, "--precision=f32", "grid5:9")
        self.assertIn("own_kernel passed over it", done.stdout)

    def test_a_wrong_one_gets_no_time(self) -> None:
        done = self.bench("--kernel", FAULTY, "grid5:6", status=1)
        self.assertIn("but bitspmv_faulty_kernel is not", done.stdout)
        self.assertEqual(self.cases()["grid5:6"]["kernels"], [])

    def test_a_library_that_is_missing_is_refused(self) -> None:
        self.assertIn("absent.so", self.bench("--kernel=absent.so", "grid5:9", status=2).stderr)

    def test_a_crash_costs_its_case_alone(self) -> None:
        self.bench(
            "--kernel", FAULTY, "grid5:2", "grid5:7", "grid5:3", "grid5:4", "grid5:8", status=2
        )
        notes = [case["notes"][0] for case in self.cases().values()]
        for note, part in zip(
            notes, ["crashed", "passed over", "memory", "status 3", "passed over"]
        ):
            self.assertIn(part, note)
        self.assertEqual(
            [case["speedup"] is None for case in self.cases().values()], [1, 0, 1, 1, 0]
        )

    def test_a_case_that_ends_the_whole_run_costs_itself_alone_after_resuming(self) -> None:
        command = ("--kernel", FAULTY, "--resume", "grid5:7", "grid5:5", "grid5:8")
        self.bench(*command, status=-signal.SIGKILL)
        first = self.cases()["grid5:7"]
        self.bench(*command, status=-signal.SIGKILL)
        outcomes = [case["outcome"] for case in self.cases().values()]
        self.assertEqual(outcomes, ["valid", "failed", "valid"])
        self.assertIn("during this case twice", self.bench(*command, status=2).stdout)
        self.assert_holds(self.cases()["grid5:7"], first)
        self.bench(*command[2:], "--filter=grid5:5")

    def test_starting_over_keeps_a_copy_of_a_killed_run(self) -> None:
        self.bench("--kernel", FAULTY, "grid5:7", "grid5:5", status=-signal.SIGKILL)
        killed = self.json.read_text()
        self.assertIn("unfinished-1-run.json", self.bench("grid5:7").stderr)
        first_releases = json.loads((HERE / "run-0.1.0.json").read_text(encoding="utf-8"))
        del first_releases["tables"][0]["cases"][1:]
        self.json.write_text(json.dumps(first_releases))
        self.assertIn("unfinished-2-run.json", self.bench("grid5:7").stderr)
        self.assertEqual((self.folder / "unfinished-1-run.json").read_text(), killed)
        self.assertNotIn("unfinished", self.bench("grid5:7").stderr)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    unittest.main(argv=[sys.argv[0], *sys.argv[4:]])
