"""The inputs of the colorectal models."""

from ...patients.common import STAGE
from ...patients.inputs import YES_OR_NO, Choice, ChoiceInput

SITE = ChoiceInput(
    name="site",
    label="Site",
    help="The rectosigmoid junction counts as rectum.",
    choices=[
        Choice(value="colon", label="Colon"),
        Choice(value="rectum", label="Rectum", aliases=["rectal"]),
    ],
    what_if="a different patient",
)
CLINICAL_STAGE = STAGE.model_copy(
    update={"help": "The clinical TNM stage group at diagnosis. For IIIB and the like, choose III."}
)


def _in_colon(value: str, *aliases: str, on_form: bool = True) -> Choice:
    return Choice(
        value=value,
        label=value.capitalize(),
        aliases=list(aliases),
        only_with={"site": ["colon"]},
        on_form=on_form,
    )


SUBSITE = ChoiceInput(
    name="subsite",
    label="Subsite",
    help="Where in the large bowel the tumour began.",
    optional=True,
    choices=[
        _in_colon("appendix", "C18.1"),
        _in_colon("cecum", "caecum", "C18.0"),
        _in_colon("ascending colon", "ascending", "C18.2"),
        _in_colon("hepatic flexure", "C18.3"),
        _in_colon("transverse colon", "transverse", "C18.4"),
        _in_colon("splenic flexure", "C18.5"),
        _in_colon("descending colon", "descending", "C18.6"),
        _in_colon("sigmoid colon", "sigmoid", "C18.7"),
        _in_colon("overlapping colon", "C18.8"),
        _in_colon("colon unspecified", "colon NOS", "C18.9", on_form=False),
        Choice(
            value="rectosigmoid junction",
            label="Rectosigmoid junction",
            aliases=["rectosigmoid", "C19", "C19.9"],
            sets={"site": "rectum"},
            only_with={"site": ["rectum"]},
        ),
        Choice(
            value="rectum", label="Rectum", aliases=["C20", "C20.9"], only_with={"site": ["rectum"]}
        ),
    ],
)
HISTOLOGY = ChoiceInput(
    name="histology",
    label="Histology",
    help="The carcinoma's type in the pathology report. Other tumours, such as neuroendocrine "
    "tumours and lymphomas, are not covered.",
    optional=True,
    choices=[
        Choice(value="adenocarcinoma", label="Adenocarcinoma", aliases=["8140", "8140/3"]),
        Choice(
            value="mucinous",
            label="Mucinous",
            aliases=["mucinous adenocarcinoma", "8480", "8480/3"],
        ),
        Choice(
            value="signet ring",
            label="Signet ring",
            aliases=["signet ring cell", "signet ring cell carcinoma", "8490", "8490/3"],
        ),
        Choice(value="undifferentiated", label="Undifferentiated", aliases=["8020", "8020/3"]),
    ],
)
RESECTED = ChoiceInput(
    name="resected",
    label="Primary tumour resected (done or planned)",
    help="Whether the bowel tumour has been removed by surgery, or that surgery is planned.",
    optional=True,
    asked_when={"stage": ["IV"]},
    choices=[
        YES_OR_NO[1].model_copy(update={"aliases": [*YES_OR_NO[1].aliases, "done", "planned"]}),
        YES_OR_NO[0],
    ],
    what_if="a different patient",
)
