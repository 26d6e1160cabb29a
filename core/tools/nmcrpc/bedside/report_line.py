"""One line of a laboratory report, as dates, tests and figures. No other text is kept."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from enum import IntEnum

from ....patients.dates import find_dates
from ....patients.spelling import key
from .inputs import PSA, TESTOSTERONE

OTHER_TEST = "other"
# Such as free PSA, or its doubling time.
_DERIVED = "derived"
PSA_UNITS = ("ng_ml", "ug_l", "mcg_l")

_FIGURE = r"(?:\d++(?:[.,]\d++)*+|\.\d++)"
_PSA = r"(?:t-?|u-?)?p\.?s\.?a(?![a-z])|prostat\w*+[- ]spe[cz]\w*+"
_FREE = r"(?:free|frei\w*+|libre|libero|livre|complexed|bioavailable)\b"
# At each place the first that fits is taken. Every pattern reads in linear time.
_TOKENS = {
    "panel": r"(?:free (?:and|&|\+) total|total (?:and|&|\+) free)\b",
    _DERIVED: rf"(?:{_FREE}|f|c)[- ]?(?:{_PSA}|testo\w*+)(?: antigen)?(?: ?/ ?(?:total )?t?psa)?"
    rf"|(?:(?:{_PSA}|testo\w*+)(?: antigen| ag)?[ ,(%-]{{0,3}})?"
    rf"(?:{_FREE}(?! (?:and|&|\+) total)|f/t\b|density|velocity|doubling(?: time)?|dt\b|ratio\b)",
    OTHER_TEST: r"(?:alp|alt|ast|alk\w*+|creat\w*+|e?gfr|urea|sodium|na|potassium|k|calcium|albumin"
    r"|bilirubin|glucose|ha?emoglobin|hb|wbc|platelets?|ldh|crp|ferritin|folate|vitamin|cea|afp"
    r"|gleason|weight)\b",
    PSA.name: _PSA,
    TESTOSTERONE.name: r"testo\w*+|t(?=[ :=<>]{1,3}\d{1,3}\b)",
    "reference": r"(?:(?:ref\w*+|range|limit|interval)[ :.<≤=]{0,6}|normal[ a-z:]{0,8}<[ <=]{0,2}"
    rf"|<= ?|≤ ?){_FIGURE}(?: ?(?:[-–]|to) ?{_FIGURE})?",
    "code": r"\d{3}[ -]\d{3}[ -]\d{4}\b|\d++[a-z]++\d\w*+|0\d++\b(?![.,]\d)"
    r"|(?:age|ward|bed|page) ?:? ?\d++",
    "range": rf"{_FIGURE} ?(?:[-–]|to) ?{_FIGURE}(?! ?[-–] ?\d)",
    "period": rf"{_FIGURE}[ -]?(?:day|week|month|year|yr|mg\b(?!/)|%)\w*",
    "no_result": r"(?:pending|undetect|not detect|cancel|insufficient|ha?emoly|to follow|see )\w*",
    "total": r"(?:total|gesamt)\b",
    "filler": r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]m\b)?|\d(?:st|nd|rd|th)\b"
    r"|(?:collect\w*|date|drawn|taken|sampled|specimen|on|at|of|and|then|was|is|result|value|your"
    r"|serum|plasma|level|antigen|ag|final|high|low|(?:ab)?normal|hh?|ll?|previous|prior"
    r"|ref|reference|range|(?:ultra)?-?sensitive|mon|tue|wed|thu|fri|sat|sun)\b",
    "figure": rf"(?:[<>≥]=? ?)?{_FIGURE}",
    "unit": r"[^\W\d_]{1,5} ?/ ?[dm]?l\b",
    "word": r"[^\W_]++",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{form})" for kind, form in _TOKENS.items()), re.I)
_BOUND = re.compile(r"\b(?:((?:less|lower) than|below)|(?:more|greater|higher) than|above)\b", re.I)
_CONDITION = re.compile(r"\b(?:if|when|until|unless|target|threshold|aim)\b", re.I)
_LIST_NUMBER = re.compile(r"^\d\d?[.)] (?!\w+\.? \d{4}\b)")
_TIME_OF_DAY = re.compile(r"(?:T|,? (?:at )?)\d\d?:\d\d.*", re.I)
_MONTH_ONLY = re.compile(
    r"\b(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)[a-z]{0,6} 20\d\d\b", re.I
)
# No PSA result is older, and no man with nmCRPC is younger.
_FIRST_YEAR = 1990
_SHORT_BIRTH_YEARS = range(35, 90)


class DateKind(IntEnum):
    """The higher, the surer it is to be the day of the blood test."""

    BIRTH = 0
    UNRELATED = 1
    CLERICAL = 2
    UNLABELLED = 3
    COLLECTION = 4


_DATE_LABELS = {
    DateKind.BIRTH: r"\bd\.?o\.?b\b|birth|\bborn\b",
    DateKind.UNRELATED: r"print|\bnext\b|\bdue\b|diagnos(?:ed|is)|appointment|generated",
    DateKind.CLERICAL: r"report(?:ed| date)|receiv|verif|authori[sz]|order|request|issued|resulted",
    DateKind.COLLECTION: r"collect|drawn|taken|sampled|(?:sample|specimen) date",
}
_DATE_LABEL = re.compile(
    "|".join(f"(?P<{k.name}>{form})" for k, form in _DATE_LABELS.items()), re.I
)
_LABEL_REACH = 25


@dataclass
class Finding:
    """What follows the name of one test or, without a `test`, what starts the line."""

    test: str = ""
    figures: list[str] = field(default_factory=list)
    unit: str = ""
    # How many words of unknown meaning stand before the first figure.
    words: int = 0
    # A result is there, but not as a figure: "pending", or "2.5 to 9.8".
    is_unclear: bool = False
    # As in "repeat PSA in 3 months".
    has_period: bool = False
    # A figure that follows this test's own, after other words.
    has_leftover: bool = False
    may_hide_psa: bool = False

    @property
    def has_psa_unit(self) -> bool:
        return key(self.unit) in PSA_UNITS


@dataclass(frozen=True)
class ReportLine:
    # Those of the surest kind on the line. One that cannot be read is "".
    dates: list[str]
    date_kind: DateKind
    births: list[str]
    # The first has no test.
    findings: list[Finding]
    words: int
    # As in "rescan if PSA >20".
    is_conditional: bool
    # As where a previous result and its date follow the present one.
    has_figure_before_date: bool

    @property
    def has_figure(self) -> bool:
        return any(finding.figures for finding in self.findings)


def read_line(written: str) -> ReportLine:
    text = " ".join(unicodedata.normalize("NFKC", written).split())
    text = _BOUND.sub(lambda words: "<" if words[1] else ">", _LIST_NUMBER.sub("", text))
    by_kind, rest = _without_dates(text)
    births = by_kind.pop(DateKind.BIRTH, [])
    by_kind.pop(DateKind.UNRELATED, None)
    surest = max(by_kind, default=DateKind.UNRELATED)
    dates, (findings, words) = by_kind.get(surest, []), _findings(rest)
    is_figure_first = bool(dates and dates[0] and re.search(r"\d", text.split(dates[0])[0]))
    return ReportLine(
        dates, surest, births, findings, words, bool(_CONDITION.search(text)), is_figure_first
    )


def _without_dates(text: str) -> tuple[dict[DateKind, list[str]], str]:
    by_kind: dict[DateKind, list[str]] = {}
    rest, end = [], 0
    for match in find_dates(text):
        before, end = text[end : match.start()], match.end()
        kind, year = _label(before[-_LABEL_REACH:]), int(match["y"])
        if year in _SHORT_BIRTH_YEARS or 100 < year < _FIRST_YEAR:
            kind = DateKind.BIRTH
        if kind == DateKind.COLLECTION and (
            time := re.match(r" [0-2]\d[0-5]\d\b(?![.,]\d)", text[end:])
        ):
            end += time.end()
        by_kind.setdefault(kind, []).append(_TIME_OF_DAY.sub("", match[0]))
        rest.append(_DATE_LABEL.sub(" ", before) if kind < DateKind.UNLABELLED else before)
    if not by_kind and _MONTH_ONLY.search(text) and _label(text) >= DateKind.UNLABELLED:
        return {_label(text): [""]}, _MONTH_ONLY.sub(" ", text)
    return by_kind, " ".join([*rest, text[end:]])


def _label(before: str) -> DateKind:
    labels = [match.lastgroup for match in _DATE_LABEL.finditer(before)]
    return DateKind[labels[-1] or ""] if labels else DateKind.UNLABELLED


def _findings(text: str) -> tuple[list[Finding], int]:
    """A test's figures end at the first unknown word after them, which may name another test."""
    findings, words, has_ended = [Finding()], 0, False
    for token in _TOKEN.finditer(text):
        kind, found = token.lastgroup, findings[-1]
        words += kind == "word"
        if kind == "total" and found.test == _DERIVED and found.figures:
            kind = PSA.name
        if kind in (PSA.name, TESTOSTERONE.name, OTHER_TEST, _DERIVED):
            # "Prostate-specific antigen (PSA)" is one test.
            if kind != found.test or found.figures or found.is_unclear:
                findings.append(Finding(kind))
            has_ended = False
        elif not has_ended:
            has_ended = _take(found, kind, token[0].replace(" ", ""))
        elif kind == "figure":
            found.has_leftover = True
        elif kind == "unit" and found.test == TESTOSTERONE.name and not found.has_leftover:
            found.unit = found.unit or token[0]
    return [_as_other_test(found) if found.test == _DERIVED else found for found in findings], words


def _take(found: Finding, kind: str | None, text: str) -> bool:
    """Add a token to a finding, and say whether that ends its figures."""
    # On a line that names no test, a long whole number is a record's.
    if kind == "figure" and (found.test or len(text) <= 4 or not text.isdigit()):
        found.figures.append(text)
        found.is_unclear = False
    elif kind == "word":
        found.words += not found.figures
        return bool(found.figures)
    elif kind == "unit":
        found.unit = found.unit or text
    elif kind == "period":
        found.has_period = True
    elif kind == "no_result" and not found.figures:
        found.is_unclear = True
        return True
    elif kind == "range" and not found.figures:
        # A reference range starts at about 0.
        found.is_unclear = not re.match(r"0(?:[.,]0|[^.,])", text)
    return False


def _as_other_test(derived: Finding) -> Finding:
    """A figure beyond its own may be the PSA itself."""
    is_spare = derived.has_leftover or (derived.has_period and bool(derived.figures))
    return replace(derived, test=OTHER_TEST, may_hide_psa=is_spare)
