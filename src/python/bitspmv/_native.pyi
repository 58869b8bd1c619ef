"""The C++ library. Arrays and streams are addresses, which the caller vouches for."""

from enum import Enum
from typing import Any, TypeAlias

from numpy.typing import NDArray

# Address, count, and bytes of an element.
_Array: TypeAlias = tuple[int, int, int]
# Address, order, and stride in elements.
_Layout: TypeAlias = tuple[int, Order, int]
# Shape, offsets, columns and values.
_Csr: TypeAlias = tuple[tuple[int, int], NDArray[Any], NDArray[Any], NDArray[Any]]

version: str

class Device(Enum):
    cpu = 0
    cuda = 1

class Blocks(Enum):
    auto = 0
    tile = 1
    band = 2
    segment = 3

class Accumulate(Enum):
    segmented = 0
    atomic = 1

class Op(Enum):
    none = 0
    transpose = 1
    adjoint = 2

class Order(Enum):
    row_major = 0
    column_major = 1

class Form(Enum):
    csr = 0
    csc = 1
    coo = 2

class ValueType(Enum):
    float32 = 0
    float64 = 1
    complex64 = 2
    complex128 = 3

class BuildOptions:
    expected_products: int
    vectors: int
    def __init__(
        self,
        device: Device,
        ordinal: int,
        blocks: Blocks,
        accumulate: Accumulate,
        transpose: bool,
        updatable: bool,
        compress: bool,
        threads: int,
        /,
    ) -> None: ...

class Engine:
    def __init__(
        self,
        form: Form,
        rows: int,
        cols: int,
        outer: _Array,
        inner: _Array,
        values: _Array,
        value_type: ValueType,
        options: BuildOptions,
        stream: int,
        /,
    ) -> None: ...
    def ordinal(self) -> int: ...
    def entries(self) -> int: ...
    def updates(self) -> int: ...
    def vectors(self) -> int: ...
    def plan(self) -> dict[str, Any]: ...
    def holds(self, alpha: object, beta: object, /) -> bool:
        """A quick test for the usual scalars: floats or ints that the element type surely holds."""

    def multiply_if_plain(
        self, x: object, y: object, op: Op, alpha: object, beta: object, /
    ) -> bool:
        """Does nothing unless the matrix is on the CPU and holds the scalars, and x and y fit it
        and have no gaps. They must have its dtype."""

    def multiply(
        self,
        x: int,
        y: int,
        op: Op,
        alpha: complex,
        beta: complex,
        stream: int,
        uses_openmp: bool,
        /,
    ) -> None: ...
    def multiply_many_if_disjoint(
        self,
        x: _Layout,
        y: _Layout,
        vectors: int,
        op: Op,
        alpha: complex,
        beta: complex,
        stream: int,
        uses_openmp: bool,
        /,
    ) -> bool: ...
    def multiply_dot(
        self,
        x: int,
        y: int,
        dot: int,
        op: Op,
        alpha: complex,
        beta: complex,
        stream: int,
        uses_openmp: bool,
        /,
    ) -> None: ...
    def residual(
        self, x: int, b: int, r: int, norm: int, op: Op, stream: int, uses_openmp: bool, /
    ) -> None: ...
    def pattern_gradient(
        self,
        entries: int,
        rows: int,
        columns: int,
        width: int,
        left: int,
        right: int,
        result: int,
        value_type: ValueType,
        threads: int,
        stream: int,
        uses_openmp: bool,
        /,
    ) -> None:
        """As kernels/pattern_gradient.hpp defines it, on the matrix's device."""

    def relax(
        self,
        x: int,
        y: int,
        b: int,
        scale: int,
        alpha: complex,
        beta: complex,
        gamma: complex,
        stream: int,
        uses_openmp: bool,
        /,
    ) -> None: ...
    def prepare_vectors(self, vectors: int, stream: int, /) -> None: ...
    def update_values(self, values: int, count: int, stream: int, /) -> None: ...
    def to_csr(self, offsets: int, columns: int, values: int, stream: int, /) -> None: ...
    def diagonal(self, into: int, is_on_host: bool, stream: int, /) -> None: ...

class PetscScalar(Enum):
    f32 = ...
    f64 = ...
    complex_f32 = ...
    complex_f64 = ...

class Reading:
    single: bool
    handles_signals: bool
    def take_only_matrix_market(self) -> None: ...
    def take_triplets(self, base: int, rows: int, cols: int, /) -> None: ...
    def take_petsc_scalar(self, scalar: PetscScalar, /) -> None: ...

def gpu_count() -> int: ...
def read_file(path: bytes, reading: Reading, /) -> tuple[_Csr, bool]: ...
def read_bytes(content: bytes, name: bytes, reading: Reading, /) -> tuple[_Csr, bool]: ...
