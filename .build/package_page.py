"""The package's own page, where a link to a file would lead nowhere.

So the page is the README followed by the whole manual, and each link leads to a heading on it.
"""

from __future__ import annotations

import re
from pathlib import Path


def package_page(root: Path) -> str:
    """The page, in Markdown."""
    readme = (root / "README.md").read_text("utf-8")
    names = dict.fromkeys(re.findall(r"(?m)^\| \[.*?\]\(docs/(\w+\.md)\)", readme))
    pages = {
        "README.md": readme,
        **{name: (root / "docs" / name).read_text("utf-8") for name in names},
    }
    anchors = _anchors(pages)
    return "\n".join(_relinked(name, text, anchors) for name, text in pages.items())


def _anchors(pages: dict[str, str]) -> dict[tuple[str, str], str]:
    """For each page and each of its headings, the anchor on the joined page."""
    anchors: dict[tuple[str, str], str] = {}
    seen: list[str] = []
    for name, text in pages.items():
        for heading in re.findall(r"(?m)^#+ (.*)", re.sub(r"(?ms)^```.*?^```", "", text)):
            plain = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            anchors[name, plain] = f"{plain}-{seen.count(plain)}" if plain in seen else plain
            anchors.setdefault((name, ""), anchors[name, plain])
            seen.append(plain)
    return anchors


def _relinked(name: str, text: str, anchors: dict[tuple[str, str], str]) -> str:
    def link(found: re.Match[str]) -> str:
        picture, words, path, heading = found.groups("")
        page = Path(path).name or name
        if page.endswith(".md") and (page, "") in anchors:
            return f"[{words}](#{anchors[page, heading]})"
        path = path.replace("../", "")
        return "" if picture else words if path in words else f"{words} (`{path}` in the source)"

    return re.sub(r"(!?)\[([^\[\]]+)\]\(([\w./]*)#?([\w-]*)\)", link, text)
