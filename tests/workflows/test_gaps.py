import warnings

import centroidsim as cs

from ..helpers import Command, read, table, wobble

FOUR = "w,h,class\n1,10,a\n3,30,a\n7,70,b\n9,90,b\n"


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
            text = table("x,y,label", lambda n: f"{wobble(n)},{marker if n % 9 else n},k{n % 2}")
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
            text = table("x,label", lambda n: f"{marker if n % 9 == 0 else wobble(n)},k{n % 2}")
            with self.assertWarnsRegex(cs.DataWarning, f"'x': {marker} recurs.*na_values="):
                read(text)
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            read(text, na_values=500)
            read(table("x,label", lambda n: f"{0 if n % 2 else 100 + wobble(n)},k{n % 2}"))
