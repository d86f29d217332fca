"""Scores the worklist on BioCreative IV: python -m tests.benchmarks.biocreative DIRECTORY."""

import csv
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd

import gowh
from gowh.warehouse.papers.knowledge_base_loader import load_knowledge_base, load_papers
from gowh.warehouse.papers.methods.index import Index
from gowh.warehouse.papers.worklist.gene_names import GeneDictionary, build_key
from gowh.warehouse.papers.worklist.mentions import MentionFinder
from gowh.warehouse.papers.worklist.sentences import Sentences
from tests.benchmarks.held_out_papers import build_held_out_warehouse
from tests.benchmarks.timing import DATA_DIRECTORY

# The gold is of fly, Arabidopsis, rat, maize and worm. No paper of it is curated for human.
SPECIES_NAMES = "arabidopsis", "fly", "human"
MIN_SHARED_CHARACTER_COUNT = 40


def load_gold(db):
    """Return the gold passages, with their terms resolved in the warehouse."""
    terms = gowh.sql("SELECT written_term_id AS go_id, term_id FROM term_resolution", db=db)
    return read_gold().merge(terms.dropna())


def read_gold():
    path = DATA_DIRECTORY / "literature/bc4go_train_gold.tsv.gz"
    gold = pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, dtype=str).fillna("")
    return gold.assign(paper_id="PMID:" + gold.pmid, gene_key=gold.gene.map(build_key))


def is_same_passage(sentence, passage):
    shorter, longer = sorted(map(build_key, (sentence, passage)), key=len)
    parts = shorter[:MIN_SHARED_CHARACTER_COUNT], shorter[-MIN_SHARED_CHARACTER_COUNT:]
    return any(part in longer for part in parts)


def score_sentences(db, gold):
    """Choose a sentence for each gold gene and term that has a passage in the title or abstract."""
    gold = gold[gold.passage_type.isin(["front", "abstract"])]
    with gowh.connect(db) as con:
        knowledge_base = load_knowledge_base(con, None)
        papers = {paper.paper_id: paper for paper in load_papers(con, gold.paper_id)}
    index, results = Index(knowledge_base), []
    for (paper_id, gene, term_id), passages in gold.groupby(
        ["paper_id", "gene", "term_id"]
    ).sentence:
        matcher = Sentences(index, [papers[paper_id]])
        [sentences] = matcher.texts
        finder = MentionFinder(GeneDictionary([0], [gene], [""], [""]), [0], [[]])
        gene_indices = sorted({each.sentence_index for each in finder.find_mentions(sentences)})
        term = np.array([knowledge_base.terms.ids.index(term_id)])
        [best_sentence] = matcher.find_best_sentences(
            [SimpleNamespace(paper=0, sentence_indices=gene_indices)], np.array([0]), term
        )
        is_gold = [any(is_same_passage(each, text) for text in passages) for each in sentences]
        results.append(
            {
                "ours": is_gold[sentences.index(best_sentence)],
                "the title": is_gold[0],
                "a random one that names the gene": np.mean(
                    [is_gold[i] for i in gene_indices] or is_gold
                ),
                "a random one": np.mean(is_gold),
            }
        )
    print(f"Sentences of {len(results)} triples:", pd.DataFrame(results).mean().round(3).to_dict())


def score_rows(db, gold):
    """The gold names genes in free text, so a gene matches by its symbol or by its mention."""
    species = gowh.sql("FROM likely_species WHERE rank = 1 AND NOT is_curated", db=db)
    print("Likeliest species:", species.species.value_counts().to_dict())
    rows = gowh.sql(
        "FROM worklist_of(include_known := true) ORDER BY score DESC, gene_id, term_id", db=db
    ).merge(species.loc[species.species.isin(["arabidopsis", "fly"]), ["paper_id", "taxon_id"]])
    gold = gold[gold.paper_id.isin(rows.paper_id)]
    triples = set(zip(gold.paper_id, gold.gene_key, gold.term_id, strict=True))
    rows["is_right"] = [
        any(
            (row.paper_id, build_key(name), row.term_id) in triples
            for name in (row.symbol, row.mentioned_as)
        )
        for row in rows.itertuples()
    ]
    by_paper = rows.groupby("paper_id")
    right_rows = by_paper.head(10).query("is_right")
    print(
        f"{by_paper.ngroups} fly and Arabidopsis papers with {len(triples)} triples:",
        f"the first row is right in {by_paper.head(1).is_right.sum()};",
        f"the first 10 have a right one in {right_rows.paper_id.nunique()},",
        f"and {len(right_rows)} triples in all.",
    )


if __name__ == "__main__":
    paper_ids = set(read_gold().paper_id)
    if not (database := Path(sys.argv[1], "biocreative.duckdb")).exists():
        build_held_out_warehouse(database, 2019, SPECIES_NAMES, paper_ids)
    score_sentences(database, load_gold(database))
    gowh.suggest(pmid=sorted(paper_ids), db=database)
    score_rows(database, load_gold(database))
