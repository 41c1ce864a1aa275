"""Builds the wheel and the source package with the standard library alone (PEP 517 and 660).

pip therefore has nothing to fetch, and `pip install .` works with no network and no setuptools.
The project's details are read from setup.cfg.
"""

import re
import tarfile
from base64 import urlsafe_b64encode
from configparser import ConfigParser
from gzip import GzipFile
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

ROOT = Path(__file__).resolve().parents[1]
VERSION = re.findall(
    r'__version__ = "(.*)"', (ROOT / "centroidsim/__init__.py").read_text("utf-8")
)[0]
NAME = f"centroidsim-{VERSION}"
_SOURCES = "centroidsim tests examples docs .build .ci README.md LICENSE setup.cfg pyproject.toml"
_WHEEL = "Wheel-Version: 1.0\nGenerator: centroidsim\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_FINDER = """\
import sys
from importlib.machinery import PathFinder


class Finder:
    def find_spec(name, path=None, target=None):
        return PathFinder.find_spec(name, [{!r}]) if name == "centroidsim" else None


sys.meta_path.append(Finder)
"""
# A fixed date makes each build the same, byte for byte.
_DATE, _SECONDS = (2020, 1, 1, 0, 0, 0), 1577836800


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    return _wheel(wheel_directory, files_in("centroidsim"))


def build_editable(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    # The checkout itself must stay off the path, or `tests` could be imported from anywhere.
    finder = _FINDER.format(str(ROOT)).encode()
    return _wheel(
        wheel_directory, {"centroidsim.pth": b"import _centroidsim\n", "_centroidsim.py": finder}
    )


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    files = {**files_in(*_SOURCES.split()), "PKG-INFO": _metadata().encode()}
    with (
        GzipFile(Path(sdist_directory, f"{NAME}.tar.gz"), "wb", mtime=_SECONDS) as packed,
        tarfile.open(fileobj=packed, mode="w") as archive,
    ):
        for name, data in files.items():
            entry = tarfile.TarInfo(f"{NAME}/{name}")
            entry.size, entry.mtime = len(data), _SECONDS
            archive.addfile(entry, BytesIO(data))
    return f"{NAME}.tar.gz"


def files_in(*places: str) -> dict[str, bytes]:
    """The content of these files, and of all the files in these folders, by relative path."""
    paths = (
        path for place in places for path in [ROOT / place, *sorted((ROOT / place).glob("**/*"))]
    )
    found = {path.relative_to(ROOT).as_posix(): path for path in paths if path.is_file()}
    return {
        name: path.read_bytes()
        for name, path in found.items()
        if not re.search(r"/(__pycache__|\.)", name)
    }


def add_to_zip(archive: ZipFile, files: dict[str, bytes]) -> None:
    """Add files that anyone may read."""
    for name, data in files.items():
        entry = ZipInfo(name, _DATE)
        entry.external_attr = 0o100644 << 16
        archive.writestr(entry, data, ZIP_DEFLATED)


def _settings() -> ConfigParser:
    settings = ConfigParser()
    settings.read(ROOT / "setup.cfg", "utf-8")
    return settings


def _metadata() -> str:
    about, python = _settings()["metadata"], _settings()["options"]["python_requires"]
    fields = [
        "Metadata-Version: 2.4",
        f"Name: {about['name']}",
        f"Version: {VERSION}",
        f"Summary: {about['description']}",
        f"License-Expression: {about['license']}",
        "License-File: LICENSE",
        *(f"Classifier: {line}" for line in about["classifiers"].strip().splitlines()),
        f"Requires-Python: {python}",
        "Description-Content-Type: text/markdown",
    ]
    return "\n".join(fields) + "\n\n" + _page()


def _page() -> str:
    """The README, less its links to files, which would lead nowhere on the package's own page."""
    text = re.sub(r"!\[.*?\]\(.*?\)", "", (ROOT / "README.md").read_text("utf-8"))
    return re.sub(r"\[([^\[\]]+)\]\([\w./#-]*\)", r"\1", text)


def _wheel(folder: str, files: dict[str, bytes]) -> str:
    scripts = _settings()["options.entry_points"]["console_scripts"]
    texts = {
        "METADATA": _metadata(),
        "WHEEL": _WHEEL,
        "entry_points.txt": f"[console_scripts]{scripts}\n",
    }
    about = {name: text.encode() for name, text in texts.items()}
    about["licenses/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files = {**files, **{f"{NAME}.dist-info/{name}": data for name, data in about.items()}}
    record, wheel = f"{NAME}.dist-info/RECORD", f"{NAME}-py3-none-any.whl"
    lines = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    with ZipFile(Path(folder, wheel), "w") as archive:
        add_to_zip(archive, {**files, record: "".join([*lines, f"{record},,\n"]).encode()})
    return wheel


def _digest(data: bytes) -> str:
    return urlsafe_b64encode(sha256(data).digest()).decode().rstrip("=")
