"""Report files, rendered in Chromium."""

import pytest

import gowh
from tests.support.special_character_warehouse import FORMULA, SCRIPT_TAG
from tests.support.synthetic_corpus import CLOCK, FLOWER, UNUSED_TERM
from tests.support.web_app import list_clipped_elements

SUBJECTS = {
    "overview": {},
    "gene": {"gene": FORMULA},
    "diff": {"diff": (SCRIPT_TAG, "arabidopsis-2020-01-15")},
    "diff of releases": {"diff": ("go-2020-01-01",) * 2},
    **{f"run {run}": {"run": run} for run in range(1, 7)},
}


@pytest.fixture
def open_report(special_character_warehouse, page, tmp_path):
    def write_and_open(**subject):
        gowh.report(path := tmp_path / "report.html", db=special_character_warehouse.db, **subject)
        page.goto(path.as_uri())
        return page

    return write_and_open


@pytest.mark.parametrize("name", SUBJECTS)
def test_report_is_self_contained_escapes_html_and_lists_inputs(
    special_character_warehouse, open_report, page, name
):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    open_report(**SUBJECTS[name])
    assert len(requests) == 1
    assert page.locator("script, a[href^='/']").count() == 0
    if name in ("overview", "gene", "diff", "run 1", "run 2", "run 6"):
        assert SCRIPT_TAG in page.inner_text("body")
    footer = page.inner_text("footer")
    assert "CC BY 4.0" in footer
    assert "DuckDB" in footer
    assert (
        special_character_warehouse.fetch_column("SELECT sha256 FROM release")[0] in footer
    ) == (name != "run 6")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert list_clipped_elements(page) == []


def test_term_statuses_differ_in_shape_and_label(open_report):
    page = open_report(gene="ODD")
    styles = set()
    for term_id, label in (FLOWER, FLOWER), (CLOCK, "+ added"), (UNUSED_TERM, "? suggested"):
        box = page.locator("g.box", has_text=term_id)
        assert box.text_content().strip().endswith(label)
        styles.add(
            box.locator("rect").evaluate(
                "e => getComputedStyle(e).rx + getComputedStyle(e).strokeDasharray"
            )
        )
    assert len(styles) == 3


def test_gene_benchmark_table_matches_view(special_character_warehouse, open_report):
    page = open_report(run=4)
    cells = (
        page.locator("table.results").first.locator("tr", has_text="AvgROC").locator("td").all()[1:]
    )
    query = """SELECT mean, sd, is_comparable, is_best FROM benchmark_result
        WHERE (aspect, metric) = ('BP', 'avg_roc') ORDER BY method"""
    expected = special_character_warehouse.fetch_rows(query)
    for cell, (mean, sd, is_bold, is_best) in zip(cells, expected, strict=True):
        assert cell.inner_text().startswith(f"{100 * mean:.2f} ± {100 * sd:.2f}")
        assert (cell.locator("strong").count(), cell.locator("small").count()) == (
            is_bold,
            not is_best,
        )
    assert "AUC difference" in page.locator(".chart svg").first.text_content()


def test_paper_benchmark_table_matches_view(special_character_warehouse, open_report):
    page = open_report(run=5)
    query = """SELECT mrr FROM paper_benchmark WHERE (experiment, aspect, k) = ('hash', 'all', 10)
        ORDER BY method"""
    best, worse = page.locator("table.results").first.locator("tbody td:nth-last-child(3)").all()
    assert [cell.inner_text()[:5] for cell in (best, worse)] == [
        f"{mrr:.3f}" for mrr in special_character_warehouse.fetch_column(query)
    ]
    assert (best.locator("strong").count(), worse.locator("strong").count()) == (1, 0)
    assert "p = " in worse.inner_text()
    assert "Labels of the paper" in page.locator(".chart svg").text_content()


def test_command_derives_file_name_and_rejects_overwrite_and_multiple_subjects(
    special_character_warehouse,
):
    assert "Run-1-predict.html" in special_character_warehouse.run_cli("report", "--run", 1).stdout
    assert "exists" in special_character_warehouse.run_cli("report", "--run", 1).stderr
    assert (
        "only one of --run, --gene and --diff"
        in special_character_warehouse.run_cli("report", "--run", 1, "--gene", "ODD").stderr
    )
