from .bedside import network, trials
from .bedside.rules import TreatmentRules

KINDS = {trials.KIND: trials.Trials, network.KIND: network.Networks}
RULES = TreatmentRules()
