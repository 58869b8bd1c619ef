"""Calls that torch.compile cannot follow. They break its graph, and run as they always do."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import ParamSpec, TypeVar

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def is_compiling() -> bool:
    # PyTorch may be absent, or too old to say.
    return getattr(sys.modules.get("torch.compiler"), "is_dynamo_compiling", bool)()


def uncompiled(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    @functools.wraps(function)
    def call(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        run: Callable[Parameters, Result] = function
        if is_compiling():
            run = sys.modules["torch"].compiler.disable(function)
        return run(*args, **kwargs)

    return call
