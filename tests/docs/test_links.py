"""The manual's links and paths lead somewhere, as do the source's references to the manual."""

import re

import pytest

from .pages import DOCS, ROOT

PAGES = [*sorted(ROOT.glob("*.md")), ROOT / "puzzles" / "README.md", *sorted(DOCS.rglob("*.md"))]


def prose(path):
    return re.sub(r"```.*?```", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)


def resolves(path, anchor):
    if not (anchor and path.exists()):
        return path.exists()
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_to_a_file_and_a_heading(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page))
    assert [link for link in links if not resolves(page.parent / (link[0] or page.name), link[1])] == []


@pytest.mark.parametrize("page", sorted(DOCS.glob("*.md")), ids=lambda page: page.name)
def test_source_paths_and_test_modules_exist(page):
    text = prose(page)
    paths = re.findall(r"`((?:kingsolve|kernels|tests|docs|\.ci)/[\w./-]*)`", text)
    modules = [name.replace(".", "/") for name in re.findall(r"\btests(?:\.\w+)+", text)]
    missing = [path for path in paths if not (ROOT / path).exists()]
    missing += [path for path in modules if not (ROOT / path).is_dir() and not (ROOT / f"{path}.py").exists()]
    assert missing == []


def test_pages_that_the_source_names_exist():
    named = {
        reference
        for folder in ("kingsolve", "kernels")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".pyx", ".pxd", ".toml")
        for reference in re.findall(r"docs/([\w/-]+\.md)#?([\w-]*)", path.read_text(encoding="utf-8"))
    }
    assert named
    assert [(name, anchor) for name, anchor in named if not resolves(DOCS / name, anchor)] == []


def test_the_readme_links_to_every_page():
    readme = prose(ROOT / "README.md")
    paths = [page.relative_to(ROOT).as_posix() for page in DOCS.rglob("*.md")]
    assert [path for path in paths if f"]({path})" not in readme] == []
