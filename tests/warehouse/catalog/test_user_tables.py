from datetime import date

import duckdb
import pytest

import gowh
from tests.support.input_builders import B, build_gaf, build_obo, build_row

PLAIN_CSV = "gene,code,n,lfc,day\nNA,007,1,-1.5,2020-01-02\nt,1E5,2,NA,\nf,3,3,2.5e-3,2021-03-04\n"
EXPECTED_ROWS = [
    ("NA", "007", 1, -1.5, date(2020, 1, 2)),
    ("t", "1E5", 2, None, None),
    ("f", "3", 3, 0.0025, date(2021, 3, 4)),
]
FORMAT_VARIANTS = {
    "plain": PLAIN_CSV,
    "german": "\ufeffMeine Gene;;;;\r\n;;;;\r\n"
    + PLAIN_CSV.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
    "tabs, padded": PLAIN_CSV.replace(",", " \t").replace("\n", "\t\t\n\n"),
    "titled": "Results of 2020\n" + PLAIN_CSV,
}


@pytest.fixture(scope="module")
def loaded_warehouse(create_warehouse):
    warehouse = create_warehouse()
    warehouse.load(build_obo())
    return warehouse


@pytest.mark.parametrize("variant", FORMAT_VARIANTS)
def test_format_variants_yield_same_table(loaded_warehouse, variant):
    summary = loaded_warehouse.load(FORMAT_VARIANTS[variant], table="hits", force=True)
    assert summary["columns"][0] == "gene VARCHAR, code VARCHAR, n BIGINT, lfc DOUBLE, day DATE"
    assert loaded_warehouse.fetch_rows("FROM my.hits") == EXPECTED_ROWS


def test_ambiguous_values_are_stored_as_text(loaded_warehouse):
    loaded_warehouse.load('a;"b""; DROP";c\n1,234;01/02/2024;1.200\n', table="ambiguous")
    assert gowh.sql("FROM my.ambiguous", db=loaded_warehouse.db).to_dict("records") == [
        {"a": "1,234", 'b"; DROP': "01/02/2024", "c": "1.200"}
    ]


def test_parquet_column_types_are_preserved(loaded_warehouse):
    path = loaded_warehouse.directory / "x [1]*.bin"
    duckdb.sql("SELECT [1, 2] AS numbers").write_parquet(str(path))
    gowh.load(path, table="my.list_values", db=loaded_warehouse.db)
    assert loaded_warehouse.fetch_rows("FROM my.list_values") == [([1, 2],)]


def test_user_table_persists_across_load_upgrade_and_prune_until_removed(warehouse, monkeypatch):
    warehouse.load(PLAIN_CSV, table="hits")
    warehouse.load(build_obo(), build_gaf(build_row("P1", B)))
    monkeypatch.setattr(
        "gowh.warehouse.store.definitions.compute_checksum", lambda: "later-version-checksum"
    )
    gowh.prune(keep=1, db=warehouse.db)
    assert warehouse.fetch_rows("FROM my.hits") == EXPECTED_ROWS
    assert "my.hits" in gowh.status(db=warehouse.db)["name"].tolist()
    gowh.remove("my.hits", db=warehouse.db)
    assert warehouse.fetch_rows("FROM duckdb_tables() WHERE schema_name = 'my'") == []


@pytest.mark.parametrize(
    ("content", "options", "message_pattern"),
    [
        (PLAIN_CSV, {"table": "TAKEN"}, "exists.*--force"),
        (PLAIN_CSV, {"table": 'x"; DROP'}, "letters, digits"),
        (PLAIN_CSV, {"table": "x", "name": "y"}, "no other option"),
        (PLAIN_CSV + "a,b,c,d,e,f\n", {"table": "x"}, "line 5 has 6 cells"),
        (PLAIN_CSV + '"a,b\n', {"table": "x"}, "quotes"),
        ("TP53,1.5\nMDM2,2.5\n", {"table": "x"}, "add a header"),
        ("", {"table": "x"}, "empty"),
        (b"PAR1 and no more", {"table": "x"}, "Cannot load"),
    ],
)
def test_load_table_rejects_invalid_input(loaded_warehouse, content, options, message_pattern):
    loaded_warehouse.load(PLAIN_CSV, table="taken", force=True)
    loaded_warehouse.assert_load_rejected(content, match=message_pattern, **options)
