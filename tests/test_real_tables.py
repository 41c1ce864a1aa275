"""Gaps, categories, names and order: the ways in which real tables differ from tidy ones."""

import gzip
import io
import warnings
from collections import namedtuple
from random import Random

import centroidsim as cs

from .support import Case, column, read, run
from .test_cli import Command

FOUR = "w,h,class\n1,10,a\n3,30,a\n7,70,b\n9,90,b\n"


def table(header, line, count=60):
    return header + "\n" + "".join(line(n) + "\n" for n in range(count))


def noise(n):
    return round(Random(n).uniform(1, 9), 2)


class Gaps(Command):
    def test_in_training(self):
        data = read("w,h,note,class\n1,10,,a\n3,,,a\n,30,5,a\n7,70,,b\n9,90,,b\n")
        streamed = cs.NearestCentroid()
        for row in range(len(data)):
            streamed.partial_fit(data[row : row + 1])
        joined = cs.NearestCentroid().fit(data[:2]).merge(cs.NearestCentroid().fit(data[2:]))
        for model in cs.NearestCentroid(), cs.NearestCentroid(center="median"):
            self.assertEqual(model.fit(data).centroids_, [[2, 20, 5], [8, 80, 5]])
        for model in streamed, joined:
            self.assertEqual(
                (model.centroids_, model.class_count_), ([[2, 20, 5], [8, 80, 5]], [3, 2])
            )

    def test_they_take_no_class_and_one_class_is_never_scored(self):
        text = "a,b,label\n1,1,p\n2,2,p\n9,,q\n8,,q\n"
        self.assertEqual(
            [row["class"] for row in self.records("centroids", "-", stdin=text)], ["p", "q"]
        )
        self.fails("nothing to tell apart", "evaluate", "-", "--missing", "drop", stdin=text)

    def test_in_a_query(self):
        for flags in ["--model", "centroid"], ["--model", "knn", "-k", "1"]:
            rows = self.records(
                "predict", self.fitted(*flags, text=FOUR), "-", stdin="w,h\n,85\n2,\n,\n"
            )
            self.assertEqual([row["prediction"] for row in rows], ["b", "a", None])
            self.assertEqual((rows[0]["status"], rows[0]["note"]), ("ok", "no value for w"))
        self.assertEqual(
            cs.NearestCentroid().fit(read(FOUR)).distances([None, 85]), {"b": 5, "a": 65}
        )

    def test_elsewhere_a_gap_is_the_columns_mean(self):
        rows = [[0, 0], [None, 4], [6, 0]]
        self.assertEqual(cs.pairwise_distances(rows)[1], [5, 0, 5])
        self.assertEqual(cs.NeighborIndex(rows).nearest([None, 5]), [(1, 1)])
        self.assertEqual(cs.StandardScaler().fit_transform(rows)[0][0], -1)
        self.assertEqual(cs.KMeans(1).fit([*rows, [None, None]]).labels_, [0, 0, 0, None])

    def test_every_marker_even_in_most_of_a_column(self):
        for marker in "<NA>", "<null>", "None", "-", ".", "nan", " NA ":
            text = table("x,y,label", lambda n: f"{noise(n)},{marker if n % 9 else n},k{n % 2}")
            self.assertEqual([row[1] for row in read(text)][8:11], [None, 9, None])

    def test_rows_keep_their_numbers(self):
        text = "a,b\n0,0\n1,\n0,1\n9,9\n9,8\n"
        for flags, rows in ([], [0, 1, 2, 3, 4]), (["--missing", "drop"], [0, 2, 3, 4]):
            found = self.records("cluster", "-", "-k", "2", *flags, stdin=text)
            self.assertEqual([row["row"] for row in found], rows)
            self.assertEqual(
                self.records("neighbors", "-", "--row", "3", *flags, stdin=text)[0]["row"], 4
            )

    def test_a_row_with_no_label_is_left_out_of_training_only(self):
        with self.assertWarnsRegex(cs.DataWarning, "no label"):
            data = read(FOUR + "5,50,\n")
        self.assertEqual((len(data), cs.NearestCentroid().fit(data).class_count_), (5, [2, 2]))
        self.assertEqual(cs.KNeighborsClassifier(1).fit(data).score(data), 1)
        self.assertEqual(self.records("centroids", "-", stdin=FOUR + "5,50,\n")[0]["w"], 2)

    def test_a_probable_marker_is_named(self):
        for marker in -200, -999, 9999, 500:
            text = table("x,label", lambda n: f"{marker if n % 9 == 0 else noise(n)},k{n % 2}")
            with self.assertWarnsRegex(cs.DataWarning, f"'x': {marker} recurs.*na_values="):
                read(text)
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            read(text, na_values=500)
            read(table("x,label", lambda n: f"{0 if n % 2 else 100 + noise(n)},k{n % 2}"))


class Order(Case):
    def test_every_tied_row_votes(self):
        labels = ["yes"] * 3 + ["no"] * 20
        model = cs.KNeighborsClassifier(5).fit(column(*[1] * 23), labels)
        self.assertEqual(
            (model.predict_one([1]), model.predict_proba([[1]])), ("no", [[20 / 23, 3 / 23]])
        )
        for rows, labels in (column(1, 3), "za"), (column(3, 1), "az"):
            self.assertEqual(
                cs.KNeighborsClassifier(1).fit(rows, list(labels)).predict_one([2]), "a"
            )

    def test_shuffling_changes_no_setting(self):
        random = Random(0)
        rows = [[random.gauss(n % 3 * 4, 1), random.random()] for n in range(2100)]
        shuffled = random.sample(rows, len(rows))
        self.assertEqual(cs.suggest_eps(rows), cs.suggest_eps(shuffled))
        self.assertEqual(cs.choose_k(rows[:60]), cs.choose_k(rows[59::-1]))

    def test_a_border_row_halfway_between_two_clusters(self):
        rows = column(0, 0.5, 1, 2, 5, 8, 9, 9.5, 10)
        for ordered in rows, rows[::-1]:
            labels = dict(
                zip(map(tuple, ordered), cs.DBSCAN(3, min_samples=4).fit_predict(ordered))
            )
            self.assertEqual(labels[5,], labels[0,])


class Roles(Command):
    def test_names_and_categories_travel_with_the_rows(self):
        def line(n):
            prose = f"this is a remark that runs on for many words, number {n}"
            return f'{n},"Smith, {n}",{"uv"[n % 2]},{noise(n)},"{prose}",{"st"[n % 3 > 0]},k{n % 2}'

        data = read(table("id,who,sex,age,remark,port,class", line))
        self.assertEqual((data.feature_names, data.names[3]), (["age"], "Smith, 3"))
        whole = data.with_categories()
        self.assertEqual(
            (whole.feature_names, whole[3]), (["sex", "age", "port"], ["v", noise(3), "s"])
        )
        for part in data[5:9], data.take([7, 2]), cs.train_test_split(data)[1]:
            numbers = [int(name[7:]) for name in part.names]
            self.assertEqual(part.with_categories().X, whole.take(numbers).X)
        self.assertEqual(read("id,x,label\n7,1.5,a\n9,2.5,b\n").names, ["7", "9"])
        chunks = cs.iter_csv(
            io.StringIO(table("id,who,sex,age,remark,port,class", line)), chunk_size=7
        )
        self.assertEqual([row for chunk in chunks for row in chunk.with_categories()], whole.X)

    def test_a_count_is_not_taken_for_the_label(self):
        with self.refused("'dept', 'left', 'years'", "label="):
            read("dept,left,pay,years\nx,no,10.5,1\ny,yes,20.5,2\nx,no,30.5,1\ny,yes,15.5,2\n")
        with self.refused("column 0, 2"):
            read(table("M,1.5,3", lambda n: f"{'MF'[n % 2]},{noise(n)},{n % 5}"))

    def test_a_top_band(self):
        for band in "3+", "5more", "more":
            text = table("kids,pay,ok", lambda n: f"{[0, 1, 2, band][n % 4]},{noise(n)},k{n % 2}")
            self.assertEqual(
                [row[0] for row in read(text).with_categories()][:4], ["0", "1", "2", band]
            )

    def test_codes(self):
        data = read(
            table(
                "fare,ticket,ok",
                lambda n: f"{noise(n)},{'AB ' * (n % 4 == 0)}{1001 + n * 7 % 61},k{n % 2}",
            )
        )
        self.assertEqual(
            (data.with_categories().feature_names, data.names[0]), (["fare"], "AB 1001")
        )

    def test_a_few_quantities_among_words_are_still_words(self):
        text = table(
            "size,x,label",
            lambda n: f"{['big', 'small', 'wide', '1.5 m'][n % 4]},{noise(n)},k{n % 2}",
        )
        self.assertEqual(read(text).with_categories()[3][0], "1.5 m")

    def test_a_header_over_nothing_but_text(self):
        text = table("colour,size,ripe", lambda n: f"{'rg'[n % 2]},{'sml'[n % 3]},{'yn'[n % 2]}")
        self.assertEqual(read(text, label=2).feature_names, ["colour", "size"])

    def test_serial_numbers_and_clocks(self):
        for name, value, is_feature in (
            ("StaffNumber", lambda n: n * n + 4, False),
            ("reading", lambda n: 50 + n * 0.25, False),
            ("time", lambda n: n // 4, False),
            ("time", lambda n: sorted(map(noise, range(60)))[n], True),
            ("price", lambda n: n * n + 4, True),
        ):
            text = table(f"x,{name},label", lambda n: f"{noise(n)},{value(n)},k{n % 2}")
            self.assertEqual(name in read(text).feature_names, is_feature, text[:40])
        self.assertEqual(read(table("x,label", lambda n: f"{n},k{n % 2}")).feature_names, ["x"])

    def test_years_as_names(self):
        data = read("Country,2019,2020\nAa,10.5,11.5\nBb,30.1,32.2\n", label=None)
        self.assertEqual((data.feature_names, data.names), (["2019", "2020"], ["Aa", "Bb"]))

    def test_one_class_in_two_spellings(self):
        self.assertEqual(read("x,class\n1,0\n2,1\n3,0.0\n4,1.0\n").y, list("0101"))
        self.assertEqual(len(set(read("x,class\n1,1\n2,01\n3,1.1\n4,1.10\n").y)), 4)
        train, test = "x,class\n1,0\n2,0\n8,1\n9,1\n", self.file("x,class\n1,0.0\n9,1.0\n")
        flags = "--metric", "euclidean", "--model", "centroid"
        self.assertEqual(
            self.records("evaluate", "-", "--test", test, *flags, stdin=train)[0]["accuracy"], 1
        )

    def test_test_labels_that_differ(self):
        test = self.file("w,h,class\n1,10,a.\n9,90,b.\n")
        self.fails(
            "one is 'a.', where training has 'a'", "evaluate", "-", "--test", test, stdin=FOUR
        )
        with self.refused("'a.'", "'a'"):
            cs.NearestCentroid().fit(read(FOUR)).score(cs.read_csv(test))

    def test_the_remedy_fits_the_fault(self):
        for every, phrase, other in (
            (4, "--na-values", "--bad-rows"),
            (60, "--bad-rows", "--ignore"),
        ):
            text = table(
                "x,label", lambda n: f"{'unknown' if n % every == 3 else noise(n)},k{n % 2}"
            )
            status, _, err = run("centroids", "-", stdin=text)
            self.assertEqual((status, phrase in err, other in err), (1, True, False), err)


class Forms(Command):
    def test_comments(self):
        for text in (
            "# u v kind\n1 2 a\n# restarted\n3 4 b\n",
            "# Log\n#u,v,kind\n1,2,a\n#9,9,z\n3,4,b\n",
        ):
            data = read(text)
            self.assertEqual((data.feature_names, data.X), (["u", "v"], [[1, 2], [3, 4]]))
        self.assertEqual(read("#,x,label\n1,2.5,a\n2,3.5,b\n").feature_names, ["x"])
        self.assertEqual(read("label,x\n#f00,1.5\nblue,2.5\n").y, ["#f00", "blue"])
        self.assertEqual(read("x,y,label\n#N/A,1.5,a\n2,2.5,b\n").X, [[None, 1.5], [2, 2.5]])

    def test_gzip_and_other_formats(self):
        packed = gzip.compress(FOUR.encode())
        self.assertEqual(cs.read_csv(self.file(packed, "rows.csv.gz")).X, read(FOUR).X)
        for content, name, phrase in (
            (packed[:-9], "rows.gz", "unzipped"),
            (b"PK\x03\x04\xff", "rows.csv", "a workbook"),
            (FOUR, "rows.xlsx", "a workbook"),
            ('[\n {"w": 1},\n {"w": 2}\n]', "rows.txt", "JSON, not"),
            ('{"w": 1}\n{"w": 2}\n', "rows.txt", "JSON Lines"),
            ("% notes\n@RELATION x\n@data\n1,a\n", "rows.txt", "ARFF"),
        ):
            with self.refused(phrase, kind=cs.CsvError):
                cs.read_csv(self.file(content, name))

    def test_signs_as_labels_and_our_own_csv(self):
        model = self.fitted(text="x,class\n1,-\n2,-\n8,+\n9,+\n")
        out = run("predict", model, "-", "--format", "csv", stdin="x\n1\n9\n")[1]
        self.assertEqual([line.split(",")[1] for line in out.splitlines()[1:]], ["-", "+"])
        out = run("centroids", "-", "--format", "csv", stdin="x,class\n1,=a\n2,-b\n")[1]
        self.assertEqual(("'=a" in out, read(out).y), (True, ["-b", "=a"]))

    def test_a_new_file_has_its_own_encoding(self):
        text, model = "gr\u00f6\u00dfe,class\n1,a\n9,b\n", self.folder() / "model.json"
        run(
            "fit",
            self.file(text.encode("cp1252")),
            "--encoding=cp1252",
            "--scale=none",
            "-o",
            model,
        )
        for encoding in "utf-8", "cp1252":
            rows = self.records("predict", model, self.file(text.encode(encoding)))
            self.assertEqual([row["prediction"] for row in rows], ["a", "b"])

    def test_no_header_and_no_label(self):
        model = self.fitted(text="kind,id,w,h\na,1,0,1\nb,2,10,5\n")
        self.assertEqual(self.records("predict", model, "-", stdin="7,9,5\n")[0]["prediction"], "b")

    def test_hamming_on_text(self):
        rows = self.records(
            "matrix", "-", "--metric", "hamming", stdin="c,s\nred,S\nred,L\nblue,M\n"
        )
        self.assertEqual([rows[0]["1"], rows[0]["2"], rows[1]["2"]], [1, 2, 2])


class InPython(Case):
    def test_constant_but_for_rounding(self):
        for scaler in cs.MinMaxScaler(), cs.StandardScaler():
            self.assertEqual(scaler.fit_transform(column(0.3, 0.1 + 0.2, 0.3)), column(0, 0, 0))
            self.assertClose(scaler.transform_one([1.3]), [1])
            with self.refused("numbers as text"):
                scaler.fit(column("1.5", "2.5"))

    def test_named_tuples_and_dicts_keep_their_names(self):
        Row, Swapped = namedtuple("Row", "w h"), namedtuple("Swapped", "h w")
        rows = [Row(1, 9), Row(2, 8), Row(8, 2), Row(9, 1)]
        train, _, labels, _ = cs.train_test_split(rows, list("ttww"))
        model = cs.NearestCentroid().fit(train, labels)
        self.assertEqual(
            (model.predict([Swapped(9, 1)]), model.predict_one(Swapped(1, 9))), (["t"], "w")
        )
