"""`text`: one minus the cosine between the TF-IDF terms of two rows' text."""

from collections import Counter
from itertools import chain
from math import sqrt

from ...averages import present
from ...data.cells import holds_text
from ...data.dataset import Dataset
from ...data.target import Target
from ...errors import CentroidsimError
from ..basic import Terms
from ..mapping import FittedMetric, RowMap
from ..terms import commonest_terms, rarity


def learn(name: str, data: Dataset, target: Target | None) -> FittedMetric:
    """The cells of all the columns of text count as one text, so a name may stand in either."""
    columns = (
        data.text_columns()
        if data.source
        else [
            at for at, cells in enumerate(zip(*data.X)) if holds_text(cells) or not present(cells)
        ]
    )
    if not columns:
        raise CentroidsimError("the metric 'text' needs a column of text", "name one with {text}")
    counts = Counter(chain.from_iterable(Terms(columns, [], [], 0.0).terms_of(data.X)))
    # A term that is not listed counts as one that was seen once.
    terms = commonest_terms({term: count for term, count in counts.items() if count > 1})
    weights = [round(sqrt(rarity(counts[term], len(data))), 3) for term in terms]
    feature = Terms(columns, terms, weights, round(sqrt(rarity(1, len(data))), 3))
    return FittedMetric(name, data.layout, RowMap([feature]), "sparse cosine")
