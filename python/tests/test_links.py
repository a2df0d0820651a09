"""Every relative link in the tracked Markdown files leads to a tracked file, and to its heading."""

import os
import posixpath
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

import pytest

FENCED = re.compile(r"^ *(`{3,}|~{3,}).*?^ *\1", re.MULTILINE | re.DOTALL)
CODE = re.compile(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)")
HEADING = re.compile(r"^#{1,6} +(.*?) *$", re.MULTILINE)
TARGET = re.compile(r"""(?:\]\(|^\[[^\]\n]+\]: *|\b(?:href|src)=")<?([^\s)>"]+)""", re.MULTILINE)


def checkout() -> Path:
    """.ci/check-python goes from the checkout to a copy of these tests, and runs them there."""
    for folder in (Path(__file__).parents[2], Path(os.environ.get("OLDPWD", "."))):
        if (folder / ".ci/check-python").is_file():
            return folder
    pytest.fail("Neither these tests nor the shell's previous folder lie in a checkout.")


def anchors(page: str) -> set[str]:
    """As GitHub makes them from the headings, with a number after each repeat."""
    found: set[str] = set()
    for heading in HEADING.findall(FENCED.sub("", page)):
        words = re.sub(r"\]\(.*?\)|[^\w -]", "", heading.lower()).replace(" ", "-")
        anchor, repeats = words, 0
        while anchor in found:
            repeats += 1
            anchor = f"{words}-{repeats}"
        found.add(anchor)
    return found


def broken_links(pages: dict[str, str], files: list[str]) -> Iterator[str]:
    paths = {*files, *(str(folder) for file in files for folder in PurePosixPath(file).parents)}
    headings = {name: anchors(page) for name, page in pages.items()}
    for name, page in pages.items():
        for target in TARGET.findall(CODE.sub("", FENCED.sub("", page))):
            url = urlsplit(target)
            if url.scheme or url.netloc:
                continue
            joined = posixpath.join(posixpath.dirname(name), unquote(url.path))
            path = posixpath.normpath(joined) if url.path else name
            if path not in paths:
                yield f"{name}: {target} names no tracked file"
            elif url.fragment and path in pages and unquote(url.fragment) not in headings[path]:
                yield f"{name}: {target} names no heading"


def test_every_link_of_the_manual_leads_somewhere():
    root = checkout()
    listing = subprocess.check_output(["git", "ls-files", "-z"], cwd=root, encoding="utf-8")
    files = listing.split("\0")[:-1]
    pages = {name: (root / name).read_text("utf-8") for name in files if name.endswith(".md")}
    assert "README.md" in pages
    broken = list(broken_links(pages, files))
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("[a](b.md#whats-in-openvmtoml) [b](b.md#again-1) [c](#top) [d](../docs) ![e](p.svg)", 0),
        ("[a](https://example.com/gone#x) `[b](gone.md)`\n```\n[c](gone.md)\n```", 0),
        ("[two\n`lines`](gone.md)", 1),
        ("![a](gone.svg)", 1),
        ('<img src="gone.svg">', 1),
        ("[a]: gone.md", 1),
        ("[a](b.md#again-2)", 1),
        ("[a](b.md#comment)", 1),
        ("[a](#again)", 1),
    ],
)
def test_only_a_missing_file_or_heading_is_reported(text, count):
    other = "# What's in `openvm.toml`?\n## Again\n## Again\n```sh\n# comment\n```\n"
    pages = {"docs/a.md": f"# Top\n{text}", "docs/b.md": other}
    assert len(list(broken_links(pages, [*pages, "docs/p.svg"]))) == count
