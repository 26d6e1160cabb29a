"""Refuse rows that would store patients a second time, because they have or had no ID."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from sqlalchemy import Connection

from ...arrays import Floats
from ...errors import InputError
from ...models.card import Card
from ...patients.checking import check
from ...patients.identity import PATIENT_ID
from ...store import cases
from ...store.cases import Row
from .follow_up import EVENT, TIME
from .reading import UNNAMED
from .table import as_table

# Fewer rows than this may match stored ones by chance.
_CHANCE_MATCHES = 10


def refuse_partial_repeat(
    db: Connection, tool: str, sent: Collection[str], stored: Collection[str]
) -> None:
    """Without IDs, a newer export cannot be told from other patients who happen to be alike."""
    unnamed = [name for name in sent if name.startswith(UNNAMED)]
    repeated = sum(name in stored for name in unnamed)
    if _CHANCE_MATCHES <= repeated < min(len(unnamed), cases.size(db, tool, UNNAMED)[0]):
        raise _without_ids(repeated)


def refuse_doubles(
    db: Connection, card: Card, new: Mapping[str, list[Row]], sent: Collection[str]
) -> None:
    """New cases that repeat stored ones more often than chance would, where either has no ID."""
    if len(new) < 2:
        return
    are_unnamed = any(name.startswith(UNNAMED) for name in new)
    prefix = "" if are_unnamed else UNNAMED
    size = cases.size(db, card.tool, prefix)[0]
    telling = min(_CHANCE_MATCHES, max(len(new), size))
    if min(len(new), size) < telling:
        return
    stored = cases.in_order(db, card.tool, id_prefix=prefix)
    if not (others := [case.rows for case in stored if case.patient_id not in sent]):
        return
    repeated, by_chance = _repeats(card, list(new.values()), others)
    if repeated < telling or repeated <= 2 * by_chance:
        return
    if are_unnamed:
        raise _without_ids(repeated)
    raise InputError(
        f"{PATIENT_ID}: {repeated:,} of these patients seem to be stored already, without their "
        "IDs, so nothing was stored. Undo the import that had no IDs, or delete the cases whose "
        f"IDs begin with {UNNAMED}, and send this again."
    )


def _without_ids(repeated: int) -> InputError:
    return InputError(
        f"{PATIENT_ID}: {repeated:,} of these rows seem to repeat stored cases. Without an ID, "
        "newer follow-up cannot be told from a new patient, so nothing was stored. Say which "
        "column has the IDs, or export the cases to get the IDs that they were given."
    )


def _repeats(card: Card, new: Sequence[list[Row]], stored: Sequence[list[Row]]) -> tuple[int, int]:
    """How many new cases match a stored one, and how many would with their outcomes shuffled."""
    values = [_values(card, side) for side in (new, stored)]
    # A column that only one side has would hide every match.
    shared = [n for n in values[0] if not any(np.isnan(side[n]).all() for side in values)]
    own, theirs = ({n: np.nan_to_num(side[n], nan=-np.inf) for n in shared} for side in values)
    order, inputs = np.random.default_rng(0).permutation(len(new)), {f.name for f in card.inputs}
    swapped = np.empty_like(order)
    swapped[order] = np.roll(order, 1)
    shuffled = {name: column if name in inputs else column[swapped] for name, column in own.items()}
    known = _tally(theirs)
    return (_tally(own) & known).total(), (_tally(shuffled) & known).total()


def _values(card: Card, stored: Sequence[list[Row]]) -> dict[str, Floats]:
    """Inputs and outcomes as numbers, so that their spelling does not count."""
    rows = [case[0] for case in stored]
    fields = [*card.inputs, *(outcome.field for outcome in card.outcomes)]
    follow_up = {n: np.array([row.get(n, "nan") for row in rows], float) for n in (TIME, EVENT)}
    read = check(fields, as_table([rows])).patients | follow_up
    return {name: column.round(1) for name, column in read.items()}


def _tally(columns: Mapping[str, Floats]) -> Counter[tuple[float, ...]]:
    return Counter(zip(*(column.tolist() for column in columns.values()), strict=True))
