"""Carry a task to a worker and its result back, without holding up the server's other threads."""

import io
import pickle
import weakref
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import cloudpickle
import numpy as np
from numpy.strings import str_len
from numpy.typing import NDArray

# By `id`, while the column lives. Pickling text takes longer than most of what is done with it.
_pickled: dict[int, bytes] = {}
_SHORT_TEXT = 40


class Parcel(NamedTuple):
    # A pickle in which each column of text is only its place among those that the two ends share.
    outline: bytes
    new_columns: Iterable[bytes]


class Courier:
    """Each end of one task has its own.

    A column of text is pickled by itself, so that other threads run between two columns. It travels
    once, so that a result shares the columns that it was made from, as it would in one process.
    """

    def __init__(self) -> None:
        self._shared: list[NDArray[Any]] = []

    def pack(self, value: object) -> Parcel:
        outline, known = io.BytesIO(), len(self._shared)
        _Packer(outline, self._shared).dump(value)
        new = self._shared[known:]
        return Parcel(outline.getvalue(), [_pickle(column) for column in new])

    def unpack(self, parcel: Parcel) -> Any:
        for pickled in parcel.new_columns:
            column = pickle.loads(pickled)
            self._shared.append(column.astype("T") if column.dtype.kind == "S" else column)
            _keep(self._shared[-1], pickled)
        return _Unpacker(io.BytesIO(parcel.outline), self._shared).load()


def _pickle(column: NDArray[Any]) -> bytes:
    if id(column) not in _pickled:
        sent = column
        # Short, plain text is unpacked several times as fast from bytes of one width.
        if column.dtype.kind == "T" and (width := str_len(column).max(initial=1)) <= _SHORT_TEXT:
            with suppress(UnicodeEncodeError):
                sent = column.astype(f"S{width}")
        _keep(column, pickle.dumps(sent))
    return _pickled[id(column)]


def _keep(column: NDArray[Any], pickled: bytes) -> None:
    _pickled[id(column)] = pickled
    weakref.finalize(column, _pickled.pop, id(column), None)


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, shared: list[NDArray[Any]]) -> None:
        super().__init__(file)
        self._shared, self._places = shared, {id(c): place for place, c in enumerate(shared)}

    def persistent_id(self, value: object) -> int | None:
        if not (isinstance(value, np.ndarray) and value.dtype.kind in "OT"):
            return None
        if id(value) not in self._places:
            self._places[id(value)] = len(self._shared)
            self._shared.append(value)
        return self._places[id(value)]

    def reducer_override(self, value: object) -> Any:
        # Pickle would call an error's class with its message, which some classes do not take.
        if isinstance(value, Exception):
            return type(value).__new__, (type(value), *value.args), vars(value)
        return super().reducer_override(value)


class _Unpacker(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, shared: list[NDArray[Any]]) -> None:
        super().__init__(file)
        self._shared = shared

    def persistent_load(self, place: int) -> NDArray[Any]:
        return self._shared[place]
