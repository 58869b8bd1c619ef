"""`Matrix.__torch_function__`, the only way by which torch.compile follows `@` on an object.

For `A @ x` the compiler swaps the operands, and looks up the reflected method in a table. That
lacks `@`, so the call would be the very one that `x @ A` makes. The compiler asks an operand for
its `__torch_function__` before it reads the table, which is therefore completed here.
"""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable
from typing import Any

from ._libraries import is_tensor
from ._uncompiled import is_compiling


def handler() -> Callable[..., Any]:
    torch = sys.modules.get("torch")
    if torch is None:
        raise AttributeError("__torch_function__")
    compiler = "torch._dynamo.variables.builtin"
    if compiler in sys.modules and not is_compiling():
        # Without the table this raises AttributeError, and `@` breaks the graph: slow, but right.
        reflected = sys.modules[compiler].BUILTIN_TO_TENSOR_RFN_MAP
        for product in (operator.matmul, operator.imatmul):
            reflected.setdefault(product, torch.Tensor.__rmatmul__)
    return _product


def _product(function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
    torch = sys.modules["torch"]
    if kwargs or len(args) != 2:
        return NotImplemented
    tensor = torch.Tensor
    products = (operator.matmul, tensor.matmul, torch.matmul, torch.mm, torch.sparse.mm)
    if function is tensor.__rmatmul__:
        right, left = args
    elif any(function is product for product in products):
        left, right = args
    else:
        return NotImplemented
    return right.__rmatmul__(left) if is_tensor(left) else left.__matmul__(right)
