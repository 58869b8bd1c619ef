"""Usage: header_test.py GFORTRAN MODULE_FOLDER

Fails if the Fortran module has drifted from bitspmv.h. gfortran prints the module's structs and
functions as C, and the public names, constants and defaults are checked by compiling their use.
"""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMENTED_HEADER = (ROOT / "include/bitspmv/bitspmv.h").read_text()
HEADER = re.sub(r"/\*.*?\*/", "", COMMENTED_HEADER, flags=re.DOTALL)
# An array's kind gives its index type, and a status holds its message.
NOT_IN_FORTRAN = re.compile(r"BITSPMV_U?INT\d+|bitspmv_last_error")
# gfortran's names for C's types, on the 64-bit systems that the tests run on.
PLAIN_TYPES = {
    "size_t": "long",
    "int64_t": "long",
    "int32_t": "int",
    "bitspmv_status": "int",
    "bitspmv_stream": "void*",
    "bitspmv_matrix": "void",
    "bitspmv_workspace": "void",
}

Declaration = tuple[str, str]


def gfortran(*arguments: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.argv[1], "-fsyntax-only", *arguments]
        return subprocess.check_output(command, cwd=folder, text=True)


def declaration(text: str) -> Declaration:
    """The type and the name. gfortran drops const, and prints any c_ptr as void*."""
    *words, name = re.findall(r"\w+|\*", text)
    plain = "".join(PLAIN_TYPES.get(word, word) for word in words if word != "const")
    return re.sub(r"^(bitspmv|c)_", "", plain).replace("**", "*"), name


def structs(text: str) -> dict[str, list[Declaration]]:
    found = re.findall(r"typedef struct (?:bitspmv|c)_(\w+) \{(.*?);\s*\}", text, flags=re.DOTALL)
    return {name: [declaration(field) for field in body.split(";")] for name, body in found}


def functions(text: str) -> dict[str, list[Declaration]]:
    """Each one's result, and then its parameters."""
    found = {}
    for head, rest in re.findall(
        r"^(\w[\w *]*bitspmv_\w+) ?\(([^)]*)\);", text, flags=re.MULTILINE
    ):
        result, name = declaration(head)
        parameters = [declaration(part) for part in rest.split(",") if part not in ("", "void")]
        found[name] = [(result.replace("char*", "void*"), "result"), *parameters]
    return found


def build_defaults() -> dict[str, str]:
    """BITSPMV_BUILD_OPTIONS_INIT, with what a zero stands for where its comment says so."""
    values = re.findall(r"\{ (sizeof\(bitspmv_build_options\).*) \}", HEADER)[0].split(", ")
    fields = structs(HEADER)["build_options"]
    defaults = {name: values[i] for i, (kind, name) in enumerate(fields) if "*" not in kind}
    defaults.update(re.findall(r"(\w+); +/\*.*; 0 is (\d+) \*/", COMMENTED_HEADER))
    del defaults["size"]
    return defaults


class HeaderTest(unittest.TestCase):
    maxDiff = None

    def test_structs_and_functions(self) -> None:
        printed = gfortran("-fc-prototypes", str(ROOT / "src/fortran/c_interface.f90"))
        self.assertEqual(len(structs(HEADER)), HEADER.count("_INIT"))
        self.assertEqual(set(functions(HEADER)), set(re.findall(r"(bitspmv_\w+)\(", HEADER)))
        self.assertEqual(structs(printed), structs(HEADER))
        self.assertEqual(functions(printed), functions(HEADER))

    def test_public_names(self) -> None:
        constants = dict(re.findall(r"(BITSPMV_\w+) = (-?\d+)", HEADER))
        enumerations = "".join(re.findall(r"enum[^{]*\{(.*?)\}", HEADER, flags=re.DOTALL))
        self.assertEqual(list(constants), re.findall(r"BITSPMV_\w+", enumerations))
        types = {name: structs(HEADER)[name][1:] for name in ("build_options", "info", "range")}
        names = [*constants, *functions(HEADER), *(f"bitspmv_{name}" for name in types)]

        lines = [f"use bitspmv, only: {name}" for name in names if not NOT_IN_FORTRAN.match(name)]
        lines.append("implicit none")
        lines += [f"type(bitspmv_{name}), parameter :: {name} = bitspmv_{name}()" for name in types]
        claims = [
            f"{name} == {n}" for name, n in constants.items() if not NOT_IN_FORTRAN.match(name)
        ]
        claims += [
            f"transfer(build_options%{name}, 0) == {n}" for name, n in build_defaults().items()
        ]
        for name, fields in types.items():
            claims += [f"storage_size({name}%{field}) > 0" for _, field in fields]
        # There is no integer of kind -1, so a false claim does not compile.
        lines += [f"integer(merge(4, -1, {claim})) :: n{i}" for i, claim in enumerate(claims)]
        with tempfile.NamedTemporaryFile("w", suffix=".f90") as program:
            print(*lines, "end", sep="\n", file=program, flush=True)
            gfortran("-I", sys.argv[2], program.name)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
