"""Following a new file whose dates may be written in another order than those of training."""

from typing import Any

from ..averages import present
from ..core.model import Model
from ..data.dates import is_date, orders_of, read_date
from ..features.parsers import Date


class DateOrders:
    """Keeps track of whether a file's dates have their day or their month first.

    They are taken to be as in training until a cell shows otherwise. Any other order is then
    written out as year, month and day, which every model reads.
    """

    def __init__(self, model: Model, given: str | None) -> None:
        parsers = model.expansion.parsers.values() if model.expansion else ()
        self._trained = {p.column: p.order for p in parsers if isinstance(p, Date)}
        self._orders = {at: given or order for at, order in self._trained.items()}
        self._is_settled = dict.fromkeys(self._trained, bool(given))

    def settled(self, features: list[list[Any]]) -> list[list[Any]]:
        """The features of a batch, with their dates as the model would read them."""
        features = list(features)
        for at, trained in self._trained.items():
            if not self._is_settled[at] and len(shown := orders_of(present(features[at]))) == 1:
                self._orders[at], self._is_settled[at] = shown[0], True
            if self._orders[at] != trained:
                features[at] = [self._in_full(cell, self._orders[at]) for cell in features[at]]
        return features

    @staticmethod
    def _in_full(cell: str | None, order: str | None) -> str | None:
        try:
            return cell and str(read_date(cell, order))
        except ValueError:
            return f"{cell} ({order})" if cell and is_date(cell) else cell
