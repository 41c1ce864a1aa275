"""Tables as people download them: units, codes, odd headings and other formats."""

import io
import json
import warnings
from zipfile import ZipFile

import centroidsim as cs

from ..helpers import Case, need, read, records, run, shared_data, table, wobble

FOUR = "w,h,class\n1,10,a\n3,30,a\n7,70,b\n9,90,b\n"


def with_cells(cells):
    return table("size,x,label", lambda n: f'"{cells[n]}",{wobble(n)},k{n % 2}', len(cells))


class Units(Case):
    def test_each_is_a_number(self):
        for cells, values in (
            (
                ["$2,769.01", "-$5.00", "$-3", "($45.00)", "7", " $ 1,000,000"],
                [2769.01, -5, -3, -45, 7, 1e6],
            ),
            (["(45.00)", "12.5", "1,200.50"], [-45, 12.5, 1200.5]),
            (["92.3%", "5 %", "-0.5%"], [92.3, 5, -0.5]),
            (["142 min", "90 mins", "75Min", "null min"], [142, 90, 75, None]),
            (["USD 12", "USD 1,300"], [12, 1300]),
        ):
            self.assertEqual([row[0] for row in read(with_cells(cells * 3)).X], values * 3)
        euros = "price;label\n12,50 \u20ac;a\n1.200,00 \u20ac;b\n"
        self.assertEqual((read(euros).X, read(euros.partition("\n")[2]).X), ([[12.5], [1200]],) * 2)

    def test_as_the_label_in_predict_and_in_reasons(self):
        text = table(
            "area,price",
            lambda n: f'{50 + wobble(n) * 9:.1f} m2,"${50_000 + wobble(n) * 9000:,.2f}"',
        )
        self.assertGreater(self.fit(text, "--label", "price")["score"], 0.99)
        rows, model = self.predict("area\n100.00 m2\n100\n", "--explain"), cs.load(self.model)
        self.assertClose(
            [row["prediction"] for row in rows] + model.predict([["100 m2"]]), [1e5] * 3, 0.01
        )
        self.assertRegex(rows[0]["because"], r"area is 100.00 m2 \(usually [\d.]+ m2\)")
        self.assertIn("area is 100 m2", model.explain([100]).because)
        self.assertGreater(cs.AutoRegressor().fit(read(text, label="price")).score_, 0.99)

    def test_in_python_without_a_file(self):
        model = cs.AutoRegressor().fit(
            [[f"${wobble(n) * 1000:,.2f}"] for n in range(60)], map(wobble, range(60))
        )
        self.assertClose(model.predict([["$5,000.00"], [3000]]), [5, 3], 0.01)
        self.assertIn("is $5,000.00 (usually $", model.explain(["$5,000.00"]).because)

    def test_a_second_unit(self):
        cells = [f"{wobble(n)} kg" for n in range(100)]
        with self.assertWarnsRegex(cs.DataWarning, "2 cells in 'lb'"):
            data = read(with_cells(["4 lb", *cells, "5 lb"]))
        self.assertEqual([data[0][0], data[1][0], data[-1][0]], [None, wobble(0), None])
        for first in cells, cells * 11:
            with self.refused("'kg'", "'lb'", "'size'"):
                read(with_cells(first + [cell.replace("kg", "lb") for cell in cells]))

    def test_codes_are_categories(self):
        for cells in (
            ["1Story", "2Story", "1.5Fin", "2Story"],
            ["02139", "10001", "94110"],
            ["1st", "2nd"],
        ):
            data = read(with_cells(cells * 15))
            self.assertEqual((data.feature_names, data.with_categories()[0][0]), (["x"], cells[0]))


class Roles(Case):
    def test_a_column_that_falls_or_repeats_is_no_counter(self):
        for header, period in ("hour,x,y", 24), ("time,x,y", 60), ("", 60):
            text = table(
                header,
                lambda n: f"{n % period},{wobble(n)},{10.5 + 80 * (6 < n % period < 19)}",
                10 * period,
            )
            self.assertGreater(self.fit(text, "--label", 2, "--task", "numbers")["score"], 0.95)

    def test_a_steady_rise_that_gives_the_label_away(self):
        text = table(
            "dose_mg,age,cured", lambda n: f"{5 * n},{wobble(n)},{'yes' if n > 14 else 'no'}", 30
        )
        self.assertRegex(
            run("fit", "-", "-o", self.folder() / "m", stdin=text)[2],
            "dose_mg.*--features.*--ignore",
        )
        self.assertGreater(self.fit(text, "--features", "dose_mg,age")["score"], 0.9)

    def test_amounts_need_no_task(self):
        for label in (
            lambda n: round(wobble(n) * 20_000 + wobble(n, 1) * 99),
            lambda n: round(7.4 + wobble(n) / 5, 1),
            lambda n: round(wobble(n) * 3 + wobble(n, 1) / 2 - 3),
        ):
            text = table("x,other,y", lambda n: f"{wobble(n)},{wobble(n, 2)},{label(n)}", 300)
            self.assertEqual(self.fit(text, "--label", "y")["measure"], "R\u00b2")
        numbered = table("x,y", lambda n: f"{wobble(n % 26) + wobble(n, 1) / 99},{n % 26}", 300)
        self.assertEqual(self.fit(numbered, "--label", "y")["measure"], "accuracy")

    def test_a_last_column_of_amounts_is_offered_first(self):
        text = table("area,town,price", lambda n: f"{wobble(n)},t{n % 3},{wobble(n, 1) * 1000}")
        self.assertIn(
            "column 'price', 'town'", run("fit", "-", "-o", self.folder() / "m", stdin=text)[2]
        )

    def test_names(self):
        text = table("code,who,x,label", lambda n: f"{500 - n},p{n},{wobble(n)},k{n % 2}")
        self.assertEqual(read(text, names="code").names[:2], ["500", "499"])
        self.assertEqual(len(records("neighbors", "-", "--names", 0, "--name", 470, stdin=text)), 5)

    def test_each_file_is_a_class(self):
        names, model = ["wave_03.csv", "wave_04.csv", "punch2.left.csv"], self.folder() / "m"
        files = [
            self.file(
                table("x,y", lambda n: f"{wobble(n) + 20 * ('punch' in name)},{wobble(n, 1)}"), name
            )
            for name in names
        ]
        self.assertIn("--label-by-file", run("fit", *files, "-o", model)[2])
        self.assertEqual(records("fit", *files, "--label-by-file", "-o", model)["score"], 1)
        self.assertEqual(
            cs.read_csv(files, label_by_file=True).y[59::60], ["wave", "wave", "punch"]
        )
        self.assertEqual(records("evaluate", *files, "--label-by-file")[0]["accuracy"], 1)

    def test_a_category_in_another_case(self):
        rows, labels = (
            [["smooth", 1], ["rough", 1], ["smooth", 2], ["rough", 2]] * 3,
            ["a", "b"] * 6,
        )
        asked = [["Smooth", 1], ["ROUGH", 1]]
        for model in (
            cs.AutoClassifier(),
            cs.make_pipeline(cs.OneHotEncoder(), cs.NearestCentroid()),
        ):
            exec(cs.export_python(model.fit(rows, labels)), module := {})
            self.assertEqual(
                [model.predict(asked), list(map(module["predict"], asked))], [["a", "b"]] * 2
            )


class Headings(Case):
    def test_numbers_as_names(self):
        body = "".join(
            f"s{n % 3},{wobble(n) / 9:.3f},{wobble(n, 1) / 9:.3f},{wobble(n, 2) / 9:.3f}\n"
            for n in range(12)
        )
        for header in "sample,1100.5,1102.5,1104.5", "Variety,1,2,3":
            data = read(f"{header}\n{body}")
            self.assertEqual((len(data), data.feature_names), (12, header.split(",")[1:]))
        data = read(
            table(
                "0,1,2,origin",
                lambda n: f"{wobble(n) / 9},{wobble(n, 1) / 9},{wobble(n, 2) / 9},s{n % 3}",
            )
        )
        self.assertEqual((data.label_name, len(set(data.y))), ("origin", 3))

    def test_more_rows_of_heading(self):
        body = "".join(f"{wobble(n)},{wobble(n, 1)},k{n % 2}\n" for n in range(20))
        ids = '"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}","{""ImportId"":""QID3""}"'
        for more in (
            ",Response,Response",
            "c,c,d\n,,class",
            f"How old are you?,How tall?,Which?\n{ids}",
        ):
            data = read(f"Q1,Q2,Q3\n{more}\n{body}")
            self.assertEqual(
                (len(data), set(data.y), data.feature_names), (20, {"k0", "k1"}, ["Q1", "Q2"])
            )
            self.assertIn("skipped line 2", " ".join(data.notes))
        words = table("id,colour,likes\n,Response,Response", lambda n: f"{n + 1},c{n % 3},k{n % 2}")
        self.assertEqual(set(read(words, label="likes").y), {"k0", "k1"})
        self.assertEqual(read(f"Q1,Q2,Q3\n,,k0\n{body}").X[0], [None, None])


class Formats(Case):
    def test_compressed(self):
        with ZipFile(path := self.folder() / "rows.zip", "w") as archive:
            archive.writestr("data/rows.csv", FOUR)
            archive.writestr("__MACOSX/._rows.csv", "junk")
            archive.writestr("README.txt", "about")
        self.assertEqual(cs.read_csv(path).X, read(FOUR).X)
        with ZipFile(path, "a") as archive:
            archive.writestr("more.csv", FOUR)
        with self.refused("'more.csv'", "one table"):
            cs.read_csv(path)
        for module, ending in ("bz2", "bz2"), ("lzma", "xz"):
            packed = need(module).compress(FOUR.encode())
            self.assertEqual(cs.read_csv(self.file(packed, f"rows.csv.{ending}")).X, read(FOUR).X)

    def test_json_lines(self):
        rows = [
            {"w": 1.5, "class": "a", "h": 2},
            {"h": None, "w": 9, "class": 'b, "c"'},
            {"w": 2, "class": "a"},
        ]
        text = "".join(json.dumps(row) + "\n" for row in rows)
        data = read(text)
        self.assertEqual(
            (data.X, data.y, data.lines),
            ([[1.5, 2], [9, None], [2, None]], ["a", 'b, "c"', "a"], [1, 2, 3]),
        )
        self.fit(text, "--metric", "euclidean", name="rows.jsonl")
        self.assertEqual([row["prediction"] for row in self.predict(text)], data.y)
        with self.refused("line 4", "flat JSON"):
            read(text + '{"w": 1\n')

    def test_every_bad_row_is_listed_in_one_run(self):
        lines = table(
            "year,x,label", lambda n: f"{1950 + n * 7 % 70},{wobble(n)},k{n % 2}", 9000
        ).splitlines()
        lines[500], lines[700], lines[8800] = "PG,1,k0", "1,2", "1999,about 3,k1"
        with self.refused("line 501, column 'year'", "line 701", "line 8801, column 'x'"):
            read("\n".join(lines))

    def test_a_garbled_line(self):
        lines = table("x,label", lambda n: f"{wobble(n)},k{n % 2}", 300).encode().splitlines()
        path = self.file(b"\n".join([*lines[:99], b"\xff\xfe1,k0", *lines[99:]]))
        with self.refused("line 100", "bad_rows="):
            cs.read_csv(path)
        with self.assertWarnsRegex(cs.DataWarning, "skipped 1 row"):
            self.assertEqual(len(cs.read_csv(path, bad_rows="skip")), 300)


class Forms(Case):
    def setUp(self):
        def line(n):
            travel = "Car" if n % 3 else "Bus"
            return (
                f"{150 + 30 * (n % 2) + wobble(n)},{wobble(n, 1)},{travel},{wobble(n, 2)},k{n % 2}"
            )

        self.fit(table("height,age,travel,shoe size,label", line))

    def test_a_form_with_some_of_the_columns(self):
        status, out, err = run(
            "predict", self.model, "-", "--format", "json", stdin="height,who\n185,x\n"
        )
        self.assertEqual((json.loads(out)[0]["prediction"], err.count("warning")), ("k1", 1))
        self.assertIn("'age', 'travel', 'shoe size'", err)
        for text, phrase in (
            ("width,depth\n1,2\n", "'height'"),
            ("height,shoe_size\n1,2\n", "'shoe_size'"),
        ):
            status, _, err = run("predict", self.model, "-", stdin=text)
            self.assertEqual((status, phrase in err), (1, True), err)

    def test_one_typed_row(self):
        for typed in "185,7,Bus,3", "height=185", "185,5;7;bus;3":
            self.assertEqual(records("predict", self.model, typed)[0]["prediction"], "k1")


class RealFiles(Case):
    def test_with_only_the_label(self):
        for name, label, floor in (
            ("houses", "SalePrice", 0.86),
            ("coffee-spectra", "Coffee Type", 0.95),
        ):
            header, *lines = shared_data("whole", f"{name}.csv").read_text().splitlines(True)
            train = header + "".join(line for n, line in enumerate(lines) if n % 3 != 2)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                model = cs.fit_csv(io.StringIO(train), label=label).model
                self.assertGreater(
                    model.score(read(header + "".join(lines[2::3]), label=label)), floor
                )
