"""Which stage groups go with which T, N and M, in any TNM edition from the 6th to the 9th."""

from collections.abc import Iterable
from itertools import product

from ...arrays import Flags
from ...patients.batch import Patients, meets
from ...patients.checking import Remark
from ...patients.inputs import Input

_N = ("N0", "N1", "N2", "N3")
# Without distant metastasis. T2 N0 is stage II if the tumour is T2b, from the 7th edition, and
# T1 N2 is stage II if the nodes are N2a, in the 9th.
_STAGES_BY_T = {
    "T1": (("I",), ("II",), ("II", "III"), ("III",)),
    "T2": (("I", "II"), ("II",), ("III",), ("III",)),
    "T3": (("II",), ("III",), ("III",), ("III",)),
    "T4": (("III",), ("III",), ("III",), ("III",)),
}
_STAGES = {
    (t, n): stages for t, row in _STAGES_BY_T.items() for n, stages in zip(_N, row, strict=True)
}
_BY_M = {"M0": ["I", "II", "III"], "M1": ["IV"]}


def stages_with(category: str) -> list[str]:
    """The stage groups that one T, N or M category allows. None, if it is no such category."""
    local = {stage for pair, stages in _STAGES.items() if category in pair for stage in stages}
    return [*sorted(local), "IV"] if local else _BY_M.get(category, [])


def impossible_staging(inputs: list[Input], patients: Patients) -> list[Remark]:
    """Known stages that the T and N together cannot give."""
    choices = {field.name for field in inputs if field.kind == "choice"}
    if not choices >= {"stage", "t_stage", "n_stage"}:
        return []

    def having(name: str, values: Iterable[str]) -> dict[str, Flags]:
        return {value: meets({name: [value]}, inputs, patients) for value in values}

    found = (having("stage", _BY_M["M0"]), having("t_stage", _STAGES_BY_T), having("n_stage", _N))
    present = ([(value, rows) for value, rows in each.items() if rows.any()] for each in found)
    remarks = []
    for (stage, in_stage), (t, with_t), (n, with_n) in product(*present):
        if stage not in _STAGES[t, n]:
            possible = " or ".join(_STAGES[t, n])
            text = f"{stage} is impossible with {t} {n}, which is stage {possible} if M0"
            remarks += Remark.on("stage", in_stage & with_t & with_n, text)
    return remarks
