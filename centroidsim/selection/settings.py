"""What the user has settled about a model, in one place for every job."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..errors import CentroidsimError, check_choice

CENTROID, KNN = "centroid", "knn"


class Settings(NamedTuple):
    """The keyword arguments that choose a model. None leaves a thing open."""

    model: str | None = None
    metric: Any = None
    scale: str | None = None
    n_neighbors: int | None = None
    weights: str | None = None
    max_distance: float | None = None
    scoring: str | None = None
    max_bytes: int | None = None
    random_state: int | None = 0
    ordered: bool = False
    text: Any = ()

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Settings:
        """The settings among a function's arguments."""
        return cls(**{name: arguments[name] for name in cls._fields if name in arguments})

    @property
    def learns(self) -> bool:
        """Whether the distance is left to be learned."""
        return self.metric is None and self.scale is None and self.max_distance is None

    @property
    def wants_knn(self) -> bool:
        """Whether only neighbours will do."""
        return self.model == KNN or bool(self.n_neighbors)

    @property
    def is_balanced(self) -> bool:
        """Whether each class counts the same, however rare it is."""
        return self.scoring == "balanced"

    def check(self, is_amounts: bool) -> None:
        """Refuse settings that do not go together, or that do not suit the labels."""
        check_choice("model", self.model, (None, CENTROID, KNN))
        check_choice("scoring", self.scoring, (None, "accuracy", "balanced"))
        check_choice("ordered", self.ordered, (False, True))
        is_centroid = self.model == CENTROID or not (self.model or self.learns or is_amounts)
        if is_amounts and self.scoring:
            raise CentroidsimError("amounts are scored by R squared", "leave out {scoring}")
        if is_centroid and is_amounts:
            raise CentroidsimError(
                "a nearest centroid cannot predict labels that are amounts",
                'say {model="knn"}, or {task="classes"} if they are classes after all',
            )
        if is_centroid and (self.n_neighbors is not None or self.weights):
            raise CentroidsimError(
                "a nearest centroid has no k and no weights", 'say {model="knn"}'
            )
        if not is_centroid and self.max_distance is not None:
            raise CentroidsimError("kNN keeps no limit", "give {max_distance} when you predict")
