"""The what-if controls and their frames, as the result panel's script takes them."""

from collections.abc import Callable, Collection, Mapping
from functools import cache, partial

from ..consultation import words
from ..models.what_if import Frame, WhatIf
from ..patients.inputs import ChoiceInput, Input
from .figures import as_percent
from .summary import NOT_COUNTED, Change
from .summary import Payload as Payload

_IGNORED = "The model does not count {} here. That does not mean that there is no effect."


def details_of(panel: Payload) -> dict[str, str]:
    """The parts below the chart that are slow to make, and so are sent after the answer."""
    return {name: make() for name, make in panel.get("details", {}).items()}


def controls_payload(
    what_if: Callable[[], WhatIf],
    describe: Callable[[Frame], Payload],
    panel_of: Callable[[Frame], Payload],
    inert: Collection[str] = (),
    labels: Mapping[str, Callable[[float], str]] = {},
    note: str = "",
) -> Payload:
    """`describe` gives a frame's `figure` and `text`, and any table `cells` and icon `crowd`.
    It also gives `curves`, if they are not probabilities. `panel_of` gives the whole panel of a
    frame's patient, and `note` is what the page says of every change.

    `labels` may word an input's positions in its own way. The frames are made only when
    `what_if` is called, which the page does after it has sent the answer. `change` gives the
    one that is on screen.
    """
    what_if = cache(what_if)

    def evidence(field: Input) -> str | None:
        return NOT_COUNTED if field.name in inert else field.what_if

    def ignored(frame: Frame) -> str:
        names = [words.in_sentence(f.label) for f, _ in frame.changes if f.name in inert]
        return _IGNORED.format(words.listed(names)) if names else ""

    def frame_payload(frame: Frame) -> Payload | None:
        if not frame.changes:
            return None
        changes = [words.with_value(f, value, labels.get(f.name)) for f, value in frame.changes]
        lead = f"With {words.listed(changes)}: "
        if frame.withheld:
            return {"lead": lead, "text": f"no figure. {frame.withheld}"}
        caution = f"{ignored(frame)} {frame.caution}".strip()
        usual = {"lead": lead, "caution": caution, "curves": as_percent(frame.curves)}
        return usual | describe(frame)

    def payload() -> Payload:
        changed = what_if()
        controls = [
            {
                "name": field.name,
                "label": field.label,
                "evidence": evidence(field),
                "kind": "switch" if isinstance(field, ChoiceInput) else "slider",
                "labels": list(
                    map(labels.get(field.name, field.describe), control.values.tolist())
                ),
                "own": control.own,
                "frames": list(map(frame_payload, control.frames)),
            }
            for control in sorted(changed.controls, key=lambda control: control.field.name in inert)
            for field in [control.field]
        ]
        return {"controls": controls, "moved": changed.moved}

    def change() -> Change | None:
        changed = what_if()
        # The same choice of frame as the script makes.
        moved = (c for c in changed.controls if c.field.name in changed.moved)
        frame = next((c.frames[changed.moved[c.field.name]] for c in moved), None)
        if frame is None or (shown := frame_payload(frame)) is None:
            return None
        return Change(
            {f.label: labels.get(f.name, f.describe)(value) for f, value in frame.changes},
            {kind for field, _ in frame.changes if (kind := evidence(field))},
            shown["lead"] + shown.get("figure", "") + shown["text"],
            shown.get("caution", ""),
            shown.get("curves", []),
            shown.get("cells", []),
            [text for text in (ignored(frame), note) if text],
            partial(panel_of, frame),
        )

    return {"what_if": payload, "change": change}
