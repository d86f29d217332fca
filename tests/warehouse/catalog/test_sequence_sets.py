import gzip

import pytest

import gowh
from tests.support.input_builders import B, build_gaf, build_obo, build_row
from tests.support.mock_server import MockResponse
from tests.support.sequence_builders import build_fasta, build_protein, build_proteome

ANNOTATIONS = build_gaf(build_row("P00001", B), build_row("P00002", B))
PROTEOME = build_proteome({"P00001": 1, "P00002": 1, "P00003": 2})
PROTEOME_PATH = "/uniprot/reference_proteomes/Eukaryota/UP000005640/UP000005640_9606.fasta.gz"


@pytest.fixture
def loaded_warehouse(warehouse):
    warehouse.load(build_obo(), ANNOTATIONS)
    return warehouse


@pytest.fixture
def mock_server(mock_server):
    mock_server.publish_release(build_obo(), ANNOTATIONS)
    mock_server.put_file(PROTEOME_PATH, PROTEOME)
    return mock_server


def test_loaded_file_is_listed_once_and_can_be_removed(loaded_warehouse, caplog):
    summary = loaded_warehouse.load(PROTEOME, name="proteins")
    expected = [["sequences", "proteins", 3, 2]]
    columns = ["kind", "name", "row_count", "gene_count"]
    assert summary[columns].to_numpy().tolist() == expected
    assert expected[0] in gowh.status(db=loaded_warehouse.db)[columns].fillna(0).to_numpy().tolist()
    assert "match a loaded gene" not in caplog.text
    assert loaded_warehouse.fetch_rows(
        "SELECT gene_id, symbol, taxon_id, length, residues FROM protein_sequence "
        "WHERE sequence_id != 'P00002' ORDER BY sequence_id"
    ) == [
        ("UniProtKB:P00001", "p00001", 9606, 200, build_protein(1, "P00001")),
        (None, None, 9606, 200, build_protein(2, "P00003")),
    ]
    original_bytes = loaded_warehouse.db.read_bytes()
    assert loaded_warehouse.load(gzip.compress(PROTEOME.encode())).outcome.tolist() == [
        "already loaded"
    ]
    assert loaded_warehouse.db.read_bytes() == original_bytes
    gowh.remove("proteins", db=loaded_warehouse.db)
    for relation in ("history.sequence", "history.sequence_set", "sequence_gene"):
        assert loaded_warehouse.fetch_rows(f"FROM {relation}") == []


def test_sequences_load_into_new_warehouse_without_diamond(warehouse, monkeypatch, caplog):
    monkeypatch.setenv("PATH", "")
    warehouse.load_without_template(PROTEOME)
    assert "0 of its 3 sequences match a loaded gene. Load the annotations" in caplog.text
    warehouse.load(build_obo(), ANNOTATIONS)
    assert warehouse.fetch_column("SELECT gene_count FROM holding WHERE kind = 'sequences'") == [2]


def test_invalid_file_changes_nothing(loaded_warehouse):
    loaded_warehouse.assert_load_rejected(PROTEOME, ">a\nACGT\n", match="line 1 is a nucleotide")
    loaded_warehouse.assert_load_rejected(
        PROTEOME, taxon="fly", match="no sequences of --taxon fly"
    )
    loaded_warehouse.assert_load_rejected(
        PROTEOME, date="2020-01-01", match="--date is for annotations"
    )


def test_taxon_option_filters_records_and_fills_missing_species(loaded_warehouse):
    headers = "a OX=4932", "b OX=9606", "c"
    loaded_warehouse.load(build_fasta(dict.fromkeys(headers, "MKLVEW")), taxon="yeast")
    rows = loaded_warehouse.fetch_rows(
        "SELECT sequence_id, taxon_id FROM history.sequence ORDER BY line"
    )
    assert rows == [("a", 559292), ("c", 559292)]


@pytest.mark.parametrize(
    ("header", "advice"),
    [
        ("x1", "load it with --taxon"),
        ("x1 OX=7227", "Load the annotations of taxon 7227."),
        ("x1 OX=9606", "Load an id map that links ids such as x1"),
    ],
)
def test_warning_about_few_matches_gives_advice(loaded_warehouse, caplog, header, advice):
    loaded_warehouse.load(f">{header}\nMKLVEW\n")
    assert advice in caplog.text


def test_fetch_replaces_proteome_only_if_its_content_changed(warehouse, mock_server):
    assert "sequences" not in gowh.fetch("human", db=warehouse.db).kind.tolist()
    summary = gowh.fetch("human", sequences=True, db=warehouse.db)
    assert summary.iloc[-1][["outcome", "name"]].tolist() == ["loaded", "human-proteome"]
    original_bytes = warehouse.db.read_bytes()
    summary = gowh.fetch("HUMAN-uniprot", sequences=True, db=warehouse.db)
    assert summary.outcome.tolist() == ["already loaded"] * 3
    assert warehouse.db.read_bytes() == original_bytes
    mock_server.put_file(PROTEOME_PATH, build_proteome({"P00002": 3}))
    gowh.fetch("human", sequences=True, db=warehouse.db)
    assert warehouse.fetch_column("SELECT name FROM history.sequence_set") == ["human-proteome"]
    assert warehouse.fetch_column("SELECT gene_id FROM protein_sequence") == ["UniProtKB:P00002"]
    assert mock_server.list_statuses(PROTEOME_PATH) == [200, 304, 200]


def test_failed_download_keeps_the_loaded_proteome(warehouse, mock_server):
    gowh.fetch("human", sequences=True, db=warehouse.db)
    original_bytes, body = warehouse.db.read_bytes(), mock_server.files[PROTEOME_PATH]
    for response, message in [
        (MockResponse(200, body, sent_byte_count=100), "failed 5 times"),
        (MockResponse(200, body[:-20]), "cut off"),
        (MockResponse(404), "HTTP 404"),
        (MockResponse(200, gzip.compress(PROTEOME.encode() * 2)), "repeats the id"),
        (MockResponse(200, gzip.compress(ANNOTATIONS.encode())), "gaf, not fasta"),
    ]:
        mock_server.faults[PROTEOME_PATH] = [response] * 5
        with pytest.raises(gowh.GowhError, match=message):
            gowh.fetch("human", sequences=True, db=warehouse.db)
        assert warehouse.db.read_bytes() == original_bytes


@pytest.mark.parametrize(
    ("species", "message"),
    [((), "--sequences needs a species"), ("PLAF7-uniprot", "No reference proteome is known")],
)
def test_fetch_without_known_proteome_sends_no_request(warehouse, mock_server, species, message):
    with pytest.raises(gowh.GowhError, match=message):
        gowh.fetch(species, sequences=True, db=warehouse.db)
    assert mock_server.requests == []
