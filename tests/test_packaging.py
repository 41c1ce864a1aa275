"""The wheel, the source package and the single file. `.ci/offline` installs and runs them."""

import re
import sys
import tarfile
from unittest import mock
from zipfile import ZipFile

from .helpers import ROOT, Case, need, python


class Packages(Case):
    def setUp(self):
        with mock.patch.object(sys, "path", [str(ROOT / ".build"), *sys.path]):
            self.backend = need("backend")
        self.here = self.folder()

    def test_the_source_package_has_all_that_the_tests_read(self):
        with tarfile.open(self.here / self.backend.build_sdist(self.here)) as archive:
            names = {name.partition("/")[2] for name in archive.getnames()}
        wanted = "tests/__init__.py tests/saved_models/v1/knn.json examples/iris.py docs/api.md"
        self.assertLessEqual({*wanted.split(), ".build/backend.py", "PKG-INFO"}, names)

    def test_the_source_package_is_the_same_at_any_time_and_names_its_licence(self):
        path = self.here / self.backend.build_sdist(self.here)
        first = path.read_bytes()
        with mock.patch("time.time", return_value=2e9):
            self.backend.build_sdist(self.here)
        self.assertEqual(path.read_bytes(), first)
        with tarfile.open(path) as archive:
            about = archive.extractfile(f"{self.backend.NAME}/PKG-INFO").read()
        found = need("packaging.metadata").Metadata.from_email(about)
        self.assertEqual((found.license_expression, found.license_files), ("MIT", ["LICENSE"]))

    def test_an_editable_install_gives_only_the_package(self):
        with ZipFile(self.here / self.backend.build_editable(self.here)) as wheel:
            wheel.extractall(self.here)
        script = (
            "import site; site.addsitedir('.'); import centroidsim as cs; print(cs.__file__); "
            "import examples"
        )
        done = python("-I", "-S", "-c", script, cwd=self.here)
        self.assertEqual(done.stdout.strip(), str(ROOT / "centroidsim" / "__init__.py"))
        self.assertIn("No module named 'examples'", done.stderr)

    def test_the_packages_page_has_no_link_that_leads_nowhere(self):
        render = need("readme_renderer.markdown").render
        with ZipFile(self.here / self.backend.build_wheel(self.here)) as wheel:
            page = wheel.read(f"{self.backend.NAME}.dist-info/METADATA").decode()
        html = render(page.partition("\n\n")[2])
        self.assertIn("its maths is written by hand", html)
        self.assertEqual(re.findall(r'(?:href|src)="(?!https?:|#)([^"]*)"', html), [])

    def test_the_single_file_gives_each_exit_status(self):
        def pyz(*words):
            return python("-I", self.here / "centroidsim.pyz", *words, cwd=self.here)

        python(ROOT / ".build" / "pyz.py", cwd=self.here)
        self.assertIn("euclidean: Iris-setosa", pyz("classify", "sample:iris", "5,3,1,0").stdout)
        self.assertEqual(pyz("fit", "sample:iris", "-o", "model.json").returncode, 0)
        self.assertEqual(pyz("classify", "absent.csv", "1").returncode, 1)
        (self.here / "rows.csv").write_text("5,3,1,0\n5,x,1,0\n")
        self.assertEqual(pyz("predict", "model.json", "rows.csv", "--strict").returncode, 3)

    def test_an_old_python_gets_one_sentence(self):
        done = python("-c", "import sys; sys.version_info = 3, 14; import centroidsim")
        self.assertRegex(done.stderr, r"\Acentroidsim needs Python 3\.15 or later, [^\n]*\n\Z")
