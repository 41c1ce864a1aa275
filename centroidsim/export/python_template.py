"""The Python module, before `template.render` cuts it down to what one model needs."""

from __future__ import annotations

PYTHON_TEMPLATE = """\
# This $type was exported from centroidsim. It runs on Python and on MicroPython.
# Call predict(row) with a list of $columns values, or a dict with the keys of FEATURES. None is a gap.
# On a 32-bit board it needs about $heap bytes of heap.

from array import array

assert array("H", b"\\1\\0")[0] == 1, "the tables are for a little-endian machine"
@if problem
if 1 + 1e-9 == 1:
    raise ValueError($problem)
@end
INF = float("inf")
FEATURES = $names
GAP_MARKERS = $markers
@if classes
CLASSES = $labels
@end
@if words
WORDS = $word_list
@end
$tables
# The table of centres or rows stays in blocks of bytes, which take the least heap.
CELLS = $blocks
@if learns
COUNTS = $counts
@end
# How far rounding may part two equal distances: a share of their size, and a fixed amount.
@if narrow
SHARE, TOLERANCE = 5e-7, $tolerance
@else
SHARE, TOLERANCE = (5e-7, $tolerance) if 1 + 1e-9 == 1 else ($desktop_share, $desktop_tolerance)
@end


@if words
def code_of(x):
    # A category's code. A word of three letters or more may be in another letter case.
    if x in WORDS:
        return WORDS.index(x) + $first_code
    for n, word in enumerate(WORDS) if type(x) is str and len(x) > 2 else ():
        if str(word).lower() == x.lower():
            return n + $first_code


@end
def to_point(row):
    # The point that is measured, or None if the row is all gaps.
    row = [row[name] for name in FEATURES] if isinstance(row, dict) else list(row)
    if len(row) != $columns:
        raise ValueError("expected $columns values, got %d" % len(row))
    row = [None if x in GAP_MARKERS else x for x in row]
    if row.count(None) == $columns:
        return None
    values = []
    line = sized = knot = table = key = 0
    for at in range($features):
        x, kind = row[COLUMN[at]], KIND[at]
        is_gap = x is None
        if kind < 2:
            x = 0.0 if is_gap else float(x)
            if x - x != 0:
                raise ValueError("expected a finite number, got %r" % x)
@if offset
        if kind == 0:  # a straight line
            value = (x - OFFSET[line]) / SCALE[line] + REST[line]
            line += 1
@end
@if knot
        if kind == 1:  # straight lines between knots, and level past the ends
            n, knot, sized = knot, knot + SIZE[sized], sized + 1
            while n + 1 < knot and x >= KNOT[n + 1]:
                n += 1
            value = HEIGHT[n]
            if n + 1 < knot and x > KNOT[n]:
                value += (x - KNOT[n]) / (KNOT[n + 1] - KNOT[n]) * (HEIGHT[n + 1] - value)
@end
@if other
        if kind >= 2:  # a value for each category
@if words
            if kind == 3:
                x = code_of(x)
@end
            value, slack = OTHER[table], 2e-7 if 1 + 1e-9 == 1 else 1e-13
            for n in range(key, key + SIZE[sized]) if isinstance(x, (int, float, bool)) else ():
                if abs(x - KEY[n]) <= slack * abs(x):
                    value = VALUE[n]
            table, key, sized = table + 1, key + SIZE[sized], sized + 1
            if value == INF and not is_gap:
                raise ValueError("unknown category: %r" % (row[COLUMN[at]],))
@end
        values.append(GAP[at] if is_gap else value)
@if jaccard
        if at < $width and min(abs(values[at]), abs(values[at] - 1)) > 1e-4:
            raise ValueError("jaccard needs values of 0 or 1")
@end
@if chord
    if not any(values[:$width]):
        raise ValueError("a row of zeros has no direction")
@end
@if axes
    return [weigh(WEIGHT, n * $mixed, values, $first_mixed - $axes, $mixed) for n in range($axes)] + values
@else
    return values
@end


@if weight or slope
def weigh(weights, first, values, start, count):
    total = 0.0
    for at in range(count):
        total += weights[first + at] * values[start + at]
    return total


@end
@if own_axes
def along(point, row):
    # A point's values along a class's own axes, whose weights form a triangle.
    first = row * $width * ($width + 1) // 2
    return [weigh(WEIGHT, first + n * (n + 1) // 2, point, 0, n + 1) for n in range($width)]


@end
def $formula(a, b):
@if gower
    total = shared = 0
    for at in range($used):
        x, y = a[at], b[at]
        if x == x and y == y:
            total += abs(x - y) if at < $numbers else int(x != y)
            shared += 1
    if shared:
        return total / shared
    return float(any(x != y and (x == x or y == y) for x, y in zip(a, b)))
@else
@if categories
    total = $mismatch * sum(a[at] == a[at] != b[at] for at in range($numbers, $width))
@else
    total = 0.0
@end
@if skips_gaps
    if not any(a[at] == a[at] for at in range($width)):
        return INF
    pairs = [(x, y) for x, y in zip(a, b[:$numbers]) if x == x]
@else
    pairs = zip(a, b[:$numbers])
@end
@end
@if euclidean
    for x, y in pairs:
        total += (x - y) * (x - y)
    return total**0.5
@end
@if manhattan
    for x, y in pairs:
        total += abs(x - y)
    return total
@end
@if chebyshev
    return max(abs(x - y) for x, y in pairs)
@end
@if minkowski
    # The sum is in units of the largest difference, so that no power can overflow.
    sizes = [abs(x - y) for x, y in pairs]
    largest = max(sizes)
    return largest and largest * sum((size / largest) ** $power for size in sizes) ** (1 / $power)
@end
@if jaccard
    ones = [int(x > 0.5) + int(y > 0.5) for x, y in pairs]
    return ones.count(1) / (len(ones) - ones.count(0) or 1)
@end
@if chord
    # How far apart they are once both have length 1. Unlike 1 - cosine, this keeps its digits.
    pairs, along, together = list(pairs), 0.0, 0.0
    xx, yy = sum(x * x for x, _ in pairs) ** 0.5, sum(y * y for _, y in pairs) ** 0.5
    if not (0 < xx < INF and yy):
        return INF
    for x, y in pairs:
        less, more = x / xx - y / yy, x / xx + y / yy
        total, along, together = total + less * less, along + less * more, together + more * more
    # The chord is at right angles to x + y, so any part of it along x + y is rounding.
    total -= along * along / together if together > 1 else 0.0
    return total**0.5 if total > 1e-19 else 0.0
@end


def measure(point):
    # How far the point is from each row of the table, in turn.
    row = 0
    for block in CELLS:
        cells = array("$cell_code", block) if type(block) is bytes else block
        for at in range(0, len(cells), $width):
@if own_axes
            yield $formula(along(point, row), cells[at : at + $width]), row
@else
            yield $formula(point, cells[at : at + $width]), row
@end
            row += 1


def to_distance(measured):
@if cosine
    measured = measured * measured / 2
@end
@if angle
    # As Archimedes did, halve the arc until its chord is as long as it is.
    for _ in range(27 if measured < INF else 0):
        measured /= (2 + max(0.0, 4 - measured * measured) ** 0.5) ** 0.5
    measured *= 2.0**27
@end
@if unit
    measured *= $unit
@end
    return measured


@if centers
def nearest(point, only=None):
    # The nearest centre, of the class `only` if that is given, and what was measured.
    best, least = (None, INF), INF
    for measured, row in measure(point):
@if handicap
        score = measured * measured + HANDICAP[row]
@else
        score = measured
@end
        if score < least and only in (None, TARGET[row]):
            best, least = (row, measured), score
    return best


def predict_with_distance(row):
    point = to_point(row)
    best, measured = nearest(point) if point else (None, INF)
    distance = to_distance(measured)
@if has_limit
    if distance > $limit * (1 + 20 * SHARE):
        best = None
@end
    return None if best is None else CLASSES[TARGET[best]], distance
@if learns


def learn(row, label):
    # Add a row to the nearest average of the class with this label.
    if label not in CLASSES:
        raise ValueError("unknown class: %r" % (label,))
    point = to_point(row)
    best = point and nearest(point, CLASSES.index(label))[0]
    if best is None:
        return
    block, first = best // $block_rows, best % $block_rows * $width
    if type(CELLS[block]) is bytes:
        CELLS[block] = array("$float_code", list(array("$cell_code", CELLS[block])))
    cells = CELLS[block]
    COUNTS[best] += 1
@if own_axes
    point = along(point, best)
@end
    for at in range($width):
        if point[at] == point[at]:
            cells[first + at] += (point[at] - cells[first + at]) / COUNTS[best]
@end
@else
def tied(measured):
    # The largest measure that differs from this one only by rounding.
    return measured * (1 + SHARE) + TOLERANCE


def nearest(point):
    # The $k least measures and one more, in order.
    hits = []
    for hit in measure(point):
        if len(hits) <= $k or hit < hits[-1]:
            at = len(hits)
            while at and hit < hits[at - 1]:
                at -= 1
            hits.insert(at, hit)
            del hits[$k + 1 :]
    return hits


def predict_with_distance(row):
    point = to_point(row)
    if not point:
        return None, INF
    hits = nearest(point)
@if monitors
    # A row is never its own neighbour.
    hits = hits[1:] if hits[0][0] <= TOLERANCE else hits[:$k]
    distance = sum(to_distance(measured) for measured, _ in hits if measured > TOLERANCE) / $k
    distance += sum(point[$first_extra:]) * (2 * $limit + 1)
    return 1 if distance <= $limit * (1 + 20 * SHARE) else -1, distance
@else
    first, last = hits[0][0], hits[$k - 1][0]
    if last == INF:
        return None, INF
    # Every row that ties with the last one votes too, and finding them takes a second look.
    has_tie = len(hits) > $k and hits[$k][0] <= tied(last)
@if votes
    votes, closest = [0.0] * $classes, [INF] * $classes
@else
    total = votes = 0.0
@end
    for measured, at in measure(point) if has_tie else hits:
        if measured > tied(last):
            continue
        vote = 1.0
@if linear_weights
        if last > tied(first):
            vote = 1.02 - to_distance(measured) / to_distance(last)
@end
@if distance_weights
        if measured > tied(first):
            vote = to_distance(first) / to_distance(measured) if first > TOLERANCE else 0.0
@end
@if votes
        number = TARGET[at]
@if class_weight
        vote *= CLASS_WEIGHT[number]
@end
        votes[number] += vote
        closest[number] = min(closest[number], measured)
    # Of classes with equal votes the nearer wins, and then the first.
    best = 0
    for at in range($classes):
        lead, slack = votes[at] - votes[best], 20 * SHARE * votes[best]
        if lead > slack or (lead >= -slack and tied(closest[at]) < closest[best]):
            best = at
    return CLASSES[best], to_distance(closest[best])
@else
        total, votes = total + vote * AMOUNT[at], votes + vote
@if slope
    total += votes * weigh(SLOPE, 0, point, $first_extra, len(SLOPE))
@end
    total /= votes
@if largest_log
    total = 2.718281828459045 ** min(total, $largest_log)
@end
@if never_negative
    total = max(total, 0.0)
@end
    return total, to_distance(first)
@end
@end
@end


def predict(row):
    return predict_with_distance(row)[0]
"""
