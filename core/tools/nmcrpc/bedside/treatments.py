"""The two arms, and the names under which a history records them."""

from itertools import pairwise

from ....patients.spelling import Cell, key, means_unknown, quoted

ADT, INTENSIFIED = ARMS = ("adt", "intensified")
ARM_LABELS = {ADT: "ADT alone", INTENSIFIED: "Intensified"}
OFF_ADT, ON_ADT_ALONE, ON_INTENSIFIED = 0.0, 1.0, 2.0

_INTENSIFIED = {
    "intensified",
    "arpi",
    "arsi",
    "abi",
    "daro",
    "xtandi",
    "erleada",
    "nubeqa",
    "zytiga",
    "yonsa",
}
# These also begin the drugs' short forms, misspellings and names in other languages.
_INTENSIFIED_STEMS = ("enza", "apalu", "darolu", "abirat")
_ADT = {
    *("adt", "lhrh", "gnrh", "orchiectomy", "orchidectomy"),
    *("leuprolide", "leuprorelin", "lupron", "eligard", "goserelin", "zoladex", "triptorelin"),
    *("histrelin", "degarelix", "firmagon", "relugolix", "orgovyx"),
    # The older antiandrogens are given with ADT, and are not what the trials tested.
    *("bicalutamide", "casodex", "flutamide", "nilutamide"),
}
_OFF = {"none", "no_treatment", "untreated", "no_adt", "off_adt", "off"}
_DOUBTS = {
    *("no", "not", "non", "none", "off", "without", "before", "pre", "declined", "last"),
    *("stop", "stopped", "ceased", "discontinued", "paused", "held", "finished", "completed"),
    *("holiday", "break", "intermittent", "consider", "considering", "discuss", "discussed"),
}


def _is_intensified(word: str) -> bool:
    return word in _INTENSIFIED or word.startswith(_INTENSIFIED_STEMS)


def treatment_named(text: str) -> str | None:
    """The treatment in free text, as a cell: "" if there is none, and None if it is in doubt."""
    if key(text) in _OFF:
        return "none"
    words = key(text).split("_")
    named = [word for word in words if word in _ADT or _is_intensified(word)]
    if not named or _DOUBTS.isdisjoint(words):
        return " + ".join(dict.fromkeys(named))
    is_off = named == ["adt"] and not _OFF.isdisjoint(map("_".join, pairwise(words)))
    return "none" if is_off else None


def read_treatment(cell: Cell) -> float:
    """The strongest treatment that a cell names: "ADT + enzalutamide 160 mg" is intensified."""
    if key(cell) in _OFF:
        return OFF_ADT
    words = set(key(cell).split("_"))
    if not means_unknown(cell) and not words & _DOUBTS:
        if any(map(_is_intensified, words)):
            return ON_INTENSIFIED
        if words & _ADT:
            return ON_ADT_ALONE
    raise ValueError(
        f"{quoted(cell)} is not adt, intensified, none or the name of a hormonal drug, such as "
        "goserelin or enzalutamide"
    )
