"""The timing tasks for papers. genes.py describes the interface of a task."""

import gzip
import json
import sys

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.neighbors import NearestNeighbors
from sparse_dot_topn import sp_matmul_topn

import gowh
from gowh.warehouse.kernels.arrays import select_top_k_per_row
from gowh.warehouse.kernels.postings import Postings
from gowh.warehouse.kernels.text_vectors import compute_idf, compute_tf_idf, count_words
from gowh.warehouse.kernels.threads import collect_in_threads
from gowh.warehouse.papers.methods.interface import NEIGHBOUR_COUNT, QUERY_BATCH_SIZE
from tests.benchmarks import corpus
from tests.benchmarks.timing import (
    DATA_DIRECTORY,
    GOWH_EXECUTABLE,
    measure_median_seconds,
    print_resource_usage,
    run_command,
    time_call,
)

LITERATURE_DIRECTORY = DATA_DIRECTORY / "literature"
PAPER_COUNT = corpus.KB_SIZE + corpus.QUERY_COUNT


def benchmark_neighbours(_db, _files):
    """Find each query's 150 nearest papers from the same TF-IDF matrices, on 2 cores."""
    papers = corpus.generate_papers(LITERATURE_DIRECTORY, PAPER_COUNT)
    counts = count_words((f"{paper['title']} {paper['abstract']}" for paper in papers), {})
    vectors = compute_tf_idf(counts, compute_idf(counts, column_count=counts.shape[1]))
    indexed_vectors, queries = vectors[: corpus.KB_SIZE], vectors[corpus.KB_SIZE :]

    def find_neighbours():
        postings, starts = Postings(indexed_vectors), range(0, corpus.QUERY_COUNT, QUERY_BATCH_SIZE)
        batches = (queries[start : start + QUERY_BATCH_SIZE] for start in starts)
        return collect_in_threads(
            lambda batch: select_top_k_per_row(postings.dot(batch), NEIGHBOUR_COUNT).value, batches
        )

    brute_force = NearestNeighbors(
        n_neighbors=NEIGHBOUR_COUNT, algorithm="brute", metric="cosine", n_jobs=2
    )
    seconds, similarities = time_call(find_neighbours)
    sklearn_seconds, (distances, _) = time_call(
        lambda: brute_force.fit(indexed_vectors).kneighbors(queries)
    )
    assert np.allclose(np.concatenate(similarities), 1 - distances.ravel(), atol=1e-5)
    top_n_seconds, _ = time_call(
        lambda: sp_matmul_topn(
            csr_matrix(queries),
            csr_matrix(indexed_vectors.T),
            NEIGHBOUR_COUNT,
            sort=True,
            n_threads=2,
        )
    )
    yield "150 neighbours", "scikit-learn", seconds, sklearn_seconds
    yield "150 neighbours", "sparse_dot_topn", seconds, top_n_seconds


def benchmark_suggest(db, files):
    """Time a warehouse of GOTA's size. There is no peer, so the times are only printed."""
    gota_db, papers_path, gaf_path = (
        db.with_name(name) for name in ("gota.duckdb", "papers", "labels")
    )
    papers = corpus.generate_papers(LITERATURE_DIRECTORY, PAPER_COUNT)
    papers_path.write_text("\n".join(map(json.dumps, papers)))
    gaf_path.write_text(corpus.build_gaf(files[1]))
    text = papers[-1]["abstract"]
    del papers
    for name, *command in (
        ("load", "load", files[0], gaf_path, papers_path),
        ("the index and 15,000 papers", "suggest"),
        ("one text, from a cold start", "suggest", "--text", text),
        ("one PMID, saved", "suggest", "--pmid", "7"),
    ):
        print_resource_usage(name, GOWH_EXECUTABLE, "--db", gota_db, *command)
    [warm_seconds] = measure_median_seconds(9, lambda: gowh.suggest(text=text, db=gota_db))
    print(f"one text, through gowh.suggest: {warm_seconds:.3f} s.")
    return ()


def benchmark_pubmed(db, _files):
    """Load a full baseline file. The peer is isolated, as it installs a package named `tests`."""
    baseline, new_db, peer_directory = (
        db.with_name(name) for name in ("pubmed.xml.gz", "new.duckdb", "peer")
    )
    text = corpus.build_baseline_xml(LITERATURE_DIRECTORY / "formats", 30_000)
    baseline.write_bytes(gzip.compress(text.encode(), 6))
    run_command(
        "uv",
        "pip",
        "install",
        "--python",
        sys.executable,
        "--target",
        peer_directory,
        "pubmed-parser==0.5.1",
    )
    peer_script = (
        "import sys; sys.path.insert(0, sys.argv[1]); from pubmed_parser import parse_medline_xml;"
        "assert sum(1 for _ in parse_medline_xml(sys.argv[2])) == 30_000"
    )

    def load_baseline():
        new_db.unlink(missing_ok=True)
        run_command(GOWH_EXECUTABLE, "--db", new_db, "load", baseline)

    times = measure_median_seconds(
        3,
        load_baseline,
        lambda: run_command(sys.executable, "-c", peer_script, peer_directory, baseline),
    )
    yield "gowh load of PubMed XML", "pubmed_parser", *times


TASKS = benchmark_neighbours, benchmark_suggest, benchmark_pubmed
