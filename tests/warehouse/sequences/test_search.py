import pickle

import pytest

import gowh
from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.sequences import search_homologues
from tests.support.input_builders import B, build_gaf, build_obo, build_row
from tests.support.sequence_builders import build_fasta, build_protein, build_proteome

ALL_PAIRS = [(1, 1), (1, 2), (2, 1), (2, 2)]
SEARCHED_PAIRS = "SELECT query_set_id, target_set_id FROM history.sequence_search ORDER BY ALL"
HITS = "FROM history.sequence_hit"


class InterleavingExecutor(Executor):
    """Pickles the tasks, as Dask does, and calls `action` before it runs them."""

    def __init__(self, action):
        self.action = action

    def map_items(self, function, items):
        self.action()
        return super().map_items(*pickle.loads(pickle.dumps((function, items))))


@pytest.fixture
def loaded(warehouse):
    rows = [build_row(accession, B) for accession in ("P00001", "P00002", "P00003")]
    warehouse.load(build_obo(), build_gaf(*rows, build_row("Q00001", B, taxon="taxon:7227")))
    human_proteins = {
        "P00001": build_protein("kinase"),
        "P00001-2": build_protein("kinase")[:120],
        "P00002": build_protein("kinase", 1, identity=0.9),
        "P00003": build_protein("channel") + "*UOBZXJ",
    }
    warehouse.load(build_fasta(human_proteins), name="human")
    warehouse.load(build_proteome({"Q00001": "kinase"}, taxon_id=7227), name="fly")
    return warehouse


def test_homologue_has_best_hit_of_each_gene_pair(loaded, diamond):
    search_homologues(loaded.db, ALL_PAIRS * 2, Executor())
    assert loaded.fetch_rows(SEARCHED_PAIRS) == ALL_PAIRS
    assert loaded.fetch_rows(
        "SELECT symbol, list(homologue_symbol ORDER BY bit_score DESC) FROM homologue "
        "GROUP BY ALL ORDER BY 1"
    ) == [
        ("p00001", ["p00002", "q00001"]),
        ("p00002", ["p00001", "q00001"]),
        ("q00001", ["p00001", "p00002"]),
    ]
    [(identity, alignment_length, e_value)] = loaded.fetch_rows(
        "SELECT identity, alignment_length, e_value FROM homologue "
        "WHERE gene_id = 'UniProtKB:P00001' AND homologue_taxon_id = 7227"
    )
    assert identity == pytest.approx(0.8, abs=0.02)
    assert alignment_length > 190
    assert 0 <= e_value < 1e-50
    equal_lines = loaded.fetch_rows(
        f"SELECT query_set_id, target_set_id {HITS} WHERE query_line = target_line ORDER BY ALL"
    )
    assert equal_lines == [(1, 2), (2, 1)]


def test_stored_pairs_need_neither_diamond_nor_a_write(loaded, diamond, monkeypatch):
    search_homologues(loaded.db, [(1, 2), (2, 2)], Executor())
    original_inode = loaded.db.stat().st_ino
    monkeypatch.setenv("PATH", "")
    search_homologues(loaded.db, [(2, 2), (1, 2)], Executor())
    assert loaded.db.stat().st_ino == original_inode


def test_pair_stored_during_search_is_not_stored_twice(loaded, diamond):
    concurrent_hits = []

    def search_concurrently():
        search_homologues(loaded.db, [(1, 1)], Executor())
        concurrent_hits.extend(loaded.fetch_rows(HITS))

    search_homologues(loaded.db, [(1, 1), (2, 2)], InterleavingExecutor(search_concurrently))
    assert loaded.fetch_rows(SEARCHED_PAIRS) == [(1, 1), (2, 2)]
    assert loaded.fetch_rows(HITS) == concurrent_hits != []


def test_hits_of_set_replaced_during_search_are_discarded(loaded, diamond):
    def replace_set():
        gowh.remove("fly", db=loaded.db)
        loaded.load(build_proteome({"Q00001": "other"}, taxon_id=7227), name="fly")

    search_homologues(loaded.db, ALL_PAIRS, InterleavingExecutor(replace_set))
    assert loaded.fetch_rows(SEARCHED_PAIRS) == [(1, 1)]


def test_removing_a_set_removes_its_searches_and_hits(loaded, diamond):
    search_homologues(loaded.db, ALL_PAIRS, Executor())
    gowh.remove("fly", db=loaded.db)
    assert loaded.fetch_rows(SEARCHED_PAIRS) == [(1, 1)]
    assert loaded.fetch_rows(f"SELECT DISTINCT query_set_id, target_set_id {HITS}") == [(1, 1)]


def test_missing_diamond_error_says_how_to_install_it(loaded, monkeypatch):
    monkeypatch.setenv("PATH", "")
    search_homologues(loaded.db, [], Executor())
    with pytest.raises(gowh.MissingProgramError, match="apt install diamond-aligner"):
        search_homologues(loaded.db, ALL_PAIRS, Executor())


def test_failing_diamond_gives_its_message_and_stores_nothing(loaded, diamond, monkeypatch):
    monkeypatch.setattr("gowh.warehouse.sequences.diamond.SEARCH_OPTIONS", ("--matrix", "none"))
    with pytest.raises(gowh.ProgramError, match=r"`diamond blastp` failed .*Error: .*matrix"):
        search_homologues(loaded.db, ALL_PAIRS, Executor())
    assert loaded.fetch_rows(SEARCHED_PAIRS) == []
