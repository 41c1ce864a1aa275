"""Lines that start with #."""

from collections.abc import Sequence
from typing import NamedTuple

from ...data.cells import is_gap_marker
from ...data.columns import pick
from ...data.notation import is_failed_number, is_number
from ..records import SPACES, Broken, PlainRows, Records


class Comments(NamedTuple):
    """A line that starts with # is a comment, unless it is a row of the table that starts so.

    Such a row has the table's `width`. Its first cell is a spreadsheet's error such as #N/A or, if
    the first column `holds_text`, a word such as #ff0000.
    """

    width: int
    holds_text: bool

    @classmethod
    def of(cls, rows: Sequence[list[str]], width: int) -> Comments:
        """The rule for a table that starts with these rows."""
        firsts = [row[0] for row in rows if len(row) == width and not starts_with_hash(row)]
        later = [cell for cell in firsts[len(firsts) // 2 :][:20] if not is_gap_marker(cell)]
        return cls(width, not firsts or 2 * sum(map(is_number, later)) < len(later))

    def includes(self, row: list[str]) -> bool:
        """Whether a row is a comment."""
        if not starts_with_hash(row):
            return False
        if len(row) != self.width:
            return True
        first = row[0].strip()
        is_word = self.holds_text and first[1:2] not in ("", " ", "#")
        return not (is_word or is_failed_number(first) or is_gap_marker(first))

    def removed_from(self, batch: Records) -> Records:
        """The rows that are not comments."""
        rows, lines = batch
        firsts = (
            rows.column(0)
            if isinstance(rows, PlainRows)
            else [row[0] if type(row) is list and row else "#" for row in rows]
        )
        if "#" not in "".join(firsts):
            return batch
        kept = [at for at, row in enumerate(rows) if not self.includes(row)]
        return batch if len(kept) == len(rows) else Records(pick(rows, kept), pick(lines, kept))


def starts_with_hash(row: list[str]) -> bool:
    """Whether a row's line starts with #."""
    return (row.text if isinstance(row, Broken) else row[0].lstrip() if row else "")[:1] == "#"


def uncommented(row: list[str], delimiter: str) -> list[str]:
    """A comment's cells without the #. In a header, a cell of # alone is a column's name."""
    first = row[0].strip().lstrip("#").strip() if row else ""
    return [first or "#", *row[1:]] if first or delimiter != SPACES else row[1:]
