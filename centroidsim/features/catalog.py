"""The names of the metrics: the built-in ones, the fitted ones, and those that users register."""

from importlib import import_module
from typing import Any, cast

from ..data.cells import ANY, MIXED, TEXTS, CellRule
from ..data.checks import check_table
from ..data.dataset import Dataset
from ..data.target import CLASSES, Target
from ..errors import CentroidsimError, brief, listing
from ..metrics import BUILTIN, Distance, Metric, as_distance, minkowski
from ..reading.tasks import with_target


class Learner(Distance):
    """A fitted metric that has yet to see a table.

    `module` is its file in `features/metrics/`, whose `learn(name, data, target)` fits it. A job
    that predicts no label gives it a Dataset's labels only if it `needs_labels`.
    """

    def __init__(
        self, name: str, module: str, *, needs_labels: bool = False, cells: CellRule = MIXED
    ) -> None:
        super().__init__(name, self.__call__, cells, center="typical", class_center="typical")
        self._module, self.needs_labels = module, needs_labels

    def __call__(self, a: Any, b: Any) -> float:
        remedy = "pass it to a model, or call its fit(X, y) for the fitted metric"
        raise CentroidsimError(f"the metric {self.name!r} must first be fitted to a table", remedy)

    @property
    def needs_fitting(self) -> bool:
        return True

    def fit(self, X: Any, y: Any = None) -> Distance:
        """The metric for these rows, and for any classes or amounts that they have."""
        data = check_table(X, cells=self.cells)
        if y is None and data.y is None:
            return self.learn(data, None)
        return self.learn(*with_target(data, y, None, if_unsure=CLASSES))

    def learn(self, data: Dataset, target: Target | None) -> Distance:
        """The metric for a checked table. The rows' weights play no part."""
        module = import_module(f"{__package__}.metrics.{self._module}")
        return cast(
            Distance, module.learn(self.name, data, target and target._replace(weights=None))
        )


gower, standardized = Learner("gower", "scaled"), Learner("standardized", "scaled")
robust = Learner("robust", "scaled")
mahalanobis = Learner("mahalanobis", "whitened")
relevance = Learner("relevance", "relevance", needs_labels=True)
discriminant = Learner("discriminant", "relevance", needs_labels=True)
LEARNERS = [
    gower,
    standardized,
    robust,
    mahalanobis,
    relevance,
    discriminant,
    Learner("text", "text", cells=TEXTS),
]
ONE_HOT = ("euclidean on one-hot", "manhattan on one-hot")
"""These give the distances that one-hot columns would, without making the columns."""

_OURS = {
    m.name: m
    for m in (*BUILTIN.values(), *LEARNERS, *(Learner(n, "scaled", cells=ANY) for n in ONE_HOT))
}
_ALIASES = {"cityblock": "manhattan", "l1": "manhattan", "l2": "euclidean"}
_registered: dict[str, Metric] = {}


def metric_names() -> list[str]:
    """The names to offer a user."""
    return [*BUILTIN, "minkowski:3", *(learner.name for learner in LEARNERS), *_registered]


def register_metric(name: str, metric: Metric) -> None:
    """Give a metric a name that every `metric=` accepts, and that a saved model can carry."""
    if not isinstance(name, str) or not name or is_builtin_name(name):
        raise CentroidsimError(f"a metric needs a name that no built-in has; got {brief(name)}")
    as_distance(metric, name)
    _registered[name] = metric


def is_builtin_name(name: str) -> bool:
    """Whether a name belongs to one of our metrics."""
    return name in _OURS or name.partition(":")[0] == "minkowski"


def resolve(metric: str | Metric) -> Distance:
    """The Distance for whatever was passed as `metric=`."""
    if not isinstance(metric, str):
        names = [name for name, known in _registered.items() if known is metric]
        return as_distance(metric, names[0] if names else "")
    # A name that a user has registered comes before one that is only another word for ours.
    metric = metric if metric in _registered else _ALIASES.get(metric, metric)
    if metric in _OURS:
        return _OURS[metric]
    if metric in _registered:
        return as_distance(_registered[metric], metric)
    family, _, order = metric.partition(":")
    if family == "minkowski" and order.replace(".", "", 1).isdecimal():
        return minkowski(float(order))
    known = listing(metric_names(), most=30)
    raise CentroidsimError(f"unknown metric {brief(metric)}", f"choose from {known}")


class MetricNeeded(CentroidsimError):
    """The metric passed to `load`, or the lack of one, does not suit the saved model."""


def saved_metric(saved: str | None, given: str | Metric | None) -> str | Metric:
    """The metric for a model that was saved with this name, when the caller has `given` one."""
    if saved is not None and is_builtin_name(saved):
        if given is not None and resolve(given).name != saved:
            raise MetricNeeded(f"the model was fitted with {saved}", "leave out {metric}")
        return saved
    if given is not None:
        return given
    if saved is None or saved not in _registered:
        raise MetricNeeded(
            "the model uses your own metric" + (f", {brief(saved)}" if saved else ""),
            "pass it again with {metric}, or register it under that name",
        )
    return saved
