"""How each shipped model is built, from the folder of this tool's public data."""

from .cox_models import build_sao_paulo, build_sweden_us

BUILDERS = {"sweden-us": build_sweden_us, "sao-paulo": build_sao_paulo}
