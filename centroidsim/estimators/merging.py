"""Joining two pipelines that were fitted on different rows."""

from copy import copy
from typing import Any

from ..errors import CentroidsimError
from .centroid import NearestCentroid
from .scaling import Scaler


def merged_steps(ours: list[Any], theirs: list[Any]) -> list[Any]:
    """The steps of two pipelines that each have a scaler, any encoder, and a nearest centroid."""
    scalers = sum(isinstance(step, Scaler) for step in ours)
    if (
        list(map(type, ours)) != list(map(type, theirs))
        or scalers > 1
        or not isinstance(ours[-1], NearestCentroid)
    ):
        raise CentroidsimError(
            "pipelines merge only if both have one scaler, any encoder, and a NearestCentroid"
        )
    steps, lasts = [], [copy(ours[-1]), copy(theirs[-1])]
    for at, pair in enumerate(zip(ours[:-1], theirs)):
        if isinstance(ours[at], Scaler):
            steps.append(ours[at].merge(theirs[at]))
            for last, old in zip(lasts, pair):
                last.follow(old.features(), steps[-1].features(), ours[at + 1 : -1])
        elif ours[at].features() == theirs[at].features():
            steps.append(copy(ours[at]))
        else:
            raise CentroidsimError(
                "the parts have met different categories",
                "use MahalanobisCentroid, which merges those too",
            )
    return [*steps, lasts[0].merge(lasts[1])]
