"""A species with sequences only: its predictions, and their use as annotations."""

import gzip
import shutil
from pathlib import Path

import pytest

import gowh
from gowh.warehouse.catalog.commands import REFERENCE_SPECIES
from gowh.warehouse.sources.downloads.go import read_species_files
from gowh.warehouse.sources.taxa import find_known_species
from tests.manual.blocks import run_blocks
from tests.support.input_builders import A, B, C, D, E, F, R, build_gaf, build_obo, build_row
from tests.support.mock_server import ONTOLOGY_PATH
from tests.support.sequence_builders import build_fasta, build_protein, build_proteome

pytestmark = pytest.mark.usefixtures("diamond")

TUTORIAL_PATH = Path(__file__).parents[3] / "docs" / "new-species.md"
FAMILY_COUNT = 30
# The term of each family. The species' g30 has no homologue.
TERM_IDS = [C] * 6 + [D] * 12 + [E] * 12
STUDY_GENES = [f"g{family}" for family in range(6)]
BEETLE_FASTA = build_fasta(
    {f"g{family}.t1": build_protein(family, "beetle") for family in range(FAMILY_COUNT + 1)}
)


def build_reference(taxon_id, date="2020-01-15"):
    """Return the annotations and the proteome of a species that has each family once."""
    accessions = {f"R{taxon_id}X{family}": family for family in range(FAMILY_COUNT)}
    rows = (
        build_row(accession, TERM_IDS[family], taxon=f"taxon:{taxon_id}", reference="PMID:7")
        for accession, family in accessions.items()
    )
    return build_gaf(*rows, date=date), build_proteome(accessions, taxon_id)


def predict_beetle(warehouse, **options):
    return gowh.predict(species="beetle", db=warehouse.db, **options)


@pytest.fixture(scope="module")
def predicted_warehouse(create_warehouse, diamond):
    warehouse = create_warehouse()
    warehouse.load(build_obo(), *build_reference(9606), *build_reference(7227))
    warehouse.load(BEETLE_FASTA, taxon="beetle")
    predict_beetle(warehouse)
    return warehouse


@pytest.fixture
def copied_warehouse(predicted_warehouse, warehouse):
    shutil.copy(predicted_warehouse.db, warehouse.db)
    return warehouse


def test_gene_gets_the_term_of_its_homologues_with_reasons(predicted_warehouse):
    rows = gowh.gene("g0", db=predicted_warehouse.db)
    assert rows.term_id[0] == C
    assert rows.score_kind[0] == "transfer probability"
    assert rows.why[0].startswith("homologue ")
    query = "SELECT term_id, score FROM gene_prediction WHERE gene_id = 'local:g0'"
    scores = dict(predicted_warehouse.fetch_rows(query))
    assert scores[A] >= scores[B] >= scores[C] > 2 * max(scores[D], scores[E])


def test_gene_without_homologue_gets_no_annotation(predicted_warehouse):
    query = "SELECT DISTINCT bare_id(gene_id) FROM extended_gene_term(0.1) WHERE is_predicted"
    assert set(predicted_warehouse.fetch_column(query)) == {f"g{i}" for i in range(FAMILY_COUNT)}


def test_predicted_annotations_are_the_most_specific_terms_above_the_score(predicted_warehouse):
    query = "SELECT term_id, score FROM gene_prediction WHERE gene_id = 'local:g0'"
    scores = dict(predicted_warehouse.fetch_rows(query))
    query = "SELECT term_id FROM predicted_annotation(?) WHERE gene_id = 'local:g0'"
    assert predicted_warehouse.fetch_column(query, scores[C]) == [C]
    assert predicted_warehouse.fetch_column(query, scores[A]) == [A]
    assert predicted_warehouse.fetch_column(query, 1) == []


def test_enrichment_uses_predictions_by_default_and_says_so(predicted_warehouse, caplog):
    [best, *_] = gowh.enrich(STUDY_GENES, db=predicted_warehouse.db).to_dict("records")
    counts = [best[f"{name}_count"] for name in ("study", "predicted", "background")]
    assert (best["term_id"], counts, best["background_size"]) == (C, [6, 6, 6], FAMILY_COUNT)
    assert "score of at least 0.3 count as annotations" in caplog.text
    query = "SELECT p_value FROM enrich(?, min_score := 0.3) LIMIT 1"
    assert predicted_warehouse.fetch_column(query, STUDY_GENES) == [best["p_value"]]
    stdout = predicted_warehouse.run_cli("enrich", "-", stdin="\n".join(STUDY_GENES)).stdout
    assert "predicted_count" in stdout.split("\n")[0].split()


def test_tool_rows_and_predictions_are_told_apart(copied_warehouse):
    copied_warehouse.load(f"g0.t1\t{C}\ng1.t1\t{F}\n", taxon="beetle")
    predict_beetle(copied_warehouse)
    assert gowh.enrich(STUDY_GENES, min_score=1, db=copied_warehouse.db).study_count.max() == 1
    terms = gowh.enrich(STUDY_GENES, db=copied_warehouse.db).set_index("term_id")
    assert terms.loc[C, ["study_count", "predicted_count"]].tolist() == [6, 5]
    assert terms.loc[F, ["study_count", "predicted_count"]].tolist() == [1, 0]


def test_exports_mark_predictions(predicted_warehouse, tmp_path):
    options = {"min_score": 0.3, "species": "beetle", "db": predicted_warehouse.db}
    gowh.export("gene_term", tmp_path / "out.gmt", **options)
    [gene_set] = [line for line in (tmp_path / "out.gmt").open() if line.startswith(C)]
    _, description, *members = gene_set.rstrip().split("\t")
    assert members == STUDY_GENES
    assert "[6 of 6 genes predicted" in description
    gowh.export("predicted_annotation", tmp_path / "out.gaf", **options)
    [row] = [line.split("\t") for line in (tmp_path / "out.gaf").open() if "\tg0\t" in line]
    assert (row[4], row[6], row[12]) == (C, "IEA", "taxon:32644")
    assert set(row[7].split("|")) == {"UniProtKB:R9606X0", "UniProtKB:R7227X0"}
    with pytest.raises(gowh.GowhError, match="requires --min-score"):
        gowh.export("predicted_annotation", tmp_path / "all.gaf", db=predicted_warehouse.db)


def test_other_methods_work_or_are_skipped(copied_warehouse, caplog):
    assert predict_beetle(copied_warehouse, method=["homology", "drw"]).summary.method.tolist() == [
        "homology"
    ]
    assert "drw needs known terms" in caplog.text
    query = "SELECT term_id FROM gene_prediction WHERE method = 'homology' AND symbol = 'g0'"
    assert set(copied_warehouse.fetch_column(query)) == {R, A, B, C}


def test_new_version_of_the_fasta_file_has_no_predictions(copied_warehouse):
    assert copied_warehouse.fetch_rows("FROM predicted_annotation(0.3)")
    copied_warehouse.load(build_fasta({"g0.t1": build_protein(20, "beetle")}), taxon="beetle")
    assert copied_warehouse.fetch_rows("FROM predicted_annotation(0.3)") == []


def test_uncurated_species_is_no_reference(copied_warehouse):
    gowh.predict(species="fly", db=copied_warehouse.db)
    query = "SELECT name FROM run_input WHERE run_id = 2 AND kind = 'snapshot' ORDER BY 1"
    assert copied_warehouse.fetch_column(query) == ["fly-2020-01-15", "human-2020-01-15"]


@pytest.mark.parametrize(("date", "has_predictions"), [(None, True), ("2020-06-01", False)])
def test_only_undated_sequences_use_later_references(warehouse, caplog, date, has_predictions):
    warehouse.load(build_obo(), BEETLE_FASTA, taxon="beetle", date=date)
    with pytest.raises(gowh.GowhError, match="gowh predict --species beetle"):
        gowh.enrich(STUDY_GENES, db=warehouse.db)
    warehouse.load(*build_reference(9606, date="2099-01-01"))
    if has_predictions:
        assert predict_beetle(warehouse).summary.prediction_count.item() > 0
    else:
        with pytest.raises(gowh.GowhError, match="gowh fetch --references"):
            predict_beetle(warehouse)


def test_species_without_any_homologue_gets_no_annotation(warehouse):
    warehouse.load(build_obo(), *build_reference(9606))
    warehouse.load(build_fasta({"g1": build_protein("unrelated")}), taxon="beetle")
    predict_beetle(warehouse)
    assert warehouse.fetch_rows("FROM predicted_annotation(0.1)") == []
    assert warehouse.fetch_rows("FROM gene_suggestion") == []


def publish_species(server, species, annotations, proteome):
    files = read_species_files()[species]
    server.files[f"/current/annotations/gaf/{files['file']}.gaf.gz"] = annotations
    server.files[f"/uniprot/reference_proteomes/{files['proteome']}.fasta.gz"] = proteome


def test_references_option_fetches_annotations_with_sequences(warehouse, mock_server):
    mock_server.put_file(ONTOLOGY_PATH, build_obo())
    for species in REFERENCE_SPECIES:
        texts = build_reference(find_known_species(species).taxon_ids[0])
        publish_species(mock_server, species, *(gzip.compress(text.encode()) for text in texts))
    gowh.fetch(references=True, db=warehouse.db)
    query = "SELECT DISTINCT species FROM gene SEMI JOIN sequence_gene USING (taxon_id, gene_id)"
    assert set(warehouse.fetch_column(query)) == set(REFERENCE_SPECIES)

    def list_predicted_species():
        snapshots = gowh.predict(method="homology", db=warehouse.db).summary.snapshot
        return [name.split("-")[0] for name in snapshots]

    warehouse.load(BEETLE_FASTA, taxon="beetle")
    assert list_predicted_species() == ["beetle"]
    gowh.fetch("fly", db=warehouse.db)
    assert list_predicted_species() == ["beetle", "fly"]


def test_tutorial_finds_the_pathway_of_its_gene_list(real_data_directory, mock_server, tmp_path):
    def read_bytes(name):
        return (real_data_directory / name).read_bytes()

    ontology = read_bytes("ontology/go-basic_2026-07-26.obo.gz")
    mock_server.files[ONTOLOGY_PATH] = gzip.decompress(ontology)
    for species, name in ("fly", "DROME-mod"), ("arabidopsis", "ARATH-mod"):
        paths = f"annotations/{name}.gaf.gz", f"sequences/{species}.fasta.gz"
        publish_species(mock_server, species, *map(read_bytes, paths))
    (tmp_path / "proteins.fasta.gz").write_bytes(read_bytes("sequences/yeast.fasta.gz"))
    output = "".join(run_blocks(TUTORIAL_PATH, tmp_path))
    assert "amino acid biosynthetic process" in output
    assert len((tmp_path / "my-fungus.gaf").read_text().splitlines()) > 10_000
