"""The plain data in which a model is saved."""

from typing import Any


class Record(dict[str, Any]):
    """Named parts of a model, as opposed to a dict among a user's values."""
