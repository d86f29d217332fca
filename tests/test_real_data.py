import gzip
import random
import re

import pandas
import pytest
from goatools.godag.go_tasks import get_go2ancestors

import gowh
from tests.support import peers

HUMAN, RELEASE = "human-2019-01-14", "go-2019-01-27"


@pytest.fixture(scope="module")
def real_warehouse(real_data_directory, create_warehouse):
    warehouse = create_warehouse()
    warehouse.files = [
        *sorted(real_data_directory.glob("annotations/*.gz")),
        *sorted(real_data_directory.glob("ontology/*.gz")),
    ]
    gowh.load(warehouse.files, db=warehouse.db)
    return warehouse


@pytest.fixture(scope="module")
def goatools_result(real_data_directory, create_warehouse):
    names = ("ontology/go_2019-01-27.obo.gz", "annotations/goa_human_2019-01.gaf.gz")
    warehouse = create_warehouse()
    decompressed_paths = [
        warehouse.write_file(gzip.decompress((real_data_directory / name).read_bytes()))
        for name in names
    ]
    return peers.load_and_propagate(*decompressed_paths)


def test_every_term_and_row_of_every_file_is_loaded(real_warehouse):
    def count_records(path):
        record_pattern = rb"^\[Term\]" if ".obo" in path.name else rb"^[^!\n]"
        return len(re.findall(record_pattern, gzip.decompress(path.read_bytes()), re.MULTILINE))

    record_counts = dict(
        real_warehouse.fetch_rows("SELECT file, coalesce(row_count, term_count) FROM holding")
    )
    assert record_counts == {path.name: count_records(path) for path in real_warehouse.files}
    assert real_warehouse.fetch_rows("FROM release WHERE is_partial") == []


def test_real_snapshots_pass_row_loss_check(real_warehouse):
    assert len(real_warehouse.fetch_column("SELECT DISTINCT snapshot FROM snapshot_loss")) >= 10
    assert real_warehouse.fetch_rows("FROM alarming_loss") == []


def test_random_proteins_are_not_enriched_when_snapshot_has_rnas_and_complexes(real_warehouse):
    query = "SELECT gene_id FROM gene WHERE species = 'human' AND object_class = 'protein-coding'"
    proteins, rng = sorted(real_warehouse.fetch_column(query)), random.Random(0)
    for _ in range(3):
        assert len(gowh.enrich(rng.sample(proteins, 600), fdr=0.01, db=real_warehouse.db)) == 0


def test_enrichment_of_deseq2_table_shared_symbols_and_duplicate_accessions(
    real_warehouse, real_data_directory
):
    def enrich_case(name, snapshot, **options):
        path = real_data_directory.parent / "cases" / name
        return gowh.enrich(path, snapshot=snapshot, db=real_warehouse.db, **options)

    term = enrich_case("p65_deseq2_gene_name.csv", HUMAN).set_index("term_id").loc["GO:0010212"]
    assert term[["study_count", "background_count", "background_size"]].tolist() == [5, 147, 17559]
    assert term.p_value == pytest.approx(3.8414e-11, rel=1e-4)
    ids = enrich_case("p81_shared_symbols.txt", "arabidopsis-2019-01-14", show="ids")
    assert ids.outcome.tolist() == ["ambiguous"] * 3 + ["matched"] * 3
    assert set(enrich_case("p82_accessions_of_one_gene.txt", "fly-2014-09-30").genes) == {"shot"}


def test_ancestors_equal_goatools(real_warehouse, goatools_result):
    dag, _ = goatools_result
    ancestors_by_term = get_go2ancestors(set(dag.values()), {"part_of"})
    pairs = {
        (term, ancestor) for term, ancestors in ancestors_by_term.items() for ancestor in ancestors
    }
    query = "SELECT term_id, ancestor_id FROM term_ancestor_at(?) WHERE distance > 0"
    # goatools also follows the part_of edges that lead from one aspect into another.
    expected = {pair for pair in pairs if dag[pair[0]].namespace == dag[pair[1]].namespace}
    assert set(real_warehouse.fetch_rows(query, RELEASE)) == expected


def test_propagated_pairs_equal_goatools(real_warehouse, goatools_result):
    dag, annotations_by_aspect = goatools_result
    aspects = {"biological_process": "BP", "molecular_function": "MF", "cellular_component": "CC"}
    expected = {
        (f"UniProtKB:{gene}", term)
        for aspect, terms_by_gene in annotations_by_aspect.items()
        for gene, terms in terms_by_gene.items()
        for term in terms
        if aspects[dag[term].namespace] == aspect
    }
    assert (
        set(real_warehouse.fetch_rows("SELECT gene_id, term_id FROM gene_term_at(?)", HUMAN))
        == expected
    )


@pytest.mark.parametrize(
    "name", ["gaf20_goa_yeast", "gaf22_mgi", "gaf22_qualifiers", "gaf_pombase"]
)
def test_third_party_gaf_samples_load_every_row(
    real_data_directory, bundled_files, warehouse, name
):
    sample = real_data_directory / "samples" / f"{name}.gaf.gz"
    summary = gowh.load(bundled_files["go_2019-01-27.obo"], sample, db=warehouse.db)
    rows = re.findall(rb"^[^!\n]", gzip.decompress(sample.read_bytes()), re.MULTILINE)
    assert summary["row_count"].sum() == len(rows)


@pytest.mark.parametrize(
    ("name", "snapshot", "k"),
    [("sgd_yeast_2011-12", "yeast-2011-12-24", 10), ("goa_human_2014-09", "human-2014-09-29", 50)],
)
def test_gene_benchmark_approximates_independent_implementation(
    real_warehouse, real_data_directory, name, snapshot, k
):
    reference = pandas.read_csv(real_data_directory.parent / "reference" / "masked_reference.csv")
    run = gowh.benchmark_genes(snapshot=snapshot, missing=3, repeats=1, k=k, db=real_warehouse.db)
    merged = reference[reference["annotations"] == name].merge(run.summary, on=["aspect", "method"])
    assert len(merged) == 21
    for metric in ("macro_f1", "avg_roc", "one_minus_rank_loss", "fmax", "raccuracy"):
        assert (merged[f"{metric}_x"] - 100 * merged[f"{metric}_y"]).abs().max() < 2, metric
    assert (merged["coverage_y"] / merged["coverage_x"] - 1).abs().max() < 0.1
