from tests.manual.blocks import run_blocks
from tests.manual.pages import DOCS
from tests.support.input_builders import build_row
from tests.support.synthetic_corpus import CLOCK, ONTOLOGY, SyntheticCorpus


def test_readme_commands_run_on_fetched_species(warehouse, mock_server):
    """test_demo.py checks the README's first query."""
    corpus = SyntheticCorpus(40)
    human_gaf = (
        corpus.build_gaf().replace("taxon:3702", "taxon:9606").replace("taxon:7227", "taxon:9606")
    )
    mock_server.publish_release(
        ONTOLOGY, human_gaf + build_row("P04637", CLOCK, symbol="TP53") + "\n"
    )
    mock_server.abstracts = {paper["pmid"]: paper["abstract"] for paper in corpus.papers}
    outputs = list(run_blocks(DOCS.parent / "README.md", warehouse.directory))
    assert all(outputs)
    assert (warehouse.directory / "human.duckdb").exists()
