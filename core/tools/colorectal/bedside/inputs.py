"""The inputs that code refers to. shared.toml describes them."""

from ...descriptions import shared

SHARED = shared("colorectal")
SUBSITE, HISTOLOGY, RESECTED = map(SHARED.choice, ("subsite", "histology", "resected"))
