"""A model's Bayesian network, for other software."""

from ..errors import InputError
from ..models.model import Model
from ..network.export import HasScoreNetworks, HasSurvivalNetwork, NamedNetwork
from .predict import months_to_report


def network_of(model: Model, at: float | None = None, outcome: str | None = None) -> NamedNetwork:
    """A survival model's network has a node for being alive `at` a month, by default its headline.

    A model of scores has a network for each `outcome`.
    """
    card, predictor = model.card, model.predictor
    if isinstance(predictor, HasSurvivalNetwork):
        if outcome is not None:
            raise InputError(f"outcome: {card.name} has one network, of survival.")
        [month] = months_to_report(card, [card.headline if at is None else at], survived=0)
        return predictor.network_at(month)
    if not isinstance(predictor, HasScoreNetworks):
        raise InputError(f"model: {card.name} has no Bayesian network.")
    if at is not None:
        raise InputError(f"at: {card.name} predicts scores, at a time that cannot be chosen.")
    names = [each.name for each in card.outcomes]
    if outcome is None or outcome not in names:
        raise InputError(f"outcome: {card.name} has a network for each of {', '.join(names)}.")
    return predictor.network_of(outcome)


def network_file(model: Model, at: float | None = None, outcome: str | None = None) -> str:
    """That network in BIF."""
    return network_of(model, at, outcome).to_bif(model.card.tool)
