"""The kinds of model that are tried. Each is a `Candidate` in a file of its own."""

from ..candidate import Candidate
from .centroids import CentroidCandidate
from .logarithmic import LogCandidate
from .neighbors import KnnCandidate
from .principal import PrincipalCandidate
from .reduced import ReducedCandidate
from .scores import ScoresCandidate

FAMILIES: list[type[Candidate]] = [
    ScoresCandidate,
    CentroidCandidate,
    KnnCandidate,
    LogCandidate,
    PrincipalCandidate,
    ReducedCandidate,
]
"""Of candidates that do equally well, the earlier wins."""
