"""The plain data in which a model is saved."""

from __future__ import annotations

from typing import Any, Dict


class Record(Dict[str, Any]):
    """Named parts of a model, as opposed to a dict among a user's values."""
