"""A warehouse whose text fields contain HTML, spreadsheet formulas and special characters."""

import gowh
from tests.support.input_builders import build_gaf, build_row
from tests.support.synthetic_corpus import (
    CLOCK,
    FLOWER,
    ONTOLOGY,
    UNUSED_TERM,
    SyntheticCorpus,
    build_citing_row,
    build_jsonl,
)

SCRIPT_TAG = "<script>window.hacked=1</script>"
FORMULA = "=cmd()"
SPECIAL_CHARACTER_TEXT = f"{FORMULA}\t{SCRIPT_TAG}\"'&amp;"


def load_special_characters(warehouse):
    """Load the data and record runs 1 to 6: predict, suggest, tune, both benchmarks, a failure."""
    corpus = SyntheticCorpus(90)
    special_columns = {"symbol": FORMULA, "name": SCRIPT_TAG, "synonyms": FORMULA}
    ontology = ONTOLOGY.replace("name: flower development", f"name: flower {SCRIPT_TAG}")
    old_rows = [
        build_row("ODD", FLOWER, **special_columns),
        build_citing_row(1, CLOCK, taxon="taxon:3702"),
    ]
    warehouse.load(
        ontology,
        build_gaf(*(row.replace("9606", "3702") for row in old_rows), date="2019-01-01"),
        name=SCRIPT_TAG,
    )
    new_rows = [
        build_row("ODD", term, taxon="taxon:3702", **special_columns) for term in (FLOWER, CLOCK)
    ]
    new_rows.append(build_row("NECTAR", UNUSED_TERM, taxon="taxon:3702"))
    papers = build_jsonl(
        *corpus.papers,
        {"pmid": 900, "title": SPECIAL_CHARACTER_TEXT, "abstract": "petal stamen carpel"},
    )
    warehouse.load(corpus.build_gaf() + "".join(f"{row}\n" for row in new_rows), papers)
    db = warehouse.db
    gowh.predict(db=db)
    gowh.suggest(db=db)
    gowh.tune(db=db)
    gowh.benchmark_genes(
        species="arabidopsis", method=["drw-knn", "itss"], missing=1, repeats=3, db=db
    )
    gowh.benchmark_papers(method="rand-fr", experiment=["hash", "species"], level="PM", db=db)
    try:
        gowh.predict(species=SPECIAL_CHARACTER_TEXT, db=db)
    except gowh.GowhError:
        return warehouse
