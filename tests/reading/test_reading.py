import io
import json
import pickle
import warnings

import centroidsim as cs

from ..helpers import Case, read, shared_data

HEADER = "width,height,kind\n"
BODY = "1.5,20,ant\n2.5,30,ant\n3.5,1040,bee\n4.5,50,bee\n"
CLEAN = HEADER + BODY
X, y = [[1.5, 20], [2.5, 30], [3.5, 1040], [4.5, 50]], ["ant", "ant", "bee", "bee"]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def many(line, count=1500):
    return "".join(line.format(n=n, odd=n % 2, value=n % 7 + 0.5) + "\n" for n in range(count))


class SameAsClean(Case):
    def test_dialects_and_layouts(self):
        for text in (
            *(CLEAN.replace(",", mark) for mark in (";", "\t", "|", "   ", " , ", " \t")),
            *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",\n", "\n,,\n")),
            "\ufeff" + CLEAN.strip(),
            "sep=:\n" + CLEAN.replace(",", ":"),
            CLEAN.replace("ant", ' " ant" ').replace("20", '"20"'),
            "Insects,,\n,,\n" + CLEAN,
            "Insects\n" + BODY,
            "Some insects that we found\n" + BODY.replace(",", " "),
            "# Exported: 2020-01-01\nRate,100\n" + CLEAN,
            "Key,1\n" * 9 + CLEAN,
            "Sizes,,Other\n" + CLEAN,
            "# " + CLEAN,
            HEADER + "mm,mm,\n" + BODY,
            HEADER + BODY.replace("\n", ",\n"),
            HEADER + "".join(f'"r{n}",{line}\n' for n, line in enumerate(BODY.split())),
            "0,1,2\n" + BODY,
            "2019,2020,label\n" + BODY,
            "```csv\n" + CLEAN + "```\n",
            EUROPEAN,
            EUROPEAN.replace("1040", "1.040"),
            EUROPEAN.replace("1040", "1\u00a0040"),
            EUROPEAN.replace(";", " "),
            CLEAN.replace("1040", '"1,040"')
            .replace("1.5", ".15e1")
            .replace("2.5", "\uff12\uff0e5"),
        ):
            with self.subTest(text=text):
                data = read(text)
                self.assertEqual((data.X, data.y), (X, y))

    def test_names_lines_and_notes(self):
        data = read('id,size,note,species\n\n1,2.5,"two\nlines",a\n2,3.5,x,b\n')
        self.assertEqual(
            (data.feature_names, data.label_name, data.lines), (["size"], "species", [3, 5])
        )
        self.assertIn("left out (identifier): 'id'", data.notes)
        self.assertIsNone(read(BODY).feature_names)

    def test_quoted_cells_that_cross_blocks(self):
        data = read("x,note,label\n" + many('{value},"a\nb\nc",k{odd}', 9000))
        self.assertEqual((len(data), data.lines[-1]), (9000, 2 + 3 * 8999))

    def test_labels_are_opaque(self):
        with self.assertWarnsRegex(cs.DataWarning, "na_values="):
            data = read("x,label\n1,1.1\n2,1.10\n3,01\n4,NA\n")
        self.assertEqual(data.y, ["1.1", "1.10", "01", "NA"])
        self.assertEqual(set(read("1,caf\u00e9\n2, cafe\u0301 \n").y), {"caf\u00e9"})

    def test_only_text(self):
        rows = "red,big,yes\nred,small,no\nblue,big,yes\n"
        self.assertEqual(len(read(rows, label=2)), 3)
        self.assertEqual(read("colour,size,class\n" + rows).feature_names, ["colour", "size"])
        with self.refused("header="):
            read("colour,size,ripe\n" + rows, label=2)

    def test_encodings(self):
        for encoding in "cp1252", "utf-16":
            path = self.file(CLEAN.replace("ant", "\u00e9").encode(encoding))
            with self.refused("encoding=", "cp1252", "utf-16", kind=cs.CsvError):
                cs.read_csv(path)
            self.assertEqual(cs.read_csv(path, encoding=encoding).y[0], "\u00e9")


class Roles(Case):
    def test_identifiers_are_not_features(self):
        for name, cell in (
            ("", "{value}"),
            ("Id", "{value}"),
            ("user_id", "{value}"),
            ("n", "{n}"),
            ("time", "{n}.5"),
            ("t", "17000{n:05}"),
            ("day", "2020-01-1{odd}"),
        ):
            text = f"{name},x,kind\n" + many(cell + ",{value},k{odd}", 60)
            self.assertEqual(read(text).feature_names, ["x"], name)
        text = "humid,time,kind\n" + many("{value},{value},k{odd}", 60)
        self.assertEqual(read(text).feature_names, ["humid", "time"])

    def test_a_short_column_of_row_numbers(self):
        text = "No.,x,kind\n1,5,a\n2,6,a\n3,7,b\n"
        self.assertEqual(read(text).feature_names, ["x"])
        self.assertEqual(read(text.replace("3,7", "9,7")).feature_names, ["No.", "x"])

    def test_a_first_column_that_may_be_an_id(self):
        text = "".join(f"{7000 + n * 37 % 61},{n % 7}.5,k{n % 2}\n" for n in range(60))
        with self.refused("ignore=", "features="):
            read(text)
        self.assertEqual(
            [len(read(text, **o)[0]) for o in ({"ignore": [0]}, {"features": [0, 1]})], [1, 2]
        )

    def test_choosing_the_label(self):
        for text, name in (
            ("site,x,kind\n" + many("north,{value},k{odd}", 40), "kind"),
            ("name,x,grade\n" + many("n{n},{value},{odd}", 40), "grade"),
            ("x,grade,remark\n" + many("{value},{odd},", 40) + "1,1,ok\n", "grade"),
            ("sex,x,target\n" + many("s{odd},{value},{odd}", 40), "target"),
        ):
            self.assertEqual(read(text).label_name, name)
        with self.refused("'sex'", "'outcome'", "label="):
            read("sex,x,outcome\n" + many("s{odd},{value},{odd}", 40))
        self.assertIsNone(read(CLEAN, label=None).y)

    def test_a_file_of_one_class(self):
        for text in (
            "1,2,a\n",
            "a,1,2\na,3,4\n",
            "x,y,kind\n1,2,a\n3,2,a\n",
            many("{value},{odd},a", 40),
        ):
            self.assertEqual(set(read(text).y), {"a"})
        with self.refused("'remark'", "'grade'"):
            read("x,grade,remark\n" + many("{value},{odd},checked", 40))

    def test_a_file_sorted_by_class(self):
        self.assertEqual(set(read(many("a,{value},{odd}") + many("b,{value},{odd}")).y), {"a", "b"})

    def test_later_rows_that_contradict_the_first(self):
        for text in (
            many("{value},,k{odd}") + "1,2,k0\n",
            many("{value},k{odd},") + "1,k0,x\n",
            many("a,{value},s{odd}") + "b,1,s0\n",
            many("{value},{odd}") + "1,0.25\n",
            many("{value};k{odd}") + "1,5;k0\n",
        ):
            with self.refused("line 1501", kind=cs.CsvError):
                read(text)

    def test_text_features(self):
        text = "a,b,c,label\n1,x,2,p\n3,y,4,q\n"
        self.assertEqual(read(text, features=["b", "a"]).X, [["x", 1], ["y", 3]])
        self.assertEqual(read(text, categorical=["c"]).X, [[1, "2"], [3, "4"]])

    def test_gaps(self):
        text = "x,unused,label\n1,,a\nn/a,u,a\n-200.0,u,b\n4,u,\n5,u,b\n"
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            self.assertEqual(read(text, na_values=["-200"], missing="drop").X, [[1], [5]])
        self.assertEqual(len(caught), 1)
        self.assertRegex(str(caught[0].message), "3 rows.*line 3")
        with self.assertWarnsRegex(cs.DataWarning, "1 row with no label.*line 5"):
            self.assertEqual(read(text).X, [[1], [None], [-200], [4], [5]])
        with self.refused("line 3", "'x'"):
            read(text, missing="error")


class Refusals(Case):
    def test_a_bad_cell_anywhere(self):
        for bad in "#DIV/0!", "about 12", "inf", "1_0", "1e999", "12 kg":
            for line in 1, 500, 1400:
                lines = many("{value},{value},k{odd}").splitlines()
                lines[line - 1] = f"1,{bad},k0"
                with self.subTest(bad=bad), self.refused(bad, kind=cs.CsvError) as caught:
                    read("\n".join(lines))
                self.assertEqual((caught.exception.line, caught.exception.column), (line, 1))

    def test_each_names_its_cause(self):
        for text, *phrases in (
            ("", "empty"),
            ("x,label\n", "no data rows"),
            (CLEAN + "1,2\n", "line 6", "2 cells", 'bad_rows="skip"'),
            ("0,ant\n" + BODY, "line 1", "2 cells"),
            ("r0,3\nr1,2.5,a\nr2,3.5,b\nr3,1.5,b\n", "line 1", "2 cells"),
            (CLEAN + CLEAN, "line 6", "header is repeated"),
            (CLEAN.replace("20,ant", '20,"ant'), "line 2", "quote"),
            (CLEAN.replace(",ant", ',"ant'), "line 2", "quote"),
            (CLEAN.replace("height", "width"), "'width'", "repeated"),
            (CLEAN + "12,1140,Total\n\n", "line 6", "totals"),
            (CLEAN + "1,2,Ant\n", "'Ant'", "'ant'", 'case="fold"', 'case="keep"'),
            ("1.234;a\n2.345;b\n", "line 1", "decimal="),
            ("1,2\0,a\n" + BODY, "NUL"),
            ("1," * 100_001, "columns is past the limit"),
            ("1" * 5_000_000, "characters"),
        ):
            with self.subTest(text=text[:80]), self.refused(*phrases, kind=cs.CsvError):
                read(text)

    def test_the_options_settle_them(self):
        self.assertEqual(read(CLEAN + "1,2,Ant\n", case="fold").y[-1], "ant")
        self.assertEqual(read(CLEAN + "1,2,Ant\n", case="keep").y[-1], "Ant")
        self.assertEqual(read("1.234;a\n2.345;b\n", decimal=",").X, [[1234], [2345]])
        with self.assertWarnsRegex(cs.DataWarning, "skipped 4 rows"):
            data = read(CLEAN + '1,2\n3,"4\n' + CLEAN + "9,9,Total\n", bad_rows="skip")
        self.assertEqual(data.X, X + X)

    def test_the_error_carries_its_place_through_pickle(self):
        path = self.file(CLEAN + "x,1,ant\n")
        with self.refused() as caught:
            cs.read_csv(path)
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((error.path, error.line, error.column), (str(path), 6, "width"))

    def test_bad_options(self):
        names = "label features ignore header delimiter decimal encoding missing bad_rows case"
        for name in names.split():
            self.assertRaises(cs.CentroidsimError, read, CLEAN, **{name: "what"})
        self.assertRaises(cs.CentroidsimError, cs.read_csv, io.BytesIO(b"1,a"))


class Streaming(Case):
    def test_chunks_hold_the_same_rows(self):
        text = many("{value},k{odd}", 20_000)
        whole, chunks = read(text), list(cs.iter_csv(io.StringIO(text), chunk_size=777))
        self.assertEqual({len(chunk) for chunk in chunks[:-1]}, {777})
        for part in "X", "y", "lines":
            self.assertEqual(
                [v for chunk in chunks for v in getattr(chunk, part)], getattr(whole, part)
            )

    def test_it_reads_only_a_little_ahead(self):
        file = io.StringIO(many("{value},1.25,k{odd}", 200_000))
        next(cs.iter_csv(file, chunk_size=100))
        self.assertLess(file.tell(), 250_000)


class RealFiles(Case):
    def test_expected(self):
        for name, entry in json.loads(shared_data("real", "expected.json").read_text()).items():
            with self.subTest(name), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                data = cs.read_csv(shared_data("real", name), missing="drop", **entry["options"])
                found = len(data), len(data[0]), len(set(data.y))
                self.assertEqual(found, (entry["rows"], entry["features"], entry["classes"]))
                if entry["refused_without_options"]:
                    self.assertRaises(cs.CsvError, cs.read_csv, shared_data("real", name))

    def test_csv_spectrum(self):
        paths = sorted(shared_data("csv-spectrum").glob("*.csv"))
        self.assertTrue(paths)
        for path in paths:
            expected = json.loads(path.with_suffix(".json").read_bytes())
            data = cs.read_csv(path, label=None, categorical=list(expected[0]), missing="keep")
            self.assertEqual(
                data.X, [[v.strip() or None for v in row.values()] for row in expected]
            )
