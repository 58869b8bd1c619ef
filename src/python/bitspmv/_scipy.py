"""How a Matrix gets through the isinstance() tests of SciPy's and CuPy's sparse.linalg.

They take any object with a `matvec`, but then multiply a block column by column, and
`expm_multiply` builds a dense identity. Only their own classes fare better. A Matrix cannot derive
from those: both libraries are optional, and `LinearOperator.matvec` means something else by a
two-dimensional array. So `Matrix.__class__`, which isinstance() consults, answers the few
functions below with the class that they need, and all others with the truth.
"""

from __future__ import annotations

import sys
from types import FrameType
from typing import Any

# CuPy has the same modules in cupyx.
_PACKAGES = ("scipy.sparse", "cupyx.scipy.sparse")
# These only pass the question on.
_MESSENGERS = ("__instancecheck__", "issparse", "isspmatrix", "is_pydata_spmatrix")
_NEED_ENTRIES = (
    *("_expm", "factorized", "inv", "is_sptriangular", "norm", "spbandwidth"),
    *("spilu", "splu", "spsolve", "spsolve_triangular"),
)


def needs_entries(what: str) -> TypeError:
    return TypeError(f"{what} needs a matrix's entries, which a bitspmv.Matrix gives with tocsr()")


def class_for(asker: FrameType | None, matrix: Any) -> type:
    truth: type = type(matrix)
    while asker is not None and asker.f_code.co_name in _MESSENGERS:
        asker = asker.f_back
    if asker is None:
        return truth
    package, _, module = str(asker.f_globals.get("__name__")).partition(".linalg.")
    if package not in _PACKAGES or not module:
        return truth
    function = asker.f_code.co_name
    # CuPy's lsqr is a factorisation.
    if function in _NEED_ENTRIES or (package, function) == ("cupyx.scipy.sparse", "lsqr"):
        raise needs_entries(function.lstrip("_"))
    answer: type = truth
    if function == "aslinearoperator" and not matrix._overrides_matvec():
        # Its wrapper for sparse matrices uses only their products, transposes and conjugates.
        answer = sys.modules[package].csr_matrix
    elif module == "_expm_multiply":
        answer = sys.modules[f"{package}.linalg"].LinearOperator
    return answer


def beside(other: object, matrix: object, what: str) -> Any:
    """`matrix` as a LinearOperator of the library that `other` is one of."""
    for package in _PACKAGES:
        linalg = sys.modules.get(f"{package}.linalg")
        if linalg is not None and isinstance(other, linalg.LinearOperator):
            return linalg.aslinearoperator(matrix)
    raise needs_entries(f"{what} with anything but a LinearOperator")
