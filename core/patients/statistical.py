"""Read Parquet, Stata and SAS files. Pandas is imported here only when one comes."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import InputError
from .delimited import as_text_of
from .grid import refuse_if_beyond, refuse_if_large, table_of
from .table import Column, Table

if TYPE_CHECKING:
    import pandas as pd

_SAS_DATE = re.compile(rb"(DATE|YYMMDD|DDMMYY|MMDDYY)[A-Z]?|[EB]8601DA")
_SAS_DATE_TIME = re.compile(rb"DATETIME|[EB]8601DT")
# What pandas makes of a transport file's zero.
_TRANSPORT_ZERO = 16.0**-65


@contextmanager
def _reading(format: str) -> Iterator[None]:
    """These readers raise errors of every class on a damaged file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"this {format} file cannot be read ({str(error)[:200]}).") from None


def read_parquet(data: bytes) -> Table:
    from pyarrow import parquet

    with _reading("Parquet"):
        file = parquet.ParquetFile(io.BytesIO(data))
        about = file.metadata
        refuse_if_beyond(about.num_rows, about.num_columns)
        refuse_if_large(
            sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
        )
        # Without pandas' own record, an index such as `patient_id` is a column like any other.
        return _table(file.read().to_pandas(ignore_metadata=True, integer_object_nulls=True))


def read_stata(data: bytes) -> Table:
    """A value with a label is read as its label."""
    import pandas as pd

    with _reading("Stata"):
        return _table(pd.read_stata(io.BytesIO(data)))


def read_sas(data: bytes) -> Table:
    import pandas as pd

    with _reading("SAS"), pd.read_sas(io.BytesIO(data), format="sas7bdat", iterator=True) as reader:
        refuse_if_beyond(reader.row_count, reader.column_count)
        return _table(reader.read())


def read_sas_transport(data: bytes) -> Table:
    import pandas as pd

    with _reading("SAS"), pd.read_sas(io.BytesIO(data), format="xport", iterator=True) as reader:
        frame = reader.read().replace(_TRANSPORT_ZERO, 0.0)
        for name, field in zip(frame, reader.fields, strict=True):
            for form, unit in ((_SAS_DATE, "D"), (_SAS_DATE_TIME, "s")):
                if form.fullmatch(field["nform"]):
                    frame[name] = pd.to_datetime(frame[name], unit=unit, origin="1960-01-01")
        return _table(frame)


def _table(frame: "pd.DataFrame") -> Table:
    """As the same table saved as text would be read."""
    refuse_if_beyond(*frame.shape)
    if frame.empty:
        raise InputError("the file has a header but no patients.")
    grid = [_texts(_text(name), column) for name, column in frame.items()]
    return table_of(grid, header_row=0, point_is_decimal=True)


def _texts(header: str, column: "pd.Series") -> Column:
    places, values = column.factorize()
    # Straight from NumPy, a 32-bit 0.1 is written as 0.1.
    cells = values.to_numpy(column.dtype) if column.dtype == np.float32 else values
    texts: Column = np.array([*map(_text, cells), header, ""], dtype=object)
    return texts.take(np.append(-2, places))


def _text(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode() if value.isascii() else as_text_of(value)
    text = str(value)
    return text if isinstance(value, str) else text.removesuffix(".0").removesuffix(" 00:00:00")
