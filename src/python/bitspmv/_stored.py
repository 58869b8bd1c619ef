"""The one copy of a matrix that it and its transposes share."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum
from typing import TypeVar

import numpy as np

from . import _native
from ._devices import CURRENT_GPU, device_name
from ._dtypes import DType, check_cast, matrix_type
from ._entries import Entries, Pattern, entries_of, is_sparse
from ._libraries import NUMPY, Array, Library, Shape, library_of
from ._losses import check_sequence, converted

Choice = TypeVar("Choice", bound=Enum)
_MOST_VECTORS = 2**31 - 1


@dataclass(frozen=True)
class Options:
    blocks: str
    accumulate: str
    transpose: bool
    updatable: bool
    compress: bool
    threads: int
    expected_products: int = 1000
    vectors: int = 1

    def native(self, gpu: int | None) -> _native.BuildOptions:
        options = _native.BuildOptions(
            _native.Device.cpu if gpu is None else _native.Device.cuda,
            gpu or 0,
            _choice(_native.Blocks, self.blocks, "blocks"),
            _choice(_native.Accumulate, self.accumulate, "accumulate"),
            self.transpose,
            self.updatable,
            self.compress,
            _within(self.threads, 0, 4096, "threads"),
        )
        options.expected_products = _within(
            self.expected_products, 1, 2**63 - 1, "expected_products"
        )
        options.vectors = _within(self.vectors, 0, _MOST_VECTORS, "vectors")
        return options


def _choice(choices: type[Choice], word: str, name: str) -> Choice:
    if word not in choices.__members__:
        raise ValueError(f"{name} is {word!r}, but must be one of {list(choices.__members__)}")
    return choices[word]


def _within(number: int, least: int, most: int, name: str) -> int:
    if not least <= number <= most:
        raise ValueError(f"{name} is {number}, but must be from {least} to {most}")
    return number


def _build(entries: Entries, dtype: DType, gpu: int | None, options: Options) -> _native.Engine:
    native_options = options.native(gpu)
    if entries.gpu not in (None, gpu):
        entries = entries.on_host()
    entries = entries.plain(dtype)
    library = entries.library
    outer, inner, values = (
        (library.address(array), len(array), library.dtype_of(array).itemsize)
        for array in (entries.outer, entries.inner, entries.values)
    )
    value_type = _native.ValueType[dtype.name]
    stream = library.stream(entries.gpu)
    return _native.Engine(
        entries.form, *entries.shape, outer, inner, values, value_type, native_options, stream
    )


class Stored:
    def __init__(
        self,
        entries: Entries,
        dtype: DType,
        gpu: int | None,
        options: Options,
        pattern: Pattern | None = None,
    ) -> None:
        """`pattern` is that of `entries`, if there is a copy of it already."""
        self.engine = _build(entries, dtype, gpu, options)
        self.shape = entries.shape
        self.dtype = dtype
        self.gpu = self.engine.ordinal() if gpu == CURRENT_GPU else gpu
        # In plain Python, for torch.compile.
        self.device = device_name(self.gpu)
        self.dtype_name = dtype.name
        self.is_complex = dtype.kind == "c"
        self.value_count = len(entries.values)
        self.options = options
        self.library = entries.library if entries.library.can_be_on(self.gpu) else NUMPY
        # Calls that are given no array on the GPU take this library's current stream.
        self.last_library = self.library
        # The source's indices, which give the order of new values.
        self.pattern = (pattern or entries.pattern()) if options.updatable else None
        self.has_lost_order = False
        # A double-precision copy, and the count of updates that it has seen.
        self._widened: tuple[_native.Engine, int] | None = None

    def check_device(self, library: Library, array: Array, name: str) -> None:
        if (gpu := library.gpu_of(array)) != self.gpu:
            raise ValueError(
                f"{name} is {library.noun} on {device_name(gpu)}, "
                f"but the matrix is on {self.device}"
            )

    def engine_for(self, dtype: DType, library: Library) -> _native.Engine:
        """The engine for vectors of the matrix's type, or of its double-precision form."""
        if dtype == self.dtype:
            return self.engine
        widened, updates = self._widened, self.engine.updates()
        if widened is not None and widened[1] == updates:
            return widened[0]
        self._widened = widened = None
        options = replace(self.options, transpose=False, updatable=False)
        # A graph's replay can update the values without being counted.
        is_kept = self.gpu is None or not self.options.updatable
        if not is_kept:
            options = replace(options, expected_products=1)
        engine = _build(self.export(library), dtype, self.gpu, options)
        if is_kept:
            self._widened = (engine, updates)
        return engine

    def prepare_vectors(self, vectors: int) -> None:
        _within(vectors, 0, _MOST_VECTORS, "vectors")
        self.engine.prepare_vectors(vectors, self.last_library.stream(self.gpu))
        self.options = replace(self.options, vectors=max(vectors, self.options.vectors))

    def export(self, library: Library = NUMPY) -> Entries:
        count = self.engine.entries()
        arrays = (
            library.empty((self.shape[0] + 1,), np.dtype("int64"), self.gpu),
            library.empty((count,), np.dtype("int32"), self.gpu),
            library.empty((count,), self.dtype, self.gpu),
        )
        offsets, columns, values = map(library.address, arrays)
        self.engine.to_csr(offsets, columns, values, self._stream_for(library, arrays[0]))
        return Entries(library, _native.Form.csr, self.shape, *arrays)

    def diagonal(self) -> Array:
        library = self.library
        diagonal = library.empty((min(self.shape),), self.dtype, self.gpu)
        is_on_host = library.gpu_of(diagonal) is None
        stream = self._stream_for(library, diagonal)
        self.engine.diagonal(library.address(diagonal), is_on_host, stream)
        return diagonal

    def options_of_a_copy(self) -> tuple[Options, bool]:
        """For a matrix that is built from an export, and whether that loses the values' order."""
        # In any other order, the caller's next values would land in the wrong places.
        updatable = self.pattern is not None and self.pattern.is_sorted_csr()
        is_lost = self.has_lost_order or updatable != self.options.updatable
        return replace(self.options, updatable=updatable), is_lost

    def converted(self, dtype: DType) -> Stored:
        options, has_lost_order = self.options_of_a_copy()
        copy = Stored(self.export(self.library), dtype, self.gpu, options)
        copy.has_lost_order = has_lost_order
        return copy

    def twin(self, dtype: DType) -> Stored:
        """Zeros on the same pattern, which take new values in the same order."""
        pattern = self.updatable_pattern("with_values")
        return Stored(pattern.with_zeros(dtype), dtype, self.gpu, self.options, pattern)

    def updatable_pattern(self, method: str) -> Pattern:
        if self.has_lost_order:
            raise ValueError(
                f"{method} cannot place the values: this matrix is a copy in sorted CSR, "
                "and its original was built in another order"
            )
        if self.pattern is None:
            raise ValueError(f"{method} needs a matrix that was built with updatable=True")
        return self.pattern

    def check_value_count(self, shape: Shape) -> None:
        if len(shape) != 1 or shape[0] != self.value_count:
            raise ValueError(
                f"values has shape {tuple(shape)}, but the matrix was built from "
                f"{self.value_count} values"
            )

    def with_values(self, given: object) -> Stored:
        """A new matrix, of the values' type."""
        if is_sparse(given):
            given = self.updatable_pattern("with_values").values_of(entries_of(given))
        library = library_of(given)
        values = library.accept(given, "values")
        self.check_value_count(values.shape)
        twin = self.twin(matrix_type(library.dtype_of(values), None))
        twin.update(given)
        return twin

    def update(self, given: object) -> None:
        pattern = self.updatable_pattern("update_values")
        if is_sparse(given):
            given = pattern.values_of(entries_of(given))
        library = library_of(given)
        values = library.accept(given, "values")
        if values.ndim != 1:
            raise ValueError(f"values has shape {tuple(values.shape)}, but must be a vector")
        is_on_host = library.gpu_of(values) is None
        if not is_on_host:
            self.check_device(library, values, "values")
            self.last_library = library
        check_cast(library.dtype_of(values), "the new values", self.dtype)
        check_sequence(given, values, "values", self.dtype)
        values = converted(library, values, self.dtype, "values", checks_range=is_on_host)
        stream = self._stream_for(library, values)
        self.engine.update_values(library.address(values), len(values), stream)

    def _stream_for(self, library: Library, array: Array) -> int:
        return (self.last_library if library.gpu_of(array) is None else library).stream(self.gpu)
