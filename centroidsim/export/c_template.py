"""The C header, before `template.render` cuts it down to what one model needs."""

C_TEMPLATE = r"""/* This $type was exported from centroidsim. It is C99, and also C++.
 *
@if window
 * Start with `model_window w = {0};`, which takes $window_bytes bytes of RAM. Pass model_push each sample
 * of MODEL_CHANNELS floats. It gives MODEL_WAITING until it has MODEL_WINDOW of them, and then the answer.
@else
 * Pass model_predict a row of MODEL_FEATURES floats, in the units of the training file. NAN is a
 * gap. For a column of categories, model_code gives the float to use. A row takes $row_bytes bytes of RAM.
@end
 *
 * The tables take $bytes bytes of flash. A prediction takes about $stack bytes of stack, and no heap.
@if boxes
 * Telling an unusual row takes $bound_bytes more bytes of flash, if the program does.
@end
@if learns
 * Define MODEL_LEARN wherever this file is included to get model_learn, which takes $ram bytes of RAM.
@end
 *
$column_list
 */
#ifndef MODEL_INCLUDED
#define MODEL_INCLUDED

#include <math.h>
#include <stdint.h>
#include <string.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "-ffast-math cannot tell NAN from a number. Add -fno-finite-math-only, or leave it out."
#endif

#define MODEL_FEATURES $columns
@if classes
#define MODEL_CLASSES $classes
@end

@if spare
#define MODEL_SPARE $spare
#ifndef MODEL_LEARN
#define MODEL_LEARN
#endif
@end

#ifdef __AVR__
@if too_large_for_avr
#error "This model is too large for an AVR board. Fit it again with --max-bytes."
@end
#include <avr/pgmspace.h>
#define MODEL_PROGMEM
#elif defined(ESP8266) || defined(ARDUINO_ARCH_ESP8266)
#include <pgmspace.h>
#define MODEL_PROGMEM
#endif

#ifdef MODEL_PROGMEM
#define MODEL_FLASH PROGMEM
#define MODEL_READ(size, cell) pgm_read_##size(&(cell))
#else
#define MODEL_FLASH
#define MODEL_READ(size, cell) (cell)
#endif

$tables
@if learns
#ifdef MODEL_LEARN
/* The linker keeps one copy of these, so all the files of a program learn together. */
#ifdef _MSC_VER
#define MODEL_SHARED __declspec(selectany)
#else
#define MODEL_SHARED __attribute__((weak))
#endif
MODEL_SHARED float model_counts[$all_rows] = $counts;
MODEL_SHARED float model_learned[$all_rows * $width] = $cells;
@if spare_boxes
MODEL_SHARED float model_new_ends[$spare * $watched][2] = {{0, 0}};
@end
#define MODEL_CELL(at) model_learned[at]
#else
#define MODEL_CELL(at) model_cell(at)
#endif
@else
#define MODEL_CELL(at) model_cell(at)
@end

static inline int model_is_gap(float x) {
    return isnan(x)$gap_tests;
}

@if boxes
/* Whether one of the boxes that cover the training rows holds this row. */
static inline int model_is_usual(const float *row) {
    for (int box = 0; box < $boxes; box++) {
        int at = 0;
        for (; at < $watched; at++) {
            float x = row[model_watched(at)];
            if (!model_is_gap(x) && (x < model_low(box * $watched + at) || x > model_high(box * $watched + at))) break;
        }
        if (at == $watched) return 1;
    }
    return 0;
}

@end
@if spare_boxes
/* The same for the box of the rows that a spare class was taught. */
static inline int model_is_taught(const float *row, int spare) {
    for (int at = 0; at < $watched; at++) {
        float x = row[model_watched(at)], *ends = model_new_ends[spare * $watched + at];
        if (!model_is_gap(x) && (x < ends[0] || x > ends[1])) return 0;
    }
    return model_counts[$rows + spare] > 0;
}

@end
@if knot
/* The height of x on the straight lines between some knots. Past the ends it is level. */
static inline float model_curve(float x, int first, int last) {
    while (first < last && x >= model_knot(first + 1)) first++;
    float knot = model_knot(first), height = model_height(first);
    if (first == last || x <= knot) return height;
    return height + (x - knot) / (model_knot(first + 1) - knot) * (model_height(first + 1) - height);
}

@end
/* Turns a row into the point that is measured. Gives 0 if the row is all gaps, or is bad. */
static inline int model_point(const float *row, float *point) {
    int has_value = 0;
@if offset
    int line = 0;
@end
@if size
    int sized = 0;
@end
@if knot
    int knot = 0;
@end
@if other
    int table = 0, key = 0;
@end
    for (int at = 0; at < MODEL_FEATURES; at++) has_value |= !model_is_gap(row[at]);
    for (int at = 0; at < $features; at++) {
        float x = row[model_column(at)], value = 0;
@if offset
        if (model_kind(at) == 0) { /* a straight line */
            value = (x - model_offset(line)) / model_scale(line) + model_rest(line);
            line++;
        }
@end
@if knot
        if (model_kind(at) == 1) { /* a curve */
            int first = knot;
            knot += model_size(sized++);
            value = model_curve(x, first, knot - 1);
        }
@end
@if other
        if (model_kind(at) >= 2) { /* a value for each category */
            value = model_other(table++);
            for (int end = key + model_size(sized++); key < end; key++)
                if (x == model_key(key)) value = model_value(key);
        }
@end
        if (model_is_gap(x)) value = model_gap(at);
        else if (x - x != 0 || value - value != 0) return 0;
@if jaccard
        if (at < $width && fabsf(value) > 1e-4f && fabsf(value - 1) > 1e-4f) return 0;
@end
        point[$axes + at] = value;
    }
@if axes
    for (int axis = 0, weight = 0; axis < $axes; axis++) {
        float total = 0;
        for (int at = 0; at < $mixed; at++) total += model_weight(weight++) * point[$first_mixed + at];
        point[axis] = total;
    }
@end
    return has_value;
}

@if own_axes
/* A point's value along one of a class's own axes, whose weights form a triangle. */
static inline float model_along(const float *point, int row, int axis) {
    int weight = (row < $rows ? row : 0) * ($width * ($width + 1) / 2) + axis * (axis + 1) / 2;
    float total = 0;
    for (int at = 0; at <= axis; at++) total += model_weight(weight + at) * point[at];
    return total;
}
#define MODEL_X(at) model_along(point, row, at)
@else
#define MODEL_X(at) point[at]
@end

@if chord
/* How far apart a point and a row are once both have length 1. Unlike 1 - cosine, this keeps its
 * digits when the angle is small. */
static inline float model_measure(const float *point, int row, float bound) {
    float xx = 0, yy = 0, apart = 0, along = 0, together = 0;
    (void)bound;
    for (int at = 0; at < $width; at++) {
        float x = MODEL_X(at), y = MODEL_CELL(row * $width + at);
        if (!isnan(x)) xx += x * x, yy += y * y;
    }
    if (!(xx > 0 && xx < INFINITY && yy > 0)) return INFINITY;
    xx = 1 / sqrtf(xx), yy = 1 / sqrtf(yy);
    for (int at = 0; at < $width; at++) {
        float x = MODEL_X(at) * xx, y = MODEL_CELL(row * $width + at) * yy;
        if (isnan(x)) continue;
        apart += (x - y) * (x - y), along += (x - y) * (x + y), together += (x + y) * (x + y);
    }
    /* The chord is at right angles to x + y, so any part of it along x + y is rounding. */
    if (together > 1) apart -= along * along / together;
    return apart > 1e-19f ? sqrtf(apart) : 0;
}
@else
/* How far a point is from a row of the table. It may stop early once that is past the bound. */
static inline float model_measure(const float *point, int row, float bound) {
    float total = 0;
@if skips_gaps or gower or jaccard
    int shared = 0;
@end
@if gower or jaccard
    int differing = 0;
@end
@if jaccard
    int either = 0;
@end
@if minkowski
    float largest = 0;
@end
    (void)bound;
    for (int at = 0; at < $width; at++) {
        float x = MODEL_X(at), y = MODEL_CELL(row * $width + at);
@if gower
        differing += x != y && !(isnan(x) && isnan(y));
        if (isnan(x) || isnan(y) || at >= $used) continue;
        shared++;
        total += at < $numbers ? fabsf(x - y) : (float)(x != y);
@else
@if skips_gaps or jaccard
        if (isnan(x)) continue;
        shared++;
@end
@end
@if euclidean or manhattan
@if categories
        if (at >= $numbers) total += x != y ? $mismatch : 0;
        else
@end
@if euclidean
        total += (x - y) * (x - y);
@else
        total += fabsf(x - y);
@end
        if (total > bound) break;
@end
@if chebyshev
        if (fabsf(x - y) > total) total = fabsf(x - y);
@end
@if minkowski
        /* The sum is kept in units of the largest difference, so that no power can overflow. */
        float size = fabsf(x - y);
        if (size > largest) total = total * powf(largest / size, $power) + 1, largest = size;
        else if (size > 0) total += powf(size / largest, $power);
@end
@if jaccard
        either += x > 0.5f || y > 0.5f;
        differing += (x > 0.5f) != (y > 0.5f);
@end
    }
@if gower
    total = shared ? total / shared : (float)(differing > 0);
@else
@if skips_gaps or jaccard
    if (!shared) return INFINITY;
@end
@end
@if jaccard
    if (either) total = (float)differing / either;
@end
@if minkowski
    total = largest * powf(total, 1 / $power);
@end
    return total;
}
@end

/* The distance for what model_measure gave. */
static inline float model_distance(float measured) {
@if euclidean
@if centers
    measured = sqrtf(measured);
@end
@end
@if cosine
    measured = measured * measured / 2;
@end
@if angle
    /* As Archimedes did, halve the arc until its chord is as long as it is. */
    if (measured > 2 && measured < INFINITY) measured = 2;
    for (int n = 0; n < 13 && measured <= 2; n++)
        measured /= sqrtf(2 + sqrtf((2 - measured) * (2 + measured)));
    measured *= 8192;
@end
@if unit
    measured *= $unit;
@end
    return measured;
}

@if centers
static inline int model_class_of(int row) {
    return row < $rows ? model_target(row) : $classes + row - $rows;
}

/* The nearest centre, of the class `only` unless that is -1. Gives -1 if none can be measured. */
static inline int model_nearest(const float *values, const float *point, int only, float *distance) {
    int best = -1;
    float least = INFINITY, measured = INFINITY;
    (void)values;
@if spare_boxes
    /* The distance was not fitted to tell a new class, so where the boxes can tell, they do. */
    int is_usual = model_is_usual(values), is_taught = 0;
    for (int spare = 0; spare < $spare; spare++) is_taught |= model_is_taught(values, spare);
@end
    for (int row = 0; row < $all_rows; row++) {
        if (only >= 0 && model_class_of(row) != only) continue;
@if spare
        if (only < 0 && !model_counts[row]) continue;
@end
@if spare_boxes
        if (only < 0 && (is_usual || is_taught) && !(row < $rows ? is_usual : model_is_taught(values, row - $rows))) continue;
@end
        float found = model_measure(point, row, least), score = found;
@if handicap
        score += model_handicap(row < $rows ? row : 0);
@end
        if (score < least) best = row, least = score, measured = found;
    }
    *distance = model_distance(measured);
    return best;
}

/* The class's number, or -1 for no answer. It also gives the distance to the nearest centre. */
static inline int model_decide(const float *row, float *point, float *distance) {
    *distance = INFINITY;
    int best = model_point(row, point) ? model_nearest(row, point, -1, distance) : -1;
@if has_limit
    if (*distance > $limit * (1 + 1e-5f)) return -1;
@end
    return best < 0 ? -1 : model_class_of(best);
}
@if learns

#ifdef MODEL_LEARN
/* Adds a row to the nearest average of the class with this number. Gives 0 if it cannot. */
static inline int model_learn(const float *values, int number) {
    float point[$values], distance;
    if (number < 0 || number >= $classes + $spare || !model_point(values, point)) return 0;
    int row = number < $classes ? model_nearest(values, point, number, &distance) : $rows + number - $classes;
    if (row < 0) return 0;
@if spare_boxes
    for (int at = 0; at < $watched && row >= $rows; at++) {
        float x = values[model_watched(at)], *ends = model_new_ends[(row - $rows) * $watched + at];
        if (!model_counts[row]) ends[0] = INFINITY, ends[1] = -INFINITY;
        if (!model_is_gap(x)) ends[0] = fminf(ends[0], x - model_pad(at)), ends[1] = fmaxf(ends[1], x + model_pad(at));
    }
@end
    model_counts[row] += 1;
    for (int at = 0; at < $width; at++) {
        float x = MODEL_X(at), *cell = &model_learned[row * $width + at];
        if (!isnan(x)) *cell += (x - *cell) / model_counts[row];
    }
    return 1;
}
#endif
@end
@else
/* The largest measure that differs from this one only by rounding. */
static inline float model_tied(float measured) {
    return measured * (1 + 5e-7f) + $tolerance;
}

static inline float model_apart(const float *point, int row, float bound) {
@if euclidean
    return sqrtf(model_measure(point, row, bound * bound));
@else
    return model_measure(point, row, bound);
@end
}

/* The nearest rows in order, with one more than the $k that count. */
static inline void model_nearest(const float *point, float *least, int *rows) {
    for (int at = 0; at <= $k; at++) least[at] = INFINITY, rows[at] = 0;
    for (int row = 0; row < $rows; row++) {
        float found = model_apart(point, row, 1.001f * least[$k]);
        int at = $k;
        if (!(found < least[at])) continue;
        for (; at > 0 && found < least[at - 1]; at--) least[at] = least[at - 1], rows[at] = rows[at - 1];
        least[at] = found, rows[at] = row;
    }
}

@if monitors
/* 1 for an ordinary row, and -1 for any other. It also gives the mean distance to the nearest rows. */
static inline int model_decide(const float *row, float *point, float *distance) {
    float least[$k + 1];
    int rows[$k + 1];
    *distance = INFINITY;
    if (!model_point(row, point)) return -1;
    model_nearest(point, least, rows);
    int first = least[0] <= model_tied(0); /* A row is never its own neighbour. */
    *distance = 0;
    for (int at = first; at < first + $k; at++)
        if (least[at] > model_tied(0)) *distance += model_distance(least[at]) / $k;
@if alarms
    for (int at = $first_extra; at < $values; at++) *distance += point[at] * (2 * $limit + 1);
@end
    return *distance <= $limit * (1 + 1e-5f) ? 1 : -1;
}
@else
static inline float model_vote(float found, float nearest, float farthest) {
    (void)found, (void)nearest, (void)farthest;
@if linear_weights
    if (farthest > model_tied(nearest)) return 1.02f - model_distance(found) / model_distance(farthest);
@end
@if distance_weights
    if (found > model_tied(nearest))
        return nearest > model_tied(0) ? model_distance(nearest) / model_distance(found) : 0;
@end
    return 1;
}

@if votes
/* The class's number, or -1 for no answer. It also gives the distance to that class's nearest row. */
static inline int model_decide(const float *row, float *point, float *distance) {
    float votes[$classes], closest[$classes];
    for (int at = 0; at < $classes; at++) votes[at] = 0, closest[at] = INFINITY;
@else
/* The amount, or NAN for no answer. It also gives the distance to the nearest row. */
static inline float model_decide(const float *row, float *point, float *distance) {
    float total = 0, votes = 0;
@end
    float least[$k + 1];
    int rows[$k + 1];
    *distance = INFINITY;
    if (!model_point(row, point)) return $no_answer;
    model_nearest(point, least, rows);
    float limit = model_tied(least[$k - 1]);
    if (!(limit < INFINITY)) return $no_answer;
    /* Every row that ties with the last one votes too, and finding them takes a second look. */
    int has_tie = least[$k] <= limit;
    for (int n = 0; n < (has_tie ? $rows : $k); n++) {
        int at = has_tie ? n : rows[n];
        float found = has_tie ? model_apart(point, at, 1.001f * limit) : least[n];
        if (found > limit) continue;
        float vote = model_vote(found, least[0], least[$k - 1]);
@if votes
        int number = model_target(at);
@if class_weight
        vote *= model_class_weight(number);
@end
        votes[number] += vote;
        if (found < closest[number]) closest[number] = found;
@else
        total += vote * model_amount(at), votes += vote;
@end
    }
@if votes
    /* Of classes with equal votes the nearer wins, and then the first. */
    int best = 0;
    for (int at = 1; at < $classes; at++)
        if (votes[at] > votes[best] * (1 + 1e-5f) ||
            (votes[at] >= votes[best] * (1 - 1e-5f) && model_tied(closest[at]) < closest[best]))
            best = at;
    *distance = model_distance(closest[best]);
    return best;
@else
    *distance = model_distance(least[0]);
    total /= votes;
@if slope
    for (int at = $first_extra; at < $values; at++) total += model_slope(at - $first_extra) * point[at];
@end
@if is_log
    total = expf(total < $largest_log ? total : $largest_log);
@end
@if never_negative
    if (total < 0) return 0;
@end
    return total;
@end
}
@end
@end

static inline $answer_type model_predict_with_distance(const float *row, float *distance) {
    float point[$values];
    return model_decide(row, point, distance);
}

static inline $answer_type model_predict(const float *row) {
    float distance;
    return model_predict_with_distance(row, &distance);
}

/* Whether a row is unlike the training rows, so that its answer may be none of the classes. */
static inline int model_is_unusual(const float *row) {
@if spare_boxes
    for (int spare = 0; spare < $spare; spare++)
        if (model_is_taught(row, spare)) return 0;
@end
@if boxes
    return !model_is_usual(row);
@else
@if monitors
    return model_predict(row) != 1;
@else
    return (void)row, 0;
@end
@end
}

@if window
#define MODEL_CHANNELS $channels
#define MODEL_WINDOW $window
#define MODEL_WAITING $waiting

/* After an answer, `row` holds the window's features, for model_learn. Before, it holds their sums. */
typedef struct model_window {
    int32_t count;
    int unusual, has_gap;
    float distance, first[$channels], row[MODEL_FEATURES];
    float scratch[$scratch]; /* the last few samples, and then the point that is measured */
#ifdef __cplusplus
    model_window(int = 0) { memset((void *)this, 0, sizeof *this); }
#endif
} model_window;

static inline float model_ratio(float a, float b) {
    return b > 0 ? a / b : 0;
}

/* Where one of the equal stretches of a window starts, and ends. */
static inline int32_t model_start(int part) {
    return (int32_t)part * MODEL_WINDOW / $stretches;
}

static inline int32_t model_end(int part) {
    return model_start(part + 1) > model_start(part) ? model_start(part + 1) : model_start(part) + 1;
}

static inline void model_add(model_window *w, const float *sample) {
    float *sums = w->row, now[$channels];
    int32_t t = w->count++;
    for (int channel = 0; channel < $channels; channel++) {
        if (!t) w->first[channel] = sample[channel];
        float x = now[channel] = sample[channel] - w->first[channel], *past = w->scratch + channel * $history;
        int own = channel * $per_channel;
        w->has_gap |= x - x != 0$sample_gap_tests;
#define MODEL_BACK(lag) (t < (lag) ? x : past[(t - (lag)) & ($history - 1)])
        $steps
        past[t & ($history - 1)] = x;
    }
    for (int part = (int)(t * $stretches / MODEL_WINDOW); part < $stretches && model_start(part) <= t; part++)
        for (int channel = 0; channel < $channels && t < model_end(part); channel++)
            sums[channel * $per_channel + $statistics + part] += now[channel];
    for (int a = 0, pair = $channels * $per_channel; a < $channels; a++)
        for (int b = a + 1; b < $channels && b <= a + $farthest_pair; b++) sums[pair++] += now[a] * now[b];
}

static inline void model_finish(model_window *w) {
    float *sums = w->row, n = MODEL_WINDOW, means[$channels], vars[$channels];
    for (int channel = 0; channel < $channels; channel++) {
        int own = channel * $per_channel;
        float first = w->first[channel];
        $finishes
        means[channel] = mean, vars[channel] = var;
        for (int part = 0; part < $stretches; part++)
            sums[own + $statistics + part] = first + sums[own + $statistics + part] / (model_end(part) - model_start(part));
    }
    for (int a = 0, pair = $channels * $per_channel; a < $channels; a++)
        for (int b = a + 1; b < $channels && b <= a + $farthest_pair; b++, pair++) $correlation
}

/* Takes one sample. A window with a gap in it gets no answer. */
static inline $answer_type model_push(model_window *w, const float *sample) {
    if (!w->count) memset(w->row, 0, sizeof w->row), w->has_gap = 0;
    model_add(w, sample);
    if (w->count < MODEL_WINDOW) return MODEL_WAITING;
    w->count = 0, w->unusual = 1, w->distance = INFINITY;
    model_finish(w);
    for (int at = 0; at < MODEL_FEATURES && w->has_gap; at++) w->row[at] = NAN;
    if (w->has_gap) return $no_answer;
    $answer_type answer = model_decide(w->row, w->scratch, &w->distance);
@if monitors
    w->unusual = answer != 1;
@else
    w->unusual = model_is_unusual(w->row);
@end
    return answer;
}

@end

@if classes
static const char model_labels[] MODEL_FLASH =
$labels;

/* The name of the class with this number, or "". On AVR and ESP8266 the next call overwrites it. */
static inline const char *model_label(int number) {
    const char *label = model_labels;
    if (number < 0 || number >= $classes) return "";
    while (number) number -= !MODEL_READ(byte, *label++);
#ifdef MODEL_PROGMEM
    static char copy[$label_size];
    return strcpy_P(copy, label);
#else
    return label;
#endif
}

@end
@if monitors
static inline const char *model_label(int number) {
    return number == 1 ? "ok" : "too far";
}

@end
@if words
/* The categories, and then the markers of a gap. */
static const char model_words[] MODEL_FLASH =
$word_list;

@end
/* The float for a category. All columns share their codes. "" and a gap marker give NAN. */
static inline float model_code(int column, const char *text) {
    (void)column;
    if (!text) return NAN;
@if words
    const char *word = model_words;
    for (int number = 0; word < model_words + sizeof model_words; number++) {
        const char *rest = text;
        while (*rest && *rest == (char)MODEL_READ(byte, *word)) rest++, word++;
        if (!*rest && !MODEL_READ(byte, *word)) return number < $words ? (float)(number + $first_code) : NAN;
        while (MODEL_READ(byte, *word++)) {}
    }
@end
    return *text ? $unknown_code : NAN;
}

#endif
"""
