"""Seeded random files: written ones read back equal, and damaged ones never crash."""

import contextlib
import csv
import io
import warnings
from random import Random

import centroidsim as cs

from ..helpers import SAMPLES, Case, read

LABELS = ["ant", "big bee", "a,b", "x;y", 'say "hi"', "two\nlines", "\u732b", "p|q", "=1+2"]
DAMAGE = [
    '"',
    ",",
    ";",
    "\t",
    " ",
    "\n",
    "\r",
    "\0",
    ".",
    "-",
    "e999",
    "NaN",
    "#",
    "\ufeff",
    "Total",
    "sep=",
    "\n# ",
    "<NA>",
    "3+",
    "'=",
    "-999",
    "1.0",
]


def random_file(random):
    width, classes = random.randint(1, 6), random.sample(LABELS, 3)
    count = random.choice([9, 40, 40, 1300])
    X = [[round(random.gauss(0, 2000), 2) + 0.005 for _ in range(width)] for _ in range(count)]
    X = [[round(x + 0.0001, 4) for x in row] for row in X]
    y = [classes[at % 3] for at in range(count)]
    delimiter, place = random.choice(",;\t|"), random.choice([0, width])
    marks = str.maketrans(random.choice([{}, {".": ",", ",": "."}]))
    style = random.choice([".4f", ",.4f", ".9e"])
    rows = [[format(x, style).translate(marks) for x in row] for row in X]
    if random.random() < 0.5:
        rows.insert(0, [f"size {at}" for at in range(width)])
    for row, label in zip(rows, ["kind", *y][-len(rows) :]):
        row.insert(place, label)
    text = io.StringIO(newline="")
    quoting = random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(
        text, delimiter=delimiter, quoting=quoting, lineterminator=random.choice(["\n", "\r\n"])
    ).writerows(rows)
    return random.choice(["", "\ufeff", "\n", "# Survey\n"]) + text.getvalue(), X, y


class Properties(Case):
    def test_round_trip(self):
        for seed in range(250):
            text, X, y = random_file(Random(seed))
            with self.subTest(seed=seed, text=text[:200]):
                data = read(text)
                self.assertTrue((data.X, data.y) == (X, y))

    def test_gaps_comments_and_categories_change_no_other_cell(self):
        for seed in range(150):
            random = Random(seed)
            rows = [
                [
                    random.choice([None, *(round(random.gauss(0, 9), 2) for _ in "abc")]),
                    random.choice("uvw"),
                    n % 7 + 0.5,
                ]
                for n in range(random.choice([12, 60, 1200]))
            ]
            lines, gap = ["x,kind,y,label"], random.choice(["", "NA", "<NA>", "-", ".", "None"])
            for n, (x, kind, y) in enumerate(rows):
                lines += ["# restarted, twice", "#", '# a, "quote'][: random.choice([0, 0, 0, 3])]
                lines.append(
                    f"{gap if x is None else x},{kind},{y},{n % 2}{random.choice(['', '.0'])}"
                )
            with self.subTest(seed=seed):
                data = read("\n".join(lines))
                self.assertTrue((data.with_categories().X, len(set(data.y))) == (rows, 2))

    def test_damage_gives_a_result_or_a_csv_error(self):
        sources = [(SAMPLES / f"{name}.csv").read_text()[:600] for name in ("iris", "penguins")]
        model = cs.NearestCentroid().fit(cs.load_penguins())
        for seed in range(1500):
            random = Random(seed)
            text = random.choice(sources)[: random.choice([30, 120, 600])]
            for _ in range(random.randint(1, 8)):
                at = random.randrange(len(text) + 1)
                text = text[:at] + random.choice(DAMAGE) + text[at + random.choice([0, 1, 20]) :]
            options = random.choice([{}, {"bad_rows": "skip"}, {"header": True}, {"label": None}])
            with (
                self.subTest(text=text),
                warnings.catch_warnings(),
                contextlib.suppress(cs.CsvError),
            ):
                warnings.simplefilter("ignore")
                data = read(text, **options)
                self.assertEqual(cs.Dataset(data.X, data.y).X, data.X)
                whole = data.with_categories()
                self.assertEqual(
                    len(cs.Dataset(whole.X, None, whole.feature_names)), len(data.names or data)
                )
                list(cs.predict_csv(model, io.StringIO(text, newline="")))
