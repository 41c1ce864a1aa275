import io

import centroidsim as cs

from ..helpers import Command, read, run, table, wobble

FOUR = "w,h,class\n1,10,a\n3,30,a\n7,70,b\n9,90,b\n"


class Roles(Command):
    def test_names_and_categories_travel_with_the_rows(self):
        def line(n):
            prose = f"this is a remark that runs on for many words, number {n}"
            return (
                f'{n},"Smith, {n}",{"uv"[n % 2]},{wobble(n)},"{prose}",{"st"[n % 3 > 0]},k{n % 2}'
            )

        data = read(table("id,who,sex,age,remark,port,class", line))
        self.assertEqual((data.feature_names, data.names[3]), (["age"], "Smith, 3"))
        whole = data.with_categories()
        self.assertEqual(
            (whole.feature_names, whole[3]), (["sex", "age", "port"], ["v", wobble(3), "s"])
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
            read(table("M,1.5,3", lambda n: f"{'MF'[n % 2]},{wobble(n)},{n % 5}"))

    def test_a_top_band(self):
        for band in "3+", "5more", "more":
            text = table("kids,pay,ok", lambda n: f"{[0, 1, 2, band][n % 4]},{wobble(n)},k{n % 2}")
            self.assertEqual(
                [row[0] for row in read(text).with_categories()][:4], ["0", "1", "2", band]
            )

    def test_codes(self):
        data = read(
            table(
                "fare,ticket,ok",
                lambda n: f"{wobble(n)},{'AB ' * (n % 4 == 0)}{1001 + n * 7 % 61},k{n % 2}",
            )
        )
        self.assertEqual(
            (data.with_categories().feature_names, data.names[0]), (["fare"], "AB 1001")
        )

    def test_a_few_quantities_among_words_are_still_words(self):
        text = table(
            "size,x,label",
            lambda n: f"{['big', 'small', 'wide', '1.5 m'][n % 4]},{wobble(n)},k{n % 2}",
        )
        self.assertEqual(read(text).with_categories()[3][0], "1.5 m")

    def test_a_header_over_nothing_but_text(self):
        text = table("colour,size,ripe", lambda n: f"{'rg'[n % 2]},{'sml'[n % 3]},{'yn'[n % 2]}")
        self.assertEqual(read(text, label=2).feature_names, ["colour", "size"])

    def test_serial_numbers_and_clocks(self):
        for name, value, is_feature in (
            ("StaffNumber", lambda n: n * n + 4, False),
            ("reading", lambda n: 50 + n * 0.25, True),
            ("time", lambda n: n // 4, False),
            ("time", lambda n: sorted(map(wobble, range(60)))[n], True),
            ("price", lambda n: n * n + 4, True),
        ):
            text = table(f"x,{name},label", lambda n: f"{wobble(n)},{value(n)},k{n % 2}")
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
                "x,label", lambda n: f"{'unknown' if n % every == 3 else wobble(n)},k{n % 2}"
            )
            status, _, err = run("centroids", "-", stdin=text)
            self.assertEqual((status, phrase in err, other in err), (1, True, False), err)
