"""The patient's page and the clinician's."""

from datetime import date

from ...consultation import words
from ...errors import InputError
from ..glossary import terms_in
from ..snapshot import Snapshot
from ..summary import NOT_COUNTED
from .drawings import draw_crowds, draw_curves
from .sheet import AMBER, MARGIN, MUTED, RED, Sheet, on_one_page

_NOT_A_FORECAST = (
    "These figures describe groups of people. They cannot say what will happen to you. Your care "
    "team can explain what they mean for you, so bring your questions."
)


def patient_pdf(snapshot: Snapshot, name: str, today: date) -> bytes:
    summary, card, change = snapshot.summary, snapshot.card, snapshot.change
    if card.restriction:
        raise InputError(f"{card.restriction}. This model makes no printout for a patient.")
    what_if = snapshot.what_if_warnings
    # "No different" from a model that ignores smoking would read as "no use in stopping".
    if change and change.evidence != {NOT_COUNTED}:
        what_if = f"{change.sentence} {what_if}"
    points = " ".join([*snapshot.warnings, snapshot.small_print]).strip()
    details = f"{snapshot.entered}. {snapshot.unknown}"
    terms = terms_in(f"{what_if} {points} {details}")

    def fill_in(sheet: Sheet) -> None:
        _head(sheet, summary.heading, name, today, 20)
        sheet.say(summary.plain[0], 14, bold=True, gap=2)
        for sentence in summary.plain[1:]:
            sheet.say(sentence, 11.5)
        sheet.ln(2)
        draw_crowds(sheet, summary.crowds)
        sheet.say(_NOT_A_FORECAST, 11.5)
        if what_if:
            sheet.heading("A “what if” that you looked at")
            sheet.say(what_if, 10.5)
        if points:
            sheet.heading("Notes for your doctor, who can explain them")
            sheet.say(points, 10)
        sheet.heading("The details that were entered")
        sheet.say(details, 10)
        if terms:
            sheet.heading("What the words mean")
            sheet.say(" ".join(f"{term}: {meaning}" for term, meaning in terms.items()), 9.5)
        sheet.heading("Where the figures come from")
        sheet.rows(snapshot.origin, 9.5, sheet.epw, 0.22)

    return on_one_page(summary.heading, None, fill_in)


def clinician_pdf(snapshot: Snapshot, name: str, today: date) -> bytes:
    card, change = snapshot.card, snapshot.change
    title = f"{snapshot.tool_title}: clinician's summary"

    def fill_in(sheet: Sheet) -> None:
        _head(sheet, title, name, today, 16)
        for each in snapshot.said:
            warning = RED if "oc-error" in each.classes else AMBER
            size = 12 if each.is_lead else 9 if each.is_small else 10
            sheet.say(each.text, size, each.is_lead, fill=warning if each.is_warning else None)
        sheet.heading("Results")
        _results(sheet, snapshot)
        if change:
            sheet.heading(f"What if ({words.listed(sorted(change.evidence))})")
            sheet.say(f"{change.sentence} {snapshot.what_if_warnings}")
        sheet.heading("Entered")
        sheet.say(f"{snapshot.entered}.")
        sheet.say(snapshot.unknown or "No value that moves the figure was unknown.")
        sheet.heading("Model")
        sheet.rows({"For": card.audience} | snapshot.origin, 9.5, sheet.epw, 0.22)
        sheet.heading("Limits")
        sheet.say(" ".join(card.limits), 8.5)
        sources = " ".join(source.citation for source in card.sources)
        sheet.say(f"Sources: {sources}" if sources else "", 8, colour=MUTED)

    return on_one_page(title, card.restriction, fill_in)


def _head(sheet: Sheet, title: str, name: str, today: date, size: float) -> None:
    sheet.say(title, size, bold=True, gap=0.5)
    if name.strip():
        sheet.say(name, 12, gap=0.5)
    sheet.say(f"Made with Oncurve on {words.day(today)}", 9.5, colour=MUTED, gap=4)


def _results(sheet: Sheet, snapshot: Snapshot) -> None:
    chart, figures, change = snapshot.summary.chart, snapshot.summary.figures, snapshot.change
    if change:
        cells = zip(figures.items(), change.cells, strict=False)
        figures = figures | {label: f"{own}; what if: {cell}" for (label, own), cell in cells}
    if chart.has_bars:
        sheet.rows(figures, 9.5, sheet.epw, 0.5)
        return
    sheet.make_room(60)
    top, width = sheet.y, sheet.epw * 0.42
    draw_curves(sheet, chart, change.curves if change else [], width, 38 * sheet.scale)
    bottom = sheet.y
    sheet.set_xy(MARGIN + width + 5, top)
    sheet.rows(figures, 9.5, sheet.epw - width - 5, 0.48)
    sheet.set_xy(MARGIN, max(bottom, sheet.y))
