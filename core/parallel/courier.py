"""Carry a task to a worker and its result back, without holding up the server's other threads."""

import io
import pickle
import weakref
from typing import Any

import cloudpickle
import numpy as np
from numpy.typing import NDArray

# By `id`, while the column lives. Pickling text takes longer than most of what is done with it.
_pickled: dict[int, bytes] = {}


class Courier:
    """Each end of one task has its own.

    A column of text travels by itself, so that other threads run between two columns. It travels
    once, so that a result shares the columns that it was made from, as it would in one process.
    """

    def __init__(self) -> None:
        self._columns: list[NDArray[Any]] = []
        self._places: dict[int, int] = {}

    def pack(self, value: object) -> bytes:
        parcel = io.BytesIO()
        _Packer(parcel, self).dump(value)
        return parcel.getvalue()

    def unpack(self, parcel: bytes) -> Any:
        return _Unpacker(io.BytesIO(parcel), self).load()

    def send(self, column: NDArray[Any]) -> bytes | int:
        """Its place, if the other end has it already."""
        if id(column) in self._places:
            return self._places[id(column)]
        return self._keep(column, _pickled.get(id(column)) or pickle.dumps(column))

    def receive(self, sent: bytes | int) -> NDArray[Any]:
        if isinstance(sent, int):
            return self._columns[sent]
        self._keep(pickle.loads(sent), sent)
        return self._columns[-1]

    def _keep(self, column: NDArray[Any], pickled: bytes) -> bytes:
        self._places[id(column)] = len(self._columns)
        self._columns.append(column)
        if id(column) not in _pickled:
            _pickled[id(column)] = pickled
            weakref.finalize(column, _pickled.pop, id(column), None)
        return pickled


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, courier: Courier) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._courier = courier

    def persistent_id(self, value: object) -> bytes | int | None:
        if isinstance(value, np.ndarray) and value.dtype.kind in "OT":
            return self._courier.send(value)
        return None

    def reducer_override(self, value: object) -> Any:
        # Pickle would call an error's class with its message, which some classes do not take.
        if isinstance(value, Exception):
            return type(value).__new__, (type(value), *value.args), vars(value)
        return super().reducer_override(value)


class _Unpacker(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, courier: Courier) -> None:
        super().__init__(file)
        self._courier = courier

    def persistent_load(self, sent: bytes | int) -> NDArray[Any]:
        return self._courier.receive(sent)
