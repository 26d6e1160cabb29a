"""The two arms, and the names under which a history records them."""

from itertools import pairwise

from ...patients.spelling import Cell, key, means_unknown, quoted

ADT, INTENSIFIED = ARMS = ("adt", "intensified")
ARM_LABELS = {ADT: "ADT alone", INTENSIFIED: "Intensified"}
OFF_ADT, ON_ADT_ALONE, ON_INTENSIFIED = 0.0, 1.0, 2.0

_INTENSIFIED = {
    *("intensified", "arpi", "arsi", "abi", "enza"),
    *("enzalutamide", "xtandi", "apalutamide", "erleada", "darolutamide", "nubeqa"),
    *("abiraterone", "zytiga", "yonsa"),
}
_ADT = {
    *("adt", "lhrh", "gnrh", "orchiectomy", "orchidectomy"),
    *("leuprolide", "leuprorelin", "lupron", "eligard", "goserelin", "zoladex", "triptorelin"),
    *("histrelin", "degarelix", "firmagon", "relugolix", "orgovyx"),
    # The older antiandrogens are given with ADT, and are not what the trials tested.
    *("bicalutamide", "casodex", "flutamide", "nilutamide"),
}
_OFF = {"none", "no_treatment", "untreated", "no_adt", "off_adt", "off"}
_NEGATIONS = {
    "consider",
    "considering",
    "discuss",
    "discussed",
    "ceased",
    "paused",
    "no",
    "not",
    "non",
    "off",
    "without",
    "stop",
    "stopped",
    "declined",
    "before",
    "pre",
}


def treatment_named(text: str) -> str | None:
    """The treatment in free text, as a cell: "" if there is none, and None if it is in doubt."""
    words = key(text).split("_")
    named = [word for word in words if word in _INTENSIFIED | _ADT]
    if not named or _NEGATIONS.isdisjoint(words):
        return " + ".join(dict.fromkeys(named))
    is_off = named == ["adt"] and not _OFF.isdisjoint(map("_".join, pairwise(words)))
    return "none" if is_off else None


def read_treatment(cell: Cell) -> float:
    """The strongest treatment that a cell names: "ADT + enzalutamide 160 mg" is intensified."""
    if key(cell) in _OFF:
        return OFF_ADT
    words = set(key(cell).split("_"))
    if not means_unknown(cell) and not words & _NEGATIONS:
        if words & _INTENSIFIED:
            return ON_INTENSIFIED
        if words & _ADT:
            return ON_ADT_ALONE
    raise ValueError(
        f"{quoted(cell)} is not adt, intensified, none or the name of a hormonal drug, such as "
        "goserelin or enzalutamide"
    )
