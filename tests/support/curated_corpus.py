"""Synthetic human and Arabidopsis papers that name genes, enough of them to train the ranker."""

import random

from tests.support.input_builders import build_gaf, build_obo, build_row, build_term
from tests.support.synthetic_corpus import BINDING, ROOTS, build_jsonl

TAXON_IDS = {"human": 9606, "arabidopsis": 3702}
SYMBOL_PREFIXES = {"human": "HUM", "arabidopsis": "ARA"}
DEVELOPMENT = "GO:0000200"
# For each term: its aspect, its name and the species whose papers have it.
TOPICS = {
    "GO:0000201": ("BP", "kidney development", ["human"]),
    "GO:0000202": ("BP", "leaf development", ["arabidopsis"]),
    "GO:0000203": ("BP", "circadian rhythm", list(TAXON_IDS)),
    "GO:0000204": ("MF", "kinase activity", list(TAXON_IDS)),
    "GO:0000205": ("CC", "nucleolus", list(TAXON_IDS)),
    BINDING: ("MF", "protein binding", list(TAXON_IDS)),
}
KIDNEY, LEAF, CLOCK, KINASE, NUCLEOLUS, _ = TOPICS
GENE_COUNT = 400
ONTOLOGY = build_obo(
    *(build_term(root, name=f"{aspect} root", aspect=aspect) for aspect, root in ROOTS.items()),
    build_term(DEVELOPMENT, f"is_a: {ROOTS['BP']}", name="organogenesis"),
    *(
        build_term(
            term_id,
            f"is_a: {DEVELOPMENT if 'development' in name else ROOTS[aspect]}",
            name=name,
            aspect=aspect,
        )
        for term_id, (aspect, name, _) in TOPICS.items()
    ),
    base={},
)


def build_paper(pmid, organism, symbol, other_symbol, term_id, is_mutant=False):
    """Return a paper whose third sentence shows `term_id` for `symbol`."""
    name, method = TOPICS[term_id][1], "A knockout mutant" if is_mutant else "A purified assay"
    return {
        "pmid": pmid,
        "title": f"A study of {organism} {symbol}",
        "abstract": f"Earlier work described {other_symbol} in {organism} samples. "
        f"{method} shows that {symbol} has a role in {name}. More work on {symbol} is needed.",
    }


def build_gene_row(species, symbol, term_id, evidence="IDA", **columns):
    taxon = f"taxon:{TAXON_IDS[species]}"
    return build_row(symbol, term_id, evidence, symbol=symbol, taxon=taxon, **columns)


def build_corpus(paper_count=700):
    """Return the papers and the rows. A paper is curated for the gene of its title."""
    rng, papers, rows = random.Random(0), [], []
    for species, prefix in SYMBOL_PREFIXES.items():
        rows += [
            build_gene_row(species, f"{prefix}{number}", NUCLEOLUS, "IEA", reference="GO_REF:1")
            for number in range(GENE_COUNT + 10)
        ]
    for pmid in range(1, paper_count + 1):
        species, is_mutant = rng.choice(list(TAXON_IDS)), rng.random() < 0.5
        symbols = [f"{SYMBOL_PREFIXES[species]}{n}" for n in rng.sample(range(GENE_COUNT), 2)]
        term_id = rng.choice([term for term, topic in TOPICS.items() if species in topic[2]])
        papers.append(build_paper(pmid, species, *symbols, term_id, is_mutant))
        evidence = "IPI" if term_id == BINDING else "IMP" if is_mutant else "IDA"
        rows.append(
            build_gene_row(species, symbols[0], term_id, evidence, reference=f"PMID:{pmid}")
        )
    return papers, rows


def load_corpus(warehouse, new_papers=(), extra_rows=()):
    papers, rows = build_corpus()
    warehouse.load(ONTOLOGY, build_gaf(*rows, *extra_rows), build_jsonl(*papers, *new_papers))
    return warehouse
