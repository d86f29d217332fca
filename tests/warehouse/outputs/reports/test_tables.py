"""The paging and filtering of tables, and the links to other databases."""

import pytest

from gowh.warehouse.outputs.reports.external_links import find_external_link
from gowh.warehouse.outputs.reports.tables import Table, TableView
from gowh.warehouse.store.steps import Rows

ROWS = Rows(["number", "parity"], [(number, ["even", "odd"][number % 2]) for number in range(7)])


@pytest.mark.parametrize(
    ("query", "expected_numbers"),
    [
        (None, [0, 1, 2, 3, 4]),
        ({}, [0, 1]),
        ({"other.page": "2"}, [0, 1]),
        ({"rows.page": "99"}, [6]),
        ({"rows.page": "2", "rows.parity": "odd"}, [5]),
        ({"rows.text": " EVE"}, [0, 2]),
        ({"rows.parity": "absent", "rows.page": "3"}, []),
    ],
)
def test_query_selects_rows(query, expected_numbers):
    view = TableView("rows", Table(ROWS, 2, ["parity"], max_report_rows=5), query)
    assert [record["number"] for record in view.records] == expected_numbers


@pytest.mark.parametrize(
    ("identifier", "expected_url"),
    [
        ("7157", "https://www.ncbi.nlm.nih.gov/gene/7157"),
        ("ENSG00000141510", "https://www.ensembl.org/id/ENSG00000141510"),
        ("FB:FBgn0000490", "https://flybase.org/reports/FBgn0000490"),
        ("SGD:S000000970", "https://www.yeastgenome.org/locus/S000000970"),
        ("MGI:MGI:98834", "https://www.informatics.jax.org/marker/MGI:98834"),
        ("Reactome:R-HSA-166753", "https://reactome.org/content/detail/R-HSA-166753"),
        ("local:g1", None),
        ("PMID:1/../2", None),
    ],
)
def test_identifier_links_to_its_database(identifier, expected_url):
    link = find_external_link(identifier)
    assert (link and link.url) == expected_url
