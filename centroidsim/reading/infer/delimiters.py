"""Which character separates the cells."""

from collections import Counter

from ...data.notation import is_number
from ...data.quantities import quantity_in
from ..records import SPACES, is_blank, records

SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 50_000
# In a tie the earlier wins, because it is the less likely to stand inside a cell.
DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "pipes", ",": "commas", SPACES: "white space"}


def find_delimiter(lines: list[str]) -> str:
    """Excel's `sep=` line if there is one, else the delimiter that makes the best table."""
    lines = [line for line in lines if line.strip()]
    lines = ([line for line in lines if line[0] != "#"] or lines)[:SAMPLE_LINES]
    first = lines[0].strip('"\r\n') if lines else ""
    if first[:4].lower() == "sep=" and len(first.rstrip(first[4:5])) == 4 < len(first):
        return first[4] if first[4] not in '"\0' else ","
    while len(lines) > 8 and sum(map(len, lines)) > _SAMPLE_CHARACTERS:
        del lines[len(lines) // 2 :]
    text = "".join(lines)
    present = [mark for mark in DELIMITERS if mark in text or (mark == SPACES and "\t" in text)]
    if len(present) < 2 and present != [SPACES]:
        return present[0] if present else ","
    scores = {mark: _score(lines, mark) for mark in present}
    best = max(present, key=scores.__getitem__)
    one_column = best == SPACES and scores[best] < sum(len(line.split()) == 1 for line in lines)
    return "," if one_column or not scores[best] or (best == SPACES and _is_prose(lines)) else best


def _is_prose(lines: list[str]) -> bool:
    """Whether the spaces part words and not cells: few are numbers, and lines differ in length."""
    rows = [line.split() for line in lines]
    words = [word for row in rows for word in row[:20]]
    usual = Counter(map(len, rows)).most_common(1)[0][1]
    is_uneven = len(rows[0]) == 1 or 4 * usual < 3 * len(rows)
    return is_uneven and 5 * sum(map(is_number, words)) < len(words)


def _score(lines: list[str], delimiter: str) -> int:
    """Points for the rows of the best width."""
    points: Counter[int] = Counter()
    for found in records(["".join(lines)], delimiter):
        for row in found.rows:
            if len(row) > 1 and not is_blank(row):
                points[len(row)] += _points(row[:20], delimiter)
    return max(points.values(), default=0)


def _points(row: list[str], delimiter: str) -> int:
    """One for being a row, one for holding a number, and one if numbers hold most of its digits."""
    numbers: list[str] = []
    others: list[str] = []
    for cell in row:
        (numbers if is_number(cell) or quantity_in(cell) else others).append(cell)
    if delimiter == SPACES and any(mark in "".join(others) for mark in ",;|"):
        return 0
    if not numbers:
        return 1
    inside, outside = (sum(map(str.isdecimal, "".join(cells))) for cells in (numbers, others))
    return 3 if inside > outside or delimiter == "\t" else 2
