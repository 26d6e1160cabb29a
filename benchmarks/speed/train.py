"""`oncurve train`, the whole process and its workers, on each tool's simulated patients."""

from functools import partial

from core.tools.quality_of_life.paper.simulator import simulate

from ..timing import Row, each_size, under_gigabytes
from .patients import as_file, cohort, size_in_words
from .processes import oncurve

# The model whose inputs are drawn, the usual size, and the most gigabytes. No method takes a
# cohort much smaller than this, so there is no small size.
_METHODS = {
    "colorectal": ("stack-demo", 600, None),
    "lung": ("resected", 524, None),
    "breast-onset": ("mtlr-demo", 2_500, 4),
    "nmcrpc": ("wtte-rnn-demo", 7_500, 4),
    "quality-of-life": (None, 270, 2),
}


def rows(run):
    for tool, (_, usual, _) in _METHODS.items():
        sizes = (usual,) if run.quick else (usual, 10 * usual)
        yield from each_size(f"train {tool}", sizes, partial(_drawn, run, tool))


def _drawn(run, tool, size):
    name = _METHODS[tool][0]
    return row(tool, cohort(tool, name, size, run.seed) if name else simulate(size, run.seed))


def row(tool, frame):
    size, gigabytes = len(frame), _METHODS[tool][-1]
    done = oncurve("train", tool, as_file(frame), "--name", f"ours-{size}", "--simulated")
    checks = (under_gigabytes(done.peak_bytes, gigabytes),) if gigabytes else ()
    words = f"{size_in_words(tool, size)}, {len(frame.columns)} columns"
    return Row(f"Command, train {tool}", words, *done[:2], checks=checks)
