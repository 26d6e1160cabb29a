"""What can be set when the paper's method is trained."""

from dataclasses import dataclass

from ....arrays import Flags, Floats
from ....data_files import read_toml
from ....errors import InputError
from ...folders import folder_of

_OPTIONS = read_toml(folder_of("nmcrpc") / "tool.toml")["training_options"]
_USUAL = {option["name"]: option["default"] for option in _OPTIONS}
SMALLEST_GAIN: float = _USUAL["smallest-gain"] / 100


def check_smallest_gain(share: float) -> None:
    if not 0 <= share <= 1:
        raise InputError(f"smallest gain: {100 * share:g} points must be from 0 to 100.")


def worth_treating(gain: Floats, smallest_gain: float) -> Flags:
    worth: Flags = (gain >= smallest_gain) & (gain > 0)
    return worth


@dataclass(frozen=True)
class LandmarkSettings:
    # From `nmcrpc_date` to the decision. Inputs end here, and follow-up begins.
    landmark_months: float = _USUAL["landmark"]
    # From the landmark to the time at which the treatments are compared.
    milestone_months: float = _USUAL["milestone"]
    # Intensifying is advised where it adds at least this to survival at the milestone.
    smallest_gain: float = SMALLEST_GAIN
    folds: int = _USUAL["folds"]
    # How many of the folds are fitted again without each input. 0 skips the importances.
    importance_folds: int = _USUAL["importance-folds"]
    resamples: int = 200
    hidden_units: int = _USUAL["hidden-units"]
    learning_rate: float = 0.02
    # The precision of a normal prior on each weight, so it matters less as the men grow in number.
    weight_penalty: float = 10.0
    batch_size: int = 500
    most_epochs: int = 40
    # Fitting ends after this many epochs without a better loss on the men set aside.
    patience: int = 4
    seed: int = 0

    def __post_init__(self) -> None:
        ranges = {
            "landmark_months": (0, 120),
            "milestone_months": (1, 120),
            "importance_folds": (0, 20),
            "folds": (2, 20),
            "resamples": (20, 10_000),
            "hidden_units": (1, 200),
        }
        check_smallest_gain(self.smallest_gain)
        for name, (low, high) in ranges.items():
            if not low <= getattr(self, name) <= high:
                raise InputError(f"{name}: {getattr(self, name):g} must be from {low} to {high}.")
