"""Times the ranked test beside GSEApy and blitzgsea, and many lists beside one."""

import gzip
import json
import subprocess

import numpy as np
from pandas import read_csv

import gowh
from tests.benchmarks.timing import DATA_DIRECTORY, measure_median_seconds

PEER_REQUIREMENTS = "gseapy==1.3.2", "blitzgsea==1.3.54"
SIZE_OPTIONS = {"aspect": "BP", "min_size": 10, "max_size": 500}
LIST_COUNT, LIST_SIZE = 20, 200
# Reads a ranking and gene sets, and prints the seconds of one call and the enrichment scores.
PEER_SCRIPT = """
import json, os, sys, time
import blitzgsea, gseapy, pandas
scores, gene_sets = json.load(sys.stdin)
ranking = pandas.Series(scores).sort_values(ascending=False)
options = {"min_size": 10, "max_size": 500}
started_at = time.perf_counter()
if sys.argv[1] == "GSEApy":
    rows = gseapy.prerank(
        ranking, gene_sets, permutation_num=1000, threads=os.cpu_count(), outdir=None, **options
    ).res2d.set_index("Term").ES
else:
    rows = blitzgsea.gsea(ranking.reset_index(), gene_sets, processes=os.cpu_count(), **options).es
print(json.dumps([time.perf_counter() - started_at, rows.astype(float).to_dict()]))
"""


def install_peers(db):
    environment = db.with_name("gsea-peers")
    python = environment / "bin" / "python"
    subprocess.check_call(["uv", "venv", "--quiet", "--no-project", environment])
    subprocess.check_call(["uv", "pip", "install", "-q", "--python", python, *PEER_REQUIREMENTS])
    return python


def load_ranking(db):
    """Return the real ranking of T47D cells by gene_id, with its ties broken."""
    with gzip.open(DATA_DIRECTORY / "tool_outputs" / "t47d.rnk.gz") as lines:
        rows = read_csv(lines, sep="\t")
    query = "SELECT wanted AS symbol, locus_id FROM match_genes($1) WHERE outcome = 'matched'"
    genes = gowh.sql(query, [rows.symbol.dropna().tolist()], db=db)
    scores = rows.merge(genes).groupby("locus_id").stat.mean()
    return scores + np.random.default_rng(0).uniform(0, 1e-6, len(scores))


def benchmark_gsea(db, _files):
    """Ours includes the lookup of the genes and of the sets. The peers are given both."""
    ranking, python = load_ranking(db), install_peers(db)
    terms = gowh.enrich(ranking, db=db, **SIZE_OPTIONS).set_index("term_id")
    query = "SELECT term_id, list(gene_id) FROM locus_term WHERE term_id IN $1 GROUP BY ALL"
    rows = gowh.sql(query, [terms.index.tolist()], db=db).itertuples(index=False)
    inputs = json.dumps([ranking.to_dict(), {term_id: list(genes) for term_id, genes in rows}])
    for peer in "blitzgsea", "GSEApy":
        [seconds] = measure_median_seconds(3, lambda: gowh.enrich(ranking, db=db, **SIZE_OPTIONS))
        output = subprocess.check_output([python, "-c", PEER_SCRIPT, peer], input=inputs, text=True)
        peer_seconds, scores = json.loads(output.splitlines()[-1])
        if peer == "GSEApy":
            difference = max(abs(score - scores[t]) for t, score in terms.enrichment_score.items())
            print(f"{len(terms):,} terms; scores differ from GSEApy's by {difference:.1e} at most.")
        yield "gowh.enrich, ranked", peer, seconds, peer_seconds


def benchmark_lists(db, _files):
    """A quarter of each list is of one random term, so that it has significant terms."""
    query = (
        "SELECT list(symbol ORDER BY symbol) FROM locus_term WHERE aspect = 'BP' GROUP BY term_id"
    )
    sets = [list(genes) for genes in gowh.sql(f"{query} ORDER BY term_id", db=db).iloc[:, 0]]
    genes, rng = max(sets, key=len), np.random.default_rng(0)
    sets = [members for members in sets if 100 <= len(members) <= 500]
    lists = {
        name: [
            *rng.choice(sets[rng.integers(len(sets))], LIST_SIZE // 4, replace=False),
            *rng.choice(genes, LIST_SIZE - LIST_SIZE // 4, replace=False),
        ]
        for name in range(LIST_COUNT)
    }
    seconds = measure_median_seconds(
        5,
        lambda: gowh.enrich(lists, db=db, **SIZE_OPTIONS),
        lambda: gowh.enrich(lists[0], db=db, **SIZE_OPTIONS),
    )
    yield f"gowh.enrich, {LIST_COUNT} lists", "one list", *seconds


TASKS = benchmark_gsea, benchmark_lists
