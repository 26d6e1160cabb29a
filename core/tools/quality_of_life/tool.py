from .bedside import networks, published
from .bedside.rules import QualityRules

KINDS = {published.KIND: published.Published.load, networks.KIND: networks.ScoreNetworks.load}
RULES = QualityRules()
