"""`mahalanobis`: Euclidean distance, once a class varies equally in every direction."""

from ...data.dataset import Dataset
from ...data.target import Target
from ..linear import WithinClasses
from ..mapping import FittedMetric
from ..training import training_set


def learn(name: str, data: Dataset, target: Target | None) -> FittedMetric:
    """With no classes, it is the whole table that is made to vary equally."""
    training = training_set(data, None if target is None or target.is_amounts else target)
    within = WithinClasses(training.whole, training.features(curved=False))
    # The fewer rows there are for each feature, the less their covariance can be trusted.
    scarcity = len(within.features) / max(1, training.size - training.class_count)
    return FittedMetric(name, data.layout, within.whitening(min(0.5, max(1e-6, scarcity**3))))
