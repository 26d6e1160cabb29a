"""This package's longer sentences."""

from pathlib import Path

from ...consultation.sentences import Phrasebook

say = Phrasebook(Path(__file__).with_suffix(".toml"))
