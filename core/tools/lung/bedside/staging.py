"""Which stage groups go with which T, N and M, in any TNM edition from the 6th to the 9th."""

from ....patients.batch import Patients, distinct
from ....patients.checking import Remark
from ....patients.common import STAGE
from ....patients.inputs import ChoiceInput, Input

_STAGING = ("stage", "t_stage", "n_stage")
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
    """The stage groups that one T, N or M category allows, or none for any other value."""
    local = {stage for pair, stages in _STAGES.items() if category in pair for stage in stages}
    return [*sorted(local), "IV"] if local else _BY_M.get(category, [])


def impossible_staging(inputs: list[Input], patients: Patients) -> list[Remark]:
    """Known stages that the T and N together cannot give."""
    fields = [f for name in _STAGING for f in inputs if f.name == name and f.kind == "choice"]
    if len(fields) < len(_STAGING):
        return []
    stagings, place = distinct({field.name: patients[field.name] for field in fields})
    spelled = zip(*(field.spelled(stagings[field.name]) for field in fields), strict=True)
    remarks = []
    for at, (stage, t, n) in enumerate(spelled):
        if stage in _BY_M["M0"] and stage not in (possible := _STAGES.get((t, n), [stage])):
            text = (
                f"{stage} is impossible with {t} {n}, which is stage {' or '.join(possible)} if M0"
            )
            remarks += Remark.on("stage", place == at, text)
    return remarks


def with_staging_rules(inputs: list[Input]) -> list[Input]:
    """Make N2 with stage I, and the like, a contradiction."""

    def ruled(field: ChoiceInput) -> ChoiceInput:
        choices = [
            choice.model_copy(update={"only_with": {"stage": stages}})
            if 0 < len(stages := stages_with(choice.value)) < len(STAGE.choices)
            else choice
            for choice in field.choices
        ]
        return field.model_copy(update={"choices": choices})

    stages = [c for f in inputs if f.name == STAGE.name and f.kind == "choice" for c in f.choices]
    if not stages or not {c.value for c in stages} <= {c.value for c in STAGE.choices}:
        return inputs
    parts = ("t_stage", "n_stage", "m_stage")
    return [ruled(f) if f.kind == "choice" and f.name in parts else f for f in inputs]
