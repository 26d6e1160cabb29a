from .networks import ScoreNetworks
from .published import Published
from .published_adviser import PublishedAdviser
from .trained_adviser import TrainedAdviser

ADVISERS = {Published: PublishedAdviser, ScoreNetworks: TrainedAdviser}
