"""ICD-O-3 morphology codes. Any that is not listed rejects its row until the user maps it."""

import re

from .spelling import Cell
from .table import as_text

LUNG = {
    "large cell": (8012, 8013, 8014),
    "small cell": range(8041, 8046),
    "squamous": (*range(8070, 8077), 8083),
    "adenocarcinoma": (8140, 8230, *range(8250, 8258), 8260, 8265, 8480, 8481, 8550, 8551),
    "other": (8046, 8560),
}
BOWEL = {
    "adenocarcinoma": (8140, 8144, 8210, 8211, 8220, 8221, 8255, 8261, 8262, 8263),
    "mucinous": (8480, 8481),
    "signet ring": (8490,),
    "undifferentiated": (8020,),
}
# Behaviour 3 is malignant. A carcinoma in situ has 2, and is not read.
_CODE = re.compile(r"(?:M-?)?(\d{4})(?:/?3)?(?:\.0)?(?:\s*[:-]\s*\D.*)?")


def histology_of(cell: Cell, of_lung: bool) -> str | None:
    """From "8140", "8140/3" or "8140/3: Adenocarcinoma, NOS"."""
    if not (code := _CODE.fullmatch(as_text(cell))):
        return None
    types = LUNG if of_lung else BOWEL
    return next((name for name, codes in types.items() if int(code[1]) in codes), None)
