"""The Python module, before `template.render` cuts it down to what one model needs."""

PYTHON_TEMPLATE = """\
# This $type was exported from centroidsim. It runs on Python and on MicroPython.
@if window
# Call push(sample) with each list of $channels numbers. It gives None until it has $window, and then the answer.
@else
# Call predict(row) with a list of $columns values, or a dict with the keys of FEATURES. None is a gap.
@end
# On a 32-bit board it needs about $heap bytes of heap.

from array import array

assert array("H", b"\\1\\0")[0] == 1, "the tables are for a little-endian machine"
@if problem
if 1 + $too_small == 1:
    raise ValueError($problem)
@end
INF = float("inf")
FEATURES = $names
GAP_MARKERS = $markers
@if classes
CLASSES = $labels
@end
@if spare
CLASSES, TAUGHT = list(CLASSES), []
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
if 1 + 1.5e-7 == 1:  # CircuitPython and the ESP8266 have 30-bit floats
    SHARE, TOLERANCE = 8 * SHARE, 8 * TOLERANCE


@if words
def code_of(x):
    # A category's code. A word of three letters or more may be in another letter case.
    if x in WORDS:
        return WORDS.index(x) + $first_code
    for n, word in enumerate(WORDS) if type(x) is str and len(x) > 2 else ():
        if str(word).lower() == x.lower():
            return n + $first_code


@end
def checked(row, count):
    row = [row[name] for name in FEATURES] if isinstance(row, dict) else list(row)
    if len(row) != count:
        raise ValueError("expected %d values, got %d" % (count, len(row)))
    return [None if x in GAP_MARKERS else x for x in row]


@if boxes
def holds(lows, highs, first, row):
    # Whether a box holds a row. A gap is inside any box.
    for at in range($watched):
        x = row[WATCHED[at]]
        if x is not None and not lows[first + at] <= float(x) <= highs[first + at]:
            return False
    return True


def is_usual(row):
    return any(holds(LOW, HIGH, box * $watched, row) for box in range($boxes))


@end
def to_point(row):
    # The point that is measured, or None if the row is all gaps.
    row = checked(row, $columns)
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
            value, slack = OTHER[table], 0.4 * SHARE if 1 + 1e-9 == 1 else 1e-13
            for n in range(key, key + SIZE[sized]) if isinstance(x, (int, float, bool)) else ():
                if x == KEY[n] or (KEY[n] % 1 and abs(x - KEY[n]) <= slack * abs(x)):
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
    first = (row if row < $rows else 0) * $width * ($width + 1) // 2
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
def score_of(measured, row):
@if handicap
    return measured * measured + HANDICAP[row]
@else
    return measured
@end


def own_point(point, row):
@if own_axes
    return along(point, row)
@else
    return point
@end


def nearest(point, only=None):
    # The nearest centre, of the class `only` if that is given, and what was measured.
    best, least = (None, INF), INF
    for measured, row in measure(point):
        score = score_of(measured, row)
        if score < least and only in (None, TARGET[row]):
            best, least = (row, measured), score
    return best


def predict_with_distance(row):
    point = to_point(row)
    best, measured = nearest(point) if point else (None, INF)
    number = None if best is None else TARGET[best]
@if spare
    score = INF if best is None else score_of(measured, best)
@if spare_boxes
    # The distance was not fitted to tell a new class, so where the boxes can tell, they do.
    row = checked(row, $columns)
    usual, taught = is_usual(row), [holds(low, high, 0, row) for _, _, low, high in TAUGHT]
    score = INF if any(taught) and not usual else score
@end
    for at, (_, center, _, _) in enumerate(TAUGHT if point else ()):
@if spare_boxes
        if (usual or any(taught)) and not taught[at]:
            continue
@end
        found = $formula(own_point(point, $rows), center)
        if score_of(found, 0) < score:
            number, measured, score = $classes + at, found, score_of(found, 0)
@end
    distance = to_distance(measured)
@if has_limit
    if distance > $limit * (1 + 20 * SHARE):
        number = None
@end
    return None if number is None else CLASSES[number], distance
@if learns


def learn(row, label):
    # Add a row to the nearest average of the class with this label.
    point = to_point(row)
@if spare
    if point and label not in CLASSES[:$classes]:
        return teach(checked(row, $columns), own_point(point, $rows), label)
@end
    if label not in CLASSES:
        raise ValueError("unknown class: %r; export with --spare to add one" % (label,))
    best = point and nearest(point, CLASSES.index(label))[0]
    if best is None:
        return
    block, first = best // $block_rows, best % $block_rows * $width
    if type(CELLS[block]) is bytes:
        CELLS[block] = array("$float_code", list(array("$cell_code", CELLS[block])))
    cells = CELLS[block]
    COUNTS[best] += 1
    move(cells, first, own_point(point, best), COUNTS[best])


def move(cells, first, point, count):
    for at in range($width):
        if point[at] == point[at]:
            cells[first + at] += (point[at] - cells[first + at]) / count
@if spare


def teach(row, point, label):
    # A new class has its count of rows, its centre, and the box that holds its rows.
    if label not in CLASSES:
        if len(TAUGHT) == $spare:
            raise ValueError("there is no room for another class: %r" % (label,))
        CLASSES.append(label)
        TAUGHT.append([0, [0.0] * $width, [INF] * $watched, [-INF] * $watched])
    new = TAUGHT[CLASSES.index(label) - $classes]
    new[0] += 1
    move(new[1], 0, point, new[0])
@if spare_boxes
    for at in range($watched):
        if row[WATCHED[at]] is not None:
            x = float(row[WATCHED[at]])
            new[2][at], new[3][at] = min(new[2][at], x - PAD[at]), max(new[3][at], x + PAD[at])
@end
@end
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
@if is_log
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


def is_unusual(row):
    # Whether a row is unlike the training rows, so that its answer may be none of the classes.
@if boxes
    row = checked(row, $columns)
@if spare
    return not (is_usual(row) or any(holds(low, high, 0, row) for _, _, low, high in TAUGHT))
@else
    return not is_usual(row)
@end
@else
@if monitors
    return predict(row) != 1
@else
    return False
@end
@end
@if window


WINDOW, SAMPLE_MARKERS = $window, $sample_markers
fabs, fmin, fmax = abs, min, max
# After an answer, `row` holds the window's features, for learn. Before, it holds their sums.
row, unusual, count, has_gap = [], False, 0, False
firsts, past = [], [0.0] * ($channels * $history)
PAIRS = [(a, b) for a in range($channels) for b in range(a + 1, min($channels, a + 1 + $farthest_pair))]
STARTS = [part * WINDOW // $stretches for part in range($stretches + 1)]
ENDS = [max(STARTS[part + 1], STARTS[part] + 1) for part in range($stretches)]


def sqrt(x):
    return x**0.5


def ratio(a, b):
    return a / b if b > 0 else 0.0


def add(sums, now, t):
    for channel, x in enumerate(now):
        own = channel * $per_channel

        def back(lag):
            return x if t < lag else past[channel * $history + (t - lag) % $history]

        $steps
        past[channel * $history + t % $history] = x
        for part in range($stretches):
            if STARTS[part] <= t < ENDS[part]:
                sums[own + $statistics + part] += x
    for pair, (a, b) in enumerate(PAIRS, $channels * $per_channel):
        sums[pair] += now[a] * now[b]


def finish(sums):
    n, means, vars = WINDOW, [], []
    for channel, first in enumerate(firsts):
        own = channel * $per_channel
        $finishes
        means.append(mean)
        vars.append(var)
        for part in range($stretches):
            sums[own + $statistics + part] = first + sums[own + $statistics + part] / (ENDS[part] - STARTS[part])
    for pair, (a, b) in enumerate(PAIRS, $channels * $per_channel):
        $correlation


def push(sample):
    # Take one sample. A window with a gap in it gets no answer.
    global row, unusual, count, has_gap, firsts
    sample = [INF if x is None or x in SAMPLE_MARKERS else float(x) for x in checked(sample, $channels)]
    if not count:
        row, has_gap, firsts = [0.0] * $columns, False, sample
    has_gap = has_gap or any(x - x != 0 for x in sample)
    if not has_gap:
        add(row, [x - first for x, first in zip(sample, firsts)], count)
    count = (count + 1) % WINDOW
    if count:
        return None
    if has_gap:
        row, unusual = [None] * $columns, True
        return None
    finish(row)
    unusual = is_unusual(row)
    return predict(row)
@end
"""
