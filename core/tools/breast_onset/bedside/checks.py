"""What follows from several of a woman's answers together."""

import numpy as np

from ....arrays import Flags, Floats
from ....patients.batch import Patients, count
from ....patients.checking import Remark
from .inputs import SAFETY_INPUTS

# Rounded heights and weights move the index by less than this.
_BMI_TOLERANCE = 1.0
_ASSUMED = (
    "The figure assumes no breast symptoms, previous breast cancer, high-risk gene{} or chest "
    "radiotherapy."
)
_NO_RELATIVES = (
    "0, but a parent or sibling has had breast cancer. Count her mother and sisters here; if it "
    "was her father or brother, offer referral for specialist assessment (NICE CG164)"
)


def answer(women: Patients, name: str) -> Floats:
    """Unknown where the model does not ask, so that one set of rules serves every model."""
    return women[name] if name in women else np.full(count(women), np.nan)


def _bmi_from_weight(women: Patients) -> Floats:
    return answer(women, "weight_kg") / (answer(women, "height_cm") / 100) ** 2


def with_bmi(women: Patients) -> Patients:
    """Work out a missing body mass index from weight and height."""
    if "bmi" not in women:
        return women
    return women | {"bmi": np.where(np.isnan(women["bmi"]), _bmi_from_weight(women), women["bmi"])}


def has_several_relatives(women: Patients) -> Flags:
    """Two or more affected first-degree relatives, which warrants referral (NICE CG164)."""
    return answer(women, "relatives") >= 2


def implied_answers(women: Patients) -> list[tuple[str, Flags, str]]:
    """Each unanswered question that another answer shows to be yes, or at least one."""
    family, relatives = answer(women, "family_history"), answer(women, "relatives")
    no_count, atypia = np.isnan(answer(women, "biopsies")), answer(women, "hyperplasia") == 1
    return [
        (
            "relatives",
            np.isnan(relatives) & (family == 1),
            "unknown, so the affected parent or sibling counts as one",
        ),
        (
            "family_history",
            np.isnan(family) & (relatives >= 1),
            "unknown, so taken as yes from her affected close relatives",
        ),
        ("biopsies", no_count & atypia, "unknown, so the one that showed atypia counts as one"),
    ]


def contradictions(women: Patients) -> list[Remark]:
    """Answers that cannot both be true. These rows get no figure."""
    age, menarche, first_birth, menopause = (
        answer(women, name) for name in ("age", "menarche_age", "first_birth_age", "menopause_age")
    )
    no_births, no_biopsy = answer(women, "births") == 0, answer(women, "biopsies") == 0
    in_family, relatives = answer(women, "family_history") == 1, answer(women, "relatives")
    bmi_gap = np.abs(answer(women, "bmi") - _bmi_from_weight(women))
    rules = [
        ("menarche_age", menarche > age, "later than her age now"),
        ("first_birth_age", first_birth > age, "later than her age now"),
        ("first_birth_age", first_birth < menarche, "earlier than her first period"),
        ("first_birth_age", no_births & (first_birth > 0), "given, but births is 0"),
        ("menopause_age", menopause < menarche, "earlier than her first period"),
        ("hyperplasia", no_biopsy & (answer(women, "hyperplasia") == 1), "yes, but biopsies is 0"),
        ("relatives", in_family & (relatives == 0), _NO_RELATIVES),
        ("bmi", bmi_gap > _BMI_TOLERANCE, "does not agree with her weight and height"),
    ]
    return [remark for rule in rules for remark in Remark.on(*rule)]


def assumptions(women: Patients) -> list[Remark]:
    """What a figure takes for granted, to be said beside it."""
    unanswered = np.zeros(count(women), dtype=bool)
    for question in SAFETY_INPUTS:
        unanswered |= np.isnan(answer(women, question.name))
    relatives = answer(women, "relatives")
    weight_unused = (answer(women, "weight_kg") > 0) & np.isnan(answer(with_bmi(women), "bmi"))
    rules = [
        (
            "menopause_age",
            answer(women, "menopause_age") > answer(women, "age"),
            "later than her age now, so taken as the age she expects",
        ),
        ("weight_kg", weight_unused & ("bmi" in women), "not counted without her height"),
        (
            "family_history",
            (answer(women, "family_history") == 0) & (relatives >= 1),
            "no, yet close relatives are affected",
        ),
        (
            "",
            unanswered & ~has_several_relatives(women),
            _ASSUMED.format(", strong family history"),
        ),
        ("", unanswered & has_several_relatives(women), _ASSUMED.format("")),
    ]
    return [remark for rule in rules for remark in Remark.on(*rule)]


def not_needed(women: Patients) -> dict[str, Flags]:
    """Where an empty answer is not an unknown that the model has to allow for."""
    everyone = np.ones(count(women), dtype=bool)
    return {question.name: everyone for question in SAFETY_INPUTS} | {
        "first_birth_age": answer(women, "births") == 0,
        "hyperplasia": answer(women, "biopsies") == 0,
        "bmi": ~np.isnan(_bmi_from_weight(women)),
        "weight_kg": everyone & ("bmi" in women),
    }
