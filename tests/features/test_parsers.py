"""Dates, times, durations and lists are features, and are read again in the same way."""

import datetime
import json
from random import Random

import centroidsim as cs

from ..helpers import Case, need, read, records, run, table, wobble

FIRST = datetime.date(2024, 1, 1)


def day(n):
    return FIRST + datetime.timedelta(days=n)


def sales(n):
    return 200 if day(n).weekday() > 4 else 80


def shop(style="{:%Y-%m-%d}", order=range(300)):
    return table(
        "date,x,sales",
        lambda n: f'"{style.format(day(order[n]))}",{wobble(n)},{sales(order[n]) + wobble(n, 1)}',
        len(order),
    )


class Dates(Case):
    def test_a_weekend_in_any_spelling_and_any_order(self):
        shuffled = Random(0).sample(range(300), 300)
        for style, order in (
            ("{:%Y-%m-%d}", range(300)),
            ("{:%Y-%m-%dT%H:%M:%S+01:00}", range(299, -1, -1)),
            ("{:%d/%m/%Y}", shuffled),
            ("{:%m/%d/%y}", shuffled),
            ("{:%b %d, %Y}", shuffled),
            ("{:%A %d %B %Y}", range(300)),
            ("{:%d.%m.%Y %I:%M %p}", range(300)),
            ("{:%Y%m%d}", range(300)),
        ):
            with self.subTest(style):
                self.assertGreater(self.fit(shop(style, order), "--label", "sales")["score"], 0.95)
                # The first twelve days of a month could be read either way round.
                later = range(366, 378)
                found = [row["prediction"] for row in self.predict(shop(style, later))]
                self.assertClose(found, [sales(n) + 5 for n in later], absolute=8)

    def test_through_python_and_saved(self):
        data = read(shop(), label="sales")
        self.assertEqual(
            (data.with_categories().X[0], data.with_all_columns().X[0]),
            ([wobble(0)], ["2024-01-01", wobble(0)]),
        )
        for X in data, data.with_all_columns().X, [[day(n), wobble(n)] for n in range(300)]:
            cs.save(cs.AutoRegressor().fit(X, data.y), path := self.folder() / "model.json")
            model = cs.load(path)
            self.assertClose(model.predict([["2025-01-04", 5], [day(371), 5]]), [205, 85], 0.05)
        self.assertRegex(model.explain(["Jan 4, 2025", 5]).because, "^0 is Jan 4, 2025, .*Saturday")
        with self.refused("date cannot be exported", "max_bytes"):
            cs.export_c(model)
        with self.refused("row 1", "'soon' is not a date"):
            model.predict([["2025-01-04", 5], ["soon", 5]])

    def test_a_model_that_keeps_no_part_needs_no_date(self):
        text = table(
            "date,x,y", lambda n: f"{day(n)},{wobble(n)},{3 * wobble(n) + wobble(n, 1) / 9}", 300
        )
        for rows, flags in (text, []), (shop(), ["--max-bytes", 2048]):
            self.fit(rows, "--label", 2, *flags)
            status, out, err = run("predict", self.model, "-", "--format", "json", stdin="x\n5\n")
            (row,), model = json.loads(out), cs.load(self.model)
            self.assertEqual((row["note"], "warning" in err), ("", False))
            exec(cs.export_python(model), module := {})
            found = [
                module["predict"]({"x": 5}),
                model.predict_one({"x": 5}),
                *model.predict([[5]]),
            ]
            self.assertClose(found, [row["prediction"]] * 3)

    def test_day_and_month_are_never_swapped_in_silence(self):
        early = [n for n in range(366) if day(n).day < 13]
        text = shop("{:%d/%m/%Y}", early)
        self.assertIn(
            "--date-order dmy",
            run("fit", "-", "--label", 2, "-o", self.folder() / "m", stdin=text)[2],
        )
        self.assertGreater(self.fit(text, "--label", "sales", "--date-order", "dmy")["score"], 0.95)
        # The 4th of January is a Saturday, and the 1st of April is not.
        for text, flags in (
            ("01/04/2025,5\n01/13/2025,5\n", []),
            ("01/04/2025,5\n", ["--date-order", "mdy"]),
        ):
            self.assertGreater(self.predict("date,x\n" + text, *flags)[0]["prediction"], 190)
        self.fit(shop(), "--label", "sales")
        self.assertIn("--date-order", self.predict("date,x\n01/04/2025,5\n")[0]["status"])
        unrelated = table(
            "date,x,y", lambda n: f"{day(early[n]):%d/%m/%Y},{wobble(n)},{wobble(n) * 2.5}", 144
        )
        self.assertGreater(self.fit(unrelated, "--label", "y")["score"], 0.99)

    def test_a_time_alone(self):
        start = datetime.datetime(2024, 3, 1, tzinfo=datetime.UTC)
        for write in str, lambda t: int(t.timestamp()), lambda t: int(t.timestamp() * 1000):

            def line(n):
                moment = write(start + datetime.timedelta(hours=n))
                return f"{moment},{50 * (7 < n % 24 < 19) + wobble(n)}"

            self.assertGreater(self.fit(table("timestamp,value", line, 600))["score"], 0.9)

    def test_a_trend_is_followed_past_the_last_day(self):
        self.fit(
            table("date,x,y", lambda n: f"{day(n)},{wobble(n)},{n + wobble(n, 1)}", 300),
            "--label",
            "y",
        )
        self.assertClose(self.predict(f"date,x\n{day(330)},5\n")[0]["prediction"], 335, 0.04)

    def test_classes_that_were_recorded_in_turn_are_not_told_by_the_time(self):
        text = table("date,x,label", lambda n: f"{day(n)},{wobble(n)},{'ab'[n > 99]}", 300)
        self.assertLess(self.fit(text)["score"], 0.72)

    def test_a_loggers_date_and_time_do_not_alarm_a_monitor(self):
        def line(n):
            moment = f"24/3/{5 + n // 100},{n % 100 // 5}:{n % 5 * 7}:7"
            return f"{moment},{20 + wobble(n) / 9},{49 + wobble(n, 1) / 9}"

        self.fit(table("", line, 300), "--label", "none")
        statuses = [row["status"] for row in self.predict(table("", lambda n: line(n + 300), 100))]
        self.assertGreater(statuses.count("ok"), 92)

    def test_a_bad_date_has_its_line_and_column(self):
        text = shop().replace("2024-02-10", "2024-02-30")
        err = run("fit", "-", "--label", "sales", "-o", self.folder() / "m", stdin=text)[2]
        self.assertRegex(err, "line 42, column 'date': '2024-02-30' is not a date")
        self.assertGreater(self.fit(text, "--label", "sales", "--bad-rows", "skip")["score"], 0.95)

    def test_evaluate_and_update(self):
        later = self.file(shop(order=range(300, 400)))
        found = records("evaluate", "-", "--label", "sales", "--test", later, stdin=shop())
        self.assertGreater(found[0]["r2"], 0.95)
        self.fit(shop(), "--label", "sales")
        self.assertEqual(run("fit", later, "--update", self.model)[0], 0)
        self.assertGreater(self.predict("date,x\n2026-01-03,5\n")[0]["prediction"], 190)


class Durations(Case):
    def test_each_spelling_is_a_number(self):
        for write in (
            lambda m: f"{m // 60 + 25}:{m % 60:02}",
            lambda m: f"{m // 60}:{m % 60:02}",
            lambda m: f"{m // 60}h {m % 60}m" if m > 59 else f"{m}m",
            lambda m: f"{m // 60}:{m % 60:02}:30",
            lambda m: f"{(m // 60 - 1) % 12 + 1}:{m % 60:02} {'AP'[m >= 720]}M",
        ):
            minutes = Random(0).sample(range(1440), 200)
            with self.subTest(write(170)):
                text = table(
                    "took,x,y", lambda n: f"{write(minutes[n])},{wobble(n)},{minutes[n] / 7}", 200
                )
                self.assertGreater(self.fit(text, "--label", "y")["score"], 0.99)
                (row,) = self.predict(f"took,x\n{write(770)},5\n", "--explain")
                self.assertClose(row["prediction"], 110, 0.02)
                self.assertIn(f"took is {write(770)} (", row["because"])

    def test_minutes_and_seconds_beside_hours(self):
        def line(n):
            seconds = 2400 + n * 37 % 100 * 25
            written = str(datetime.timedelta(seconds=seconds))
            return f"{written[2:] if seconds < 3600 else written},{seconds + 0.5}"

        self.assertGreater(self.fit(table("time,y", line, 100), "--label", "y")["score"], 0.999)


class Lists(Case):
    def test_a_list_is_that_many_numbers(self):
        def vector(n):
            return [wobble(n), wobble(n, 1) + 9 * (n % 2), -wobble(n, 2)]

        self.assertEqual(
            self.fit(table("vector,label", lambda n: f'"{vector(n)}",{"ab"[n % 2]}'))["score"], 1
        )
        rows = self.predict('vector\n"[5, 14, -5]"\n"[5, 4]"\n', "--explain")
        self.assertIn("place 2 is 14", rows[0]["because"])
        self.assertIn("list of 3", rows[1]["status"])
        model = cs.AutoClassifier().fit([[n % 3, vector(n)] for n in range(60)], "a b".split() * 30)
        self.assertEqual(model.predict([[0, [5, 14, -5]], [0, "[5, 4, -5]"]]), ["b", "a"])


class Frames(Case):
    def test_a_frame_is_read_as_its_csv_file_is(self):
        pandas, order = need("pandas"), Random(0).sample(range(300), 300)
        y = [sales(n) + n * 7 % 50 + 40 * (n % 9 in (1, 5)) + 0.5 for n in order]
        found = []
        for unit in "ns", "us", "s":
            frame = pandas.DataFrame(
                {
                    "date": pandas.to_datetime([day(n) for n in order]).astype(
                        f"datetime64[{unit}]"
                    ),
                    "took": pandas.to_timedelta([n * 7 % 50 for n in order], "min").astype(
                        f"timedelta64[{unit}]"
                    ),
                    "shop": pandas.Categorical([n % 9 for n in order]),
                }
            )
            model = cs.AutoRegressor().fit(frame, y)
            found.append(list(model.predict(frame)))
            self.assertGreater(cs.AutoRegressor().fit(frame[["date"]], y).score_, 0.7)
            self.assertGreater(cs.AutoRegressor().fit(frame[["date"]].to_numpy(), y).score_, 0.7)
        data = read(frame.assign(y=y).to_csv(index=False), label="y", categorical="shop")
        self.assertClose(found, [cs.AutoRegressor().fit(data).predict(data)] * 3, 1e-9)
        self.assertGreater(model.score_, 0.95)
        self.assertEqual(
            model.predict_one([day(order[0]), "0:00:00", 1]),
            model.predict_one([day(order[0]), "0:00:00", "1"]),
        )
