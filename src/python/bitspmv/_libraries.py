"""What the package needs of NumPy, CuPy and PyTorch. The last two are used only once the caller
has imported them."""

from __future__ import annotations

import ctypes
import importlib
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from operator import attrgetter
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._dtypes import ELEMENT_TYPES, DType
from ._uncompiled import is_compiling

Array: TypeAlias = Any
Shape: TypeAlias = tuple[int, ...]


class Library(ABC):
    module_name: str
    noun: str
    # Whether its own work runs on the threads of this package's OpenMP.
    shares_openmp = False
    # These are no methods, since each call of one adds a few percent to a small product.
    address: Callable[[Array], int]
    empty_like: Callable[[Array], Array]

    def accept(self, array: Any, name: str) -> Array:
        """The user's argument `name` as a dense array."""
        return array

    def check_writable(self, array: Array, name: str) -> None:
        return

    def note_written(self, array: Array) -> None:
        return

    def needs_gradient(self, array: Any) -> bool:
        """Whether the library records operations on a dense or sparse array for a backward pass."""
        return False

    def is_capturing(self, gpu: int | None) -> bool:
        """Whether the current stream is being captured into a graph."""
        return False

    def dtype_of(self, array: Array) -> DType:
        dtype: DType = array.dtype
        return dtype

    def using(self, gpu: int | None) -> AbstractContextManager[object]:
        """Makes the library's own operations run on that device."""
        return nullcontext()

    def is_ready(self, array: Any, dtype: DType, gpu: int | None) -> bool:
        """A quick test for the usual argument, once `is_recorded` has denied: an acceptable, plain
        array of just that kind."""
        return False

    def empty_beside(self, array: Array, shape: Shape) -> Array:
        return self.empty(shape, self.dtype_of(array), self.gpu_of(array))

    def strides(self, array: Array) -> Shape:
        """In bytes."""
        strides: Shape = array.strides
        return strides

    def is_readable(self, array: Array) -> bool:
        """Whether each element lies in memory as C++ would hold it."""
        return True

    @abstractmethod
    def gpu_of(self, array: Array) -> int | None: ...

    @abstractmethod
    def can_be_on(self, gpu: int | None) -> bool: ...

    @abstractmethod
    def stream(self, gpu: int | None) -> int:
        """The current stream."""

    @abstractmethod
    def is_plain(self, array: Array) -> bool:
        """Whether the elements lie from the address on, in order, as C++ would hold them."""

    @abstractmethod
    def empty(self, shape: Shape, dtype: DType, gpu: int | None) -> Array: ...

    @abstractmethod
    def to_numpy(self, array: Array) -> Array: ...

    def plain(self, array: Array, dtype: DType) -> Array:
        """The array itself if it is plain and of that type, and else a copy that is."""
        if self.dtype_of(array) == dtype and self.is_plain(array):
            return array
        return self.copy(array, dtype)

    def copy(self, array: Array, dtype: DType) -> Array:
        gpu = self.gpu_of(array)
        copy = self.empty(tuple(array.shape), dtype, gpu)
        with self.using(gpu):
            copy[...] = array
        return copy


class NumPy(Library):
    module_name = "numpy"
    noun = "a NumPy array"
    address = attrgetter("ctypes.data")
    empty_like = staticmethod(np.empty_like)

    def accept(self, array: Any, name: str) -> Array:
        if np.ma.is_masked(array):
            raise ValueError(f"{name} has masked elements; give them values with .filled()")
        is_sparse = hasattr(array, "tocsr")
        dense = np.asarray(None if is_sparse else array)
        if dense.dtype == object and dense.ndim == 0:
            hint = "; a product of sparse matrices needs tocsr()" if is_sparse else ""
            raise TypeError(f"{name} must be a dense array, not {type(array).__name__}{hint}")
        return dense

    def check_writable(self, array: Array, name: str) -> None:
        if not array.flags.writeable:
            raise ValueError(f"{name} is read-only")

    def is_readable(self, array: Array) -> bool:
        return bool(array.flags.aligned)

    def gpu_of(self, array: Array) -> None:
        return None

    def can_be_on(self, gpu: int | None) -> bool:
        return gpu is None

    def stream(self, gpu: int | None) -> int:
        return 0

    def is_plain(self, array: Array) -> bool:
        return bool(array.flags.c_contiguous and array.flags.aligned)

    def empty(self, shape: Shape, dtype: DType, gpu: int | None) -> Array:
        return np.empty(shape, dtype)

    def to_numpy(self, array: Array) -> Array:
        return array


class CuPy(Library):
    module_name = "cupy"
    noun = "a CuPy array"
    address = attrgetter("data.ptr")

    def __init__(self) -> None:
        self._cupy = importlib.import_module("cupy")
        self._current_stream = self._cupy.cuda.get_current_stream

    def using(self, gpu: int | None) -> AbstractContextManager[object]:
        device: AbstractContextManager[object] = self._cupy.cuda.Device(gpu)
        return device

    def is_capturing(self, gpu: int | None) -> bool:
        with self.using(gpu):
            return bool(self._current_stream().is_capturing())

    def is_ready(self, array: Any, dtype: DType, gpu: int | None) -> bool:
        fits: bool = array.dtype == dtype and array.data.device_id == gpu
        return fits and array.flags.c_contiguous

    def empty_like(self, array: Array) -> Array:
        return self.empty(array.shape, array.dtype, array.data.device_id)

    def gpu_of(self, array: Array) -> int:
        return int(array.data.device_id)

    def can_be_on(self, gpu: int | None) -> bool:
        return gpu is not None

    def stream(self, gpu: int | None) -> int:
        try:
            return int(self._current_stream(gpu).ptr)
        except TypeError as error:
            version = self._cupy.__version__
            if int(version.split(".")[0]) >= 13:
                raise
            raise RuntimeError(f"bitspmv needs CuPy 13 or later, but this is {version}") from error

    def is_plain(self, array: Array) -> bool:
        return bool(array.flags.c_contiguous)

    def empty(self, shape: Shape, dtype: DType, gpu: int | None) -> Array:
        if self._cupy.cuda.get_device_id() == gpu:
            return self._cupy.ndarray(shape, dtype)
        with self.using(gpu):
            return self._cupy.ndarray(shape, dtype)

    def to_numpy(self, array: Array) -> Array:
        return array.get()


def _openmp_of(extension: ModuleType) -> int:
    """Tells one OpenMP runtime from another by a function's address; 0 if there is none."""
    try:
        function = ctypes.CDLL(extension.__file__).omp_get_max_threads
    except (AttributeError, OSError):
        return 0
    return ctypes.cast(function, ctypes.c_void_p).value or 0


class PyTorch(Library):
    module_name = "torch"
    noun = "a PyTorch tensor"

    def __init__(self) -> None:
        torch = self._torch = importlib.import_module("torch")
        integers = [f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)]
        names = ["bool", *integers, "float16", *map(str, ELEMENT_TYPES)]
        self._to_torch = {np.dtype(n): getattr(torch, n) for n in names if hasattr(torch, n)}
        self._from_torch = {theirs: ours for ours, theirs in self._to_torch.items()}
        # NumPy lacks it. It promotes as the other half-precision type does.
        self._from_torch[torch.bfloat16] = np.dtype("float16")
        self.shares_openmp = _openmp_of(torch._C) == _openmp_of(_native) != 0
        self.address = torch.Tensor.data_ptr
        self.empty_like = torch.empty_like
        self._strided = torch.strided
        self._forward_ad = torch.autograd.forward_ad
        # The public call takes as long as a small product.
        self._stream_of = getattr(torch._C, "_cuda_getCurrentRawStream", None) or (
            lambda gpu: torch.cuda.current_stream(gpu).cuda_stream
        )

    def accept(self, array: Any, name: str) -> Array:
        if array.layout is not self._torch.strided:
            raise TypeError(f"{name} must be a dense tensor, not {array.layout}")
        if not (array.is_cuda or array.is_cpu):
            raise ValueError(f"{name} is on {array.device}, but must be on the CPU or a CUDA GPU")
        has_tangent = self._forward_ad.unpack_dual(array).tangent is not None
        if has_tangent or self.needs_gradient(array):
            raise ValueError(
                f"{name} requires a gradient, which this call would lose; detach() it, or use @ "
                "and with_values()"
            )
        # Beside a dual level, the only reasons left are those of tracers and transforms.
        if self._forward_ad._current_level < 0 and is_recorded(array):
            raise RuntimeError("PyTorch is tracing, and would not see this call; it does see @")
        return array

    def needs_gradient(self, array: Any) -> bool:
        return bool(array.requires_grad and self._torch.is_grad_enabled())

    def is_capturing(self, gpu: int | None) -> bool:
        if gpu is None:
            return False
        with self._torch.cuda.device(gpu):
            return bool(self._torch.cuda.is_current_stream_capturing())

    def note_written(self, array: Array) -> None:
        # Autograd must learn that a tensor which it may have saved has changed.
        if not array.is_inference():
            self._torch.autograd.graph.increment_version(array)

    def dtype_of(self, array: Array) -> DType:
        try:
            return self._from_torch[array.dtype]
        except KeyError:
            raise TypeError(f"bitspmv takes no tensor of dtype {array.dtype}") from None

    def torch_dtype(self, dtype: DType) -> Any:
        return self._to_torch[dtype]

    def is_ready(self, array: Any, dtype: DType, gpu: int | None) -> bool:
        given = array.dtype
        return (
            given is self._to_torch[dtype]
            and array.layout is self._strided
            and (array.is_cpu if gpu is None else array.is_cuda and array.get_device() == gpu)
            and array.is_contiguous()
            and not (given.is_complex and array.is_conj())
            and not array.is_neg()
        )

    def empty_beside(self, array: Array, shape: Shape) -> Array:
        return array.new_empty(*shape)

    def from_numpy(self, array: Array, gpu: int | None) -> Array:
        """The copy is whole on return."""
        return self._torch.from_numpy(array).to("cpu" if gpu is None else gpu)

    def follow(self, earlier: object, gpu: int) -> object:
        """Puts the current stream, which it returns, behind the work that is in `earlier`."""
        current = self._torch.cuda.current_stream(gpu)
        if earlier is not None and earlier != current:
            current.wait_stream(earlier)
        return current

    def strides(self, array: Array) -> Shape:
        size = array.element_size()
        return tuple(size * step for step in array.stride())

    def is_readable(self, array: Array) -> bool:
        return not array.is_conj() and not array.is_neg()

    def gpu_of(self, array: Array) -> int | None:
        return int(array.get_device()) if array.is_cuda else None

    def can_be_on(self, gpu: int | None) -> bool:
        return gpu is None or bool(self._torch.cuda.is_available())

    def stream(self, gpu: int | None) -> int:
        return 0 if gpu is None else int(self._stream_of(gpu))

    def is_plain(self, array: Array) -> bool:
        # conj() and the imaginary part of its result only set a flag.
        return bool(array.is_contiguous() and not array.is_conj() and not array.is_neg())

    def empty(self, shape: Shape, dtype: DType, gpu: int | None) -> Array:
        device = "cpu" if gpu is None else gpu
        return self._torch.empty(shape, dtype=self._to_torch[dtype], device=device)

    def to_numpy(self, array: Array) -> Array:
        return array.numpy(force=True)


def is_tensor(array: Any) -> bool:
    """Unlike `library_of`, torch.compile can trace it."""
    if not hasattr(array, "requires_grad"):
        return False
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(array, torch.Tensor)


def is_recorded(array: Any) -> bool:
    """Whether it is a tensor whose operations autograd, the compiler, a tracer, a dispatch mode or
    a transform of torch.func must see."""
    requires_grad = getattr(array, "requires_grad", None)
    if requires_grad is None or (torch := sys.modules.get("torch")) is None:
        return False
    core = torch._C
    is_seen = (
        is_compiling()
        or (requires_grad and torch.is_grad_enabled())
        or torch.autograd.forward_ad._current_level >= 0
        or core._len_torch_dispatch_stack()
        or core._are_functorch_transforms_active()
        or getattr(core, "_is_tracing", bool)()  # TorchScript's, which is on its way out
    )
    return isinstance(array, torch.Tensor) if is_seen else False


NUMPY = NumPy()


@cache
def pytorch() -> PyTorch:
    return PyTorch()


@cache
def library_named(module_name: str) -> Library:
    if module_name == "torch":
        return pytorch()
    return {"numpy": lambda: NUMPY, "cupy": CuPy}[module_name]()


@cache
def library_for(array_type: Any) -> Library:
    if issubclass(array_type, getattr(sys.modules.get("cupy"), "ndarray", ())):
        return library_named("cupy")
    tensor: Any = getattr(sys.modules.get("torch"), "Tensor", ())
    if issubclass(array_type, tensor):
        # Such a subclass may keep its elements anywhere, or have none.
        if array_type.__torch_dispatch__ != tensor.__torch_dispatch__:
            raise TypeError(f"bitspmv cannot read the memory of a {array_type.__name__}")
        return library_named("torch")
    return NUMPY


def library_of(array: Any) -> Library:
    """NumPy stands for anything that is neither CuPy's nor PyTorch's."""
    return library_for(array.__class__)
