from .bedside import pipeline
from .bedside.gail import Gail
from .bedside.icare import Icare
from .bedside.rules import GAIL, ICARE, OnsetRules

KINDS = {ICARE: Icare.load, GAIL: Gail, pipeline.KIND: pipeline.SavedPipeline.load}
RULES = OnsetRules()
