"""What should worry someone who reads a score."""

from collections import Counter
from math import sqrt
from typing import Any

from ..core.card import Card
from ..data.labels import in_order
from ..data.target import R_SQUARED
from ..errors import DataWarning, brief, listing
from ..reading.options import FEW
from ..selection.scores import recalls

_USEFUL_AUC = 0.6


def remarks_on(
    card: Card, truth: list[Any], predictions: list[Any], leaks: list[str | int], auc: float | None
) -> list[DataWarning]:
    """The warnings for a model with this card, whose held-out rows went like this."""
    found = [
        DataWarning(
            f"Column {brief(key)} alone gives the label away. If new rows will not have it, "
            "leave it out."
        )
        for key in leaks
    ]
    score, baseline, tally = card.score or 0.0, card.baseline or 0.0, Counter(truth)
    is_amounts, rarest = card.measure == R_SQUARED, min(tally, key=tally.__getitem__)
    error = 0.02 if is_amounts else 1.5 * sqrt(baseline * (1 - baseline) / len(truth))
    ranks = auc is not None and auc > max(_USEFUL_AUC, 0.5 + 0.8 / sqrt(tally[rarest]))
    is_missed = (
        ranks and 4 * tally[rarest] < len(truth) and recalls(truth, predictions)[rarest] < 0.3
    )
    if ranks and (is_missed or score - baseline <= error):
        found.append(
            DataWarning(
                f"The class {brief(rarest)} is seldom the likeliest, but the columns do "
                f"rank rows by its chance (AUC {auc:.2f})",
                'get that chance from predict with {chance_of}, or fit with {scoring="balanced"}.',
            )
        )
    elif score - baseline <= error:
        found.append(
            DataWarning(
                "Nothing clearly beats the baseline: these columns say little about the label."
            )
        )
    # Among very many classes, one that was tested only once is missed by chance.
    common = {label for label in tally if tally[label] > 1 or len(tally) <= FEW}
    if not is_amounts and (missed := in_order(common - set(predictions))):
        found.append(DataWarning(f"The model never predicted the class {listing(missed)}."))
    return found
