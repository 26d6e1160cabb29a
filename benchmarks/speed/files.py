"""`oncurve predict` on a wide registry export, with continuous values and dates."""

from functools import partial

import numpy as np
import pandas as pd

from ..timing import Row, each_size, under_gigabytes
from .patients import home, patients
from .processes import oncurve

TOOL, MODEL = "colorectal", "sweden-us"
_PART = 50_000


def rows(run):
    yield from each_size("Wide file", run.sizes(1_000, 100_000), partial(_row, run))


def _row(run, size):
    part, file = registry_export(min(size, _PART), run.seed), home() / "export.csv"
    header, *lines = part.to_csv(index=False).splitlines(keepends=True)
    # The reader and writer keep nothing from one part to the next, so only the IDs need differ.
    with file.open("w", encoding="utf-8") as text:
        text.write(header)
        for copy in range(size // len(part)):
            text.writelines(f"{copy}-{line}" for line in lines)
    done = oncurve("predict", TOOL, file, "--model", MODEL)
    return Row(
        f"Command, {TOOL} `{MODEL}`, {len(part.columns)} columns",
        f"{size:,} patients, {file.stat().st_size / 1e6:.3g} MB",
        *done[:2],
        checks=(under_gigabytes(done.peak_bytes, 2),),
    )


def registry_export(rows, seed):
    """With 30 columns that no model reads."""
    frame, rng = patients(TOOL, MODEL, rows, seed), np.random.default_rng(seed)
    more = {"accession": [f"A{row:09}" for row in range(rows)]}
    for number in range(4):
        more[f"day_{number}"] = np.datetime64("2000-01-01") + rng.integers(8_000, size=rows)
    for number in range(7):
        more[f"assay_{number}"] = rng.lognormal(3, 1, rows).round(3)
    for number in range(9):
        more[f"code_{number}"] = rng.integers(100, size=rows)
    for number in range(9):
        more[f"label_{number}"] = rng.choice(["Yes", "No", "Unknown", "São Paulo"], rows)
    return frame.assign(age=(frame["age"] + rng.random(rows)).round(4)).join(pd.DataFrame(more))
