"""Let a learner that knows only censoring estimate a risk that allows for a competing event."""

import numpy as np

from ..arrays import Flags
from .outcomes import Outcomes, still_followed


def kept_at_risk(outcomes: Outcomes, competing: Flags) -> Outcomes:
    """A patient with the competing event stays free of the event for as long as she would have
    been followed, which is drawn from the others' follow-up (Ruan and Gray 2008).

    Censoring her there and then would overstate the risk.
    """
    times, seen = np.unique(outcomes.time), Outcomes(outcomes.time, outcomes.event, competing)
    followed, own = still_followed(seen, times), np.searchsorted(times, outcomes.time[competing])
    until_then = still_followed(seen, times[own], before=True)
    drawn = until_then * np.random.default_rng(0).random(len(own))
    time = outcomes.time.copy()
    time[competing] = times[np.searchsorted(-followed, -drawn).clip(own, len(times) - 1)]
    return Outcomes(time, outcomes.event)
