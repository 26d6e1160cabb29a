"""The inputs of the colorectal models."""

from ....patients.common import SEX, STAGE
from ....patients.inputs import (
    YES_OR_NO,
    Choice,
    ChoiceInput,
    Evidence,
    Input,
    NumberInput,
    Slider,
    Unit,
)

SITE = ChoiceInput(
    name="site",
    label="Site",
    help="The rectosigmoid junction, where colon and rectum meet, counts as rectum.",
    choices=[
        Choice(value="colon", label="Colon"),
        Choice(value="rectum", label="Rectum", aliases=["rectal"]),
    ],
    what_if="a different patient",
)
_STAGES = (
    "I: no deeper than the bowel's muscle layer. II: through it, with clear lymph nodes. III: in "
    "nearby lymph nodes. IV: spread to distant organs. For IIIB and the like, choose III."
)
BOWEL_STAGE = STAGE.model_copy(update={"help": f"The TNM stage group at diagnosis. {_STAGES}"})
CLINICAL_STAGE = STAGE.model_copy(
    update={"help": f"The TNM stage group from examination and imaging, at diagnosis. {_STAGES}"}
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
        Choice(
            value="adenocarcinoma",
            label="Adenocarcinoma",
            aliases=["adenocarcinoma NOS", "8140", "8140/3"],
        ),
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
    choices=[
        YES_OR_NO[1].model_copy(update={"aliases": [*YES_OR_NO[1].aliases, "done", "planned"]}),
        YES_OR_NO[0],
    ],
)
NODES_EXAMINED = NumberInput(
    name="nodes_examined",
    label="Lymph nodes examined",
    help="How many regional nodes were removed and examined by the pathologist.",
    minimum=0,
    maximum=200,
    whole=True,
    slider=Slider(start=0, stop=50, step=1),
    what_if="association",
)
NODES_POSITIVE = NumberInput(
    name="nodes_positive",
    label="Lymph nodes positive",
    help="How many of the examined nodes held cancer.",
    minimum=0,
    maximum=200,
    whole=True,
    at_most="nodes_examined",
    slider=Slider(start=0, stop=25, step=1),
    what_if="a different patient",
)


def _graded(name: str, label: str, help: str, values: list[str], what_if: Evidence) -> ChoiceInput:
    choices = [Choice(value=value, label=value[0].upper() + value[1:]) for value in values]
    return ChoiceInput(name=name, label=label, help=help, choices=choices, what_if=what_if)


def _only_for(site: str, *fields: Input) -> list[Input]:
    asked = {"asked_when": {"site": [site]}, "optional": True}
    return [field.model_copy(update=asked) for field in fields]


# The rest of the paper's Tables 4 and 5, after age and stage.
PAPER_INPUTS = [
    *_only_for(
        "colon",
        SUBSITE.model_copy(update={"choices": SUBSITE.choices[1:8]}),
        _graded(
            "cea",
            "CEA",
            "How the highest carcinoembryonic antigen result before treatment was read.",
            ["normal", "borderline", "raised"],
            "a different patient",
        ),
        _graded(
            "clinical_nodes",
            "Clinical nodes",
            "Regional lymph nodes evident on examination or imaging. N0: none. N1: one to three. "
            "N2: four or more.",
            ["N0", "N1", "N2"],
            "a different patient",
        ),
        NODES_EXAMINED,
    ),
    *_only_for(
        "rectum",
        SEX,
        _graded(
            "extension",
            "Extension",
            "How far the tumour has grown through the bowel wall. T1: into the submucosa. T2: into "
            "the muscle layer. T3: through it. T4: to the peritoneum's surface or other organs.",
            ["T1", "T2", "T3", "T4"],
            "a different patient",
        ),
        NumberInput(
            name="tumour_size_mm",
            label="Tumour size",
            help="The largest diameter of the primary tumour.",
            unit="mm",
            other_units=[Unit(name="cm", column="tumour_size_cm", scale=10)],
            minimum=1,
            maximum=300,
            slider=Slider(start=5, stop=120, step=5),
            what_if="a different patient",
        ),
        _graded(
            "surgery",
            "Surgery",
            "Surgery of the primary site: none, local excision or destruction, or resection.",
            ["none", "local", "resection"],
            "association",
        ),
    ),
]
