"""Which of a file's headers and values resemble Oncurve's. Only ever a suggestion."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from .doubts import doubtful_codes
from .inputs import ChoiceInput
from .spelling import Cell, key
from .table import as_text
from .targets import Counts, Plain, Target, choice_of, fit, headers, units

# By input, what further cells probably mean.
Spellings = Mapping[str, Mapping[str, str]]

# Words that do not change what a column holds. Any other does: `age_at_death` is not `age`.
_FILLERS = {
    *("at", "of", "the", "in", "on", "patient", "pt", "value", "level", "result", "score", "code"),
    *("recode", "group", "category", "type", "ajcc", "uicc", "tnm", "overall", "primary", "tumour"),
    *("cancer", "p", "c", "pathological", "clinical", "diagnosis", "initial"),
    *("baseline", "entry", "latest", "status", "ps", "performance", "number", "no", "count"),
    "index",
}
_SAME_WORDS = {
    "dx": "diagnosis", "diag": "diagnosis", "tumor": "tumour", "yrs": "years", "yr": "years",
    "lbs": "lb", "dt": "date", "fu": "follow_up", "followup": "follow_up", "pct": "percent",
    "pathologic": "pathological", "path": "pathological", "pstage": "pathological_stage",
    "cstage": "stage", "staging": "stage", "histological": "histology",
    "histologic": "histology", "lymph": "", "node": "nodes", "ln": "nodes", "prior": "previous",
    "radiation": "radiotherapy", "rt": "radiotherapy", "mets": "metastasis", "mutation": "gene",
    "genetic": "gene", "resected": "surgery", "resection": "surgery", "operated": "surgery",
    "operation": "surgery", "surgical": "surgery", "surg": "surgery",
    "enzalutamide": "arpi", "apalutamide": "arpi", "darolutamide": "arpi", "abiraterone": "arpi",
}  # fmt: skip
_OTHER_NAMES = {
    "sex": ["gender"],
    "stage": ["substage"],
    **{f"{letter}_stage": [letter, f"p{letter}", f"c{letter}"] for letter in "tnm"},
    "site": ["location", "organ"],
    "subsite": ["topography", "location", "site"],
    "histology": ["morphology", "histo"],
    "smoking": ["smoker", "tobacco", "smoking history"],
    "ecog": ["who"],
    "race": ["ethnicity"],
    "births": ["parity", "children"],
    "menarche_age": ["menarche"],
    "hormone_therapy": ["hrt", "mht"],
    "psadt_months": ["psadt"],
    "distant_metastasis": ["m stage", "m", "cm"],
    "charlson": ["cci"],
    "date": ["visit date", "psa date", "sample date", "test date"],
    "treatment": ["therapy", "drug", "arm"],
    "nmcrpc_date": ["crpc date"],
}
_NEGATIONS = {"no", "non", "not", "without", "never", "ex", "former", "or", "and", "other", "mixed"}
_MOSTLY = 0.6
MOST_VALUES = 40


# For headers only: a patient's values are never cached.
@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """`AgeAtDx` and "Age at diagnosis" have the same, as has `diagnoses.age_at_diagnosis`."""
    name = re.sub(r"^(?:[a-z_]{5,}\.)+(?=[a-z]+_|gender|race|morphology)", "", name)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    same = "_".join(_SAME_WORDS.get(word, word) for word in key(spaced).split("_"))
    return tuple(same.split("_"))


def gist(name: str, keeping: str = "") -> list[str]:
    return [word for word in words(name) if word and (word == keeping or word not in _FILLERS)]


def resembles(header: str, names: Iterable[str]) -> bool:
    return bool(said := set(gist(header))) and any(said == set(gist(name)) for name in names)


def named_like(target: Target, header: str) -> str | None:
    """The name, the target's own or another unit's, under which this header would be read."""
    if isinstance(target, Plain):
        # To a date, "diagnosis" is no filler.
        own = [*headers(target)[target.name], *_OTHER_NAMES.get(target.name, [])]
        return target.name if set(words(header)) - {"of"} in map(set, map(words, own)) else None
    stems = [target.name, target.label, *_OTHER_NAMES.get(target.name, [])]
    if resembles(header, [*headers(target)[target.name], *stems]):
        return target.name
    for unit in units(target):
        if resembles(header, [unit.column, *(f"{stem} {unit.name}" for stem in stems)]):
            return unit.column
    return None


def could_hold(target: Target, counts: Counts, name: str, others: Spellings) -> bool:
    """Whether a column with a like name has values that fit. Codes may, but only the user knows."""
    found = fit(target, counts, name)
    if not isinstance(target, ChoiceInput):
        return found.share >= _MOSTLY
    suggested = suggest_values(target, counts, others)
    understood = sum(rows for cell, rows in counts.items() if suggested.get(as_text(cell)))
    is_coded = 0 < len(suggested) <= len(target.choices) + 2 and all(len(c) < 3 for c in suggested)
    return is_coded or found.read + understood > (found.read + found.unread) / 2


def speaks_for_itself(target: Target, counts: Counts, others: Spellings) -> bool:
    """As "male", "3B" and "C18.7" do, under any header. "Yes" or "II" could be anything."""
    if not isinstance(target, ChoiceInput) or len(counts) > MOST_VALUES:
        return False
    suggested = suggest_values(target, counts, others)
    meanings = {cell: choice_of(target, cell) for cell in counts}
    meanings = {c: suggested.get(as_text(c)) if m is None else m for c, m in meanings.items()}
    unread = sum(counts[cell] for cell, meaning in meanings.items() if meaning is None)
    telling = r"stage.*|.+[a-c]\d?" if target.is_stage else r"[tnm]\d.*|.{4,}"
    found = {m for cell, m in meanings.items() if m and re.fullmatch(telling, key(cell))}
    common = {"yes", "no", "never", "former", "current", "normal", "raised", "none"}
    return len(found) > 1 and not found & common and unread <= 0.05 * sum(counts.values())


def suggest_values(field: ChoiceInput, counts: Counts, others: Spellings) -> dict[str, str | None]:
    """For each cell that is not understood, the one choice that it names, or else None."""
    if len(counts) > MOST_VALUES:
        return {}
    doubtful = doubtful_codes(field, counts)
    unread = [cell for cell in counts if cell in doubtful or choice_of(field, cell) is None]
    known = {
        key(spelling): choice_of(field, value)
        for spelling, value in others.get(field.name, {}).items()
    }
    return {as_text(cell): known.get(key(cell)) or _named_choice(field, cell) for cell in unread}


def _named_choice(field: ChoiceInput, cell: Cell) -> str | None:
    text = key(cell)
    if _NEGATIONS & set(text.split("_")):
        return None
    within = [s for s in field.codes if len(s) > 3 and not s.isdigit() and f"_{s}_" in f"_{text}_"]
    # "Mucinous adenocarcinoma" outranks the "adenocarcinoma" within it.
    longest = [s for s in within if not any(s != other and s in other for other in within)]
    named = {field.codes[spelling] for spelling in longest}
    return field.choices[named.pop()].value if len(named) == 1 else None
