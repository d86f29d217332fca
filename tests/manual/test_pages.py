import re

import pytest

from tests.manual.pages import DOCS, PAGES


@pytest.mark.parametrize("name", PAGES)
def test_generated_page_is_current(name):
    assert (DOCS / name).read_text("utf-8") == PAGES[name](), "run `python -m tests.manual`"


def test_dictionary_traces_columns_through_macros_and_unions():
    text = (DOCS / "dictionary.md").read_text("utf-8")

    def find_source_columns(relation, column):
        return re.search(rf"(?s)### {relation}\n.*?\| `{column}` [^\n]*\| ([^|\n]*) \|\n", text)[1]

    assert find_source_columns("gene_term", "term_id") == "history.term_ancestor.ancestor_id"
    assert (
        find_source_columns("holding", "dated")
        == "history.release.released_on, history.snapshot.taken_on"
    )


def test_links_resolve_to_existing_pages_and_headings():
    for page in [DOCS.parent / "README.md", *DOCS.glob("*.md")]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target_path = page.parent / target if target else page
            assert target_path.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target_path.read_text(), re.MULTILINE)
                anchors = [
                    re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
                    for heading in headings
                ]
                assert anchor in anchors, (page.name, target, anchor)
