"""A warehouse with one paper that has no annotations yet."""

import gowh
from tests.support.input_builders import build_row
from tests.support.synthetic_corpus import (
    CHLOROPLAST,
    ONTOLOGY,
    ROOT_GROWTH,
    SyntheticCorpus,
    build_jsonl,
)

PAPER = {
    "pmid": 900,
    "title": "CCA1 sets the circadian clock <script>",
    "abstract": "The Arabidopsis oscillator gene CCA1 represses AtPRR1 at dawn, "
    "in entrainment of the petal.",
}


def load_uncurated_paper(warehouse):
    corpus, plant_columns = SyntheticCorpus(), {"taxon": "taxon:3702", "reference": "GO_REF:1"}
    gene_rows = (
        build_row("G1", ROOT_GROWTH, symbol="CCA1", **plant_columns),
        build_row("G2", CHLOROPLAST, symbol="TOC1", synonyms="PRR1", **plant_columns),
        build_row("G3", CHLOROPLAST, symbol="DAWN", **plant_columns),
    )
    warehouse.load(
        ONTOLOGY,
        corpus.build_gaf() + "\n".join(gene_rows) + "\n",
        build_jsonl(*corpus.papers, PAPER),
    )
    gowh.predict(db=warehouse.db)
    gowh.suggest(db=warehouse.db)
    return warehouse
