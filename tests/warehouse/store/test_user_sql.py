import re

import pytest

import gowh
from tests.support.input_builders import B, build_gaf, build_obo, build_row


@pytest.fixture(scope="module")
def loaded_warehouse(create_warehouse):
    warehouse = create_warehouse()
    warehouse.load(build_obo(), build_gaf(build_row("P1", B)))
    return warehouse


@pytest.mark.parametrize(
    "query",
    ["FROM gene;", "DESCRIBE gene", "SUMMARIZE gene", "PIVOT gene_term ON aspect USING count(*)"],
)
def test_read_query_returns_rows(loaded_warehouse, query):
    assert not gowh.sql(query, db=loaded_warehouse.db).empty


def test_query_binds_parameters(loaded_warehouse):
    result = gowh.sql("SELECT gene_id FROM gene WHERE symbol = ?", ["p1"], db=loaded_warehouse.db)
    assert result["gene_id"].tolist() == ["UniProtKB:P1"]


@pytest.mark.parametrize(
    ("query", "expected_message"),
    [
        ("DELETE FROM gene", "read-only"),
        ("DELETE FROM term", "read-only"),
        ("SELECT 1; DROP TABLE run", "read-only"),
        ("CREATE TABLE x AS SELECT 1", "read-only"),
        ("COPY gene TO 'DIRECTORY/out.csv'", "warehouse only"),
        ("FROM read_text('DIRECTORY/input0')", "warehouse only"),
        ("ATTACH 'DIRECTORY/out.duckdb'", "warehouse only"),
        ("SET enable_external_access = true", "locked"),
        ("FROM gene_trem", "Did you mean gene_term"),
        ("FROM histroy.evidence_count", "Did you mean history.evidence_count"),
        ("FROM enrich", r"Did you mean enrich\(...\)"),
        ("FROM ancestor_of('x')", "Did you mean ancestors_of"),
        ("SELECT g.symbl FROM gene AS g", "Did you mean symbol"),
        ("SELECT term_name FROM term", "Did you mean name"),
        ("FROM gene_term JOIN term USING (termid)", "Did you mean term_id"),
        ("SELECT with_from FROM gene_term", "It is in .*annotation"),
        ("SELEC 1", "syntax error"),
        (" -- ", "empty"),
    ],
)
def test_invalid_query_raises_single_line_error(loaded_warehouse, query, expected_message):
    before = loaded_warehouse.db.read_bytes()
    with pytest.raises(gowh.GowhError, match=expected_message) as error_info:
        gowh.sql(
            query.replace("DIRECTORY", str(loaded_warehouse.directory)), db=loaded_warehouse.db
        )
    assert "\n" not in str(error_info.value)
    assert loaded_warehouse.db.read_bytes() == before
    assert list(loaded_warehouse.directory.glob("out.*")) == []


@pytest.mark.parametrize(
    "query",
    [
        "FROM count_genes()",
        "FROM folow_genes('gene', 'present')",
        "SELECT clasify_object('a', 'b')",
        "SELECT extract_locus_tags('a', 1)",
        "FROM present_locus",
        "FROM present_locs",
    ],
)
def test_suggestions_exclude_internal_objects(loaded_warehouse, query):
    with pytest.raises(gowh.GowhError, match=r"There is no|does not exist") as error_info:
        gowh.sql(query, db=loaded_warehouse.db)
    suggestion = re.split(r"[.!]", str(error_info.value), maxsplit=1)[1]
    internal_names = "internal", "count_genes", "follow_genes", "classify", "_tags", "present_locus"
    assert [name for name in internal_names if name in suggestion] == []


def test_query_is_read_from_file_or_standard_input(loaded_warehouse):
    text = "-- Comment\r\nSELECT symbol FROM gene;\r\n"
    query_path = loaded_warehouse.write_file("\ufeff" + text, "my query.sql")
    for arguments in ([query_path], ["--file", query_path], ["-"], []):
        result = loaded_warehouse.run_cli("sql", *arguments, "--format", "csv", stdin=text)
        assert result.stdout == "symbol\np1\n", result.stderr
    assert "Cannot read absent.sql" in loaded_warehouse.run_cli("sql", "absent.sql").stderr
