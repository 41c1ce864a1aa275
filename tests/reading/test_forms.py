import gzip

import centroidsim as cs

from ..helpers import Command, read, run

FOUR = "w,h,class\n1,10,a\n3,30,a\n7,70,b\n9,90,b\n"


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
