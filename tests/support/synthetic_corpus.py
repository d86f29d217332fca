"""Synthetic papers: builders for each format, and a small annotated corpus."""

import json
import random

from tests.support.input_builders import build_gaf, build_obo, build_row, build_term

BINDING = "GO:0005515"
ROOTS = {"BP": "GO:0008150", "MF": "GO:0003674", "CC": "GO:0005575"}
# For each term: its aspect, its name and the topic words of its papers.
TOPICS = {
    "GO:0000101": ("BP", "root growth", "meristem elongation gravitropism auxin"),
    "GO:0000102": ("BP", "flower development", "petal stamen carpel whorl"),
    "GO:0000103": ("BP", "circadian rhythm", "clock oscillator dawn entrainment"),
    "GO:0000104": ("MF", "kinase activity", "phosphorylates serine threonine substrate"),
    BINDING: ("MF", "protein binding", "interacts hybrid pulldown partner"),
    "GO:0000106": ("CC", "chloroplast", "thylakoid stroma plastid envelope"),
}
ROOT_GROWTH, FLOWER, CLOCK, KINASE, _, CHLOROPLAST = TOPICS
UNUSED_TERM = "GO:0000107"
BACKGROUND_WORDS = "gene mutant plant cell expression pathway seedling allele tissue signal".split()  # noqa: SIM905

ONTOLOGY = build_obo(
    *(build_term(root, name=f"{aspect} root", aspect=aspect) for aspect, root in ROOTS.items()),
    *(
        build_term(term_id, f"is_a: {ROOTS[aspect]}", name=name, aspect=aspect)
        for term_id, (aspect, name, _) in TOPICS.items()
    ),
    build_term(
        UNUSED_TERM, f"is_a: {FLOWER}", 'def: "Sugary secretion." []', name="nectary formation"
    ),
    base={},
)


def build_jsonl(*papers):
    return "".join(json.dumps(paper) + "\n" for paper in papers)


def build_citing_row(pmid, term_id, **columns):
    return build_row(f"P{pmid}", term_id, reference=f"PMID:{pmid}", **columns)


def build_article(pmid, article_xml="", citation="", data=""):
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>{article_xml}</Article>"
        f"{citation}</MedlineCitation><PubmedData>{data}</PubmedData></PubmedArticle>"
    )


def build_pubmed_xml(*records):
    return f'<?xml version="1.0" ?>\n<PubmedArticleSet>{"".join(records)}</PubmedArticleSet>'


class SyntheticCorpus:
    """Papers with one or two topics and all fields set. One third annotate fly genes."""

    def __init__(self, paper_count=160, seed=0):
        rng = random.Random(seed)
        self.papers, self.labels = [], {}
        for pmid in range(1, paper_count + 1):
            topics = self.labels[pmid] = rng.sample(list(TOPICS), rng.randint(1, 2))
            words = " ".join(" ".join(TOPICS[topic][1:]) for topic in topics).split()
            self.papers.append(
                {
                    "pmid": pmid,
                    "title": " ".join(rng.choices(words + BACKGROUND_WORDS, k=4)),
                    "abstract": " ".join(
                        rng.choices(words + BACKGROUND_WORDS * 2, k=rng.randint(20, 50))
                    ),
                    "year": rng.randint(2000, 2015),
                    "authors": [f"Author{rng.randrange(2 * paper_count)} A" for _ in range(2)],
                    "references": rng.sample(range(1, paper_count + 20), rng.choice([0, 5])),
                }
            )

    def build_gaf(self, labels=None):
        return build_gaf(
            *(
                build_citing_row(
                    pmid, term_id, taxon="taxon:7227" if pmid % 3 == 0 else "taxon:3702"
                )
                for pmid, terms in (labels or self.labels).items()
                for term_id in terms
            )
        )

    def populate_warehouse(self, warehouse, labels=None):
        warehouse.load(ONTOLOGY, self.build_gaf(labels), build_jsonl(*self.papers))
        return warehouse
