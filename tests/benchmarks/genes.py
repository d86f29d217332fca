"""A task takes a warehouse and its input files, and yields (task, peer, seconds, peer_seconds)."""

import gzip
import random
import re
import subprocess
import sys

import numpy as np

import gowh
from gowh.warehouse.analysis.settings import SimilaritySettings
from gowh.warehouse.analysis.similarity import load_term_sets
from gowh.warehouse.genes.evaluation.benchmark.tasks import score_all_genes
from gowh.warehouse.genes.inputs.aspect_matrices import load_snapshot_matrices
from gowh.warehouse.genes.inputs.snapshots import find_snapshot_inputs
from gowh.warehouse.genes.methods.drw_knn import DrwKnn
from gowh.warehouse.genes.settings import PredictSettings
from gowh.warehouse.kernels.masking import sample_masking_order
from gowh.warehouse.kernels.metrics import evaluate_scores
from gowh.warehouse.kernels.set_similarity import compute_set_similarity
from tests.benchmarks.timing import (
    GOWH_EXECUTABLE,
    measure_median_seconds,
    print_resource_usage,
    run_command,
    time_call,
)
from tests.support import sklearn_metrics
from tests.support.reference_implementations import finalise_scores, score_drw_knn

GO3_REQUIREMENT, GO3_PYTHON_VERSION = "go3==2.0.0", "3.14"  # go3 has no wheel for Python 3.15.
GO3_READ = "import go3, sys; go3.load_go_terms(sys.argv[1]); rows = go3.load_gaf(sys.argv[2]);"
GO3_LOAD = GO3_READ + "go3.build_term_counter(rows)"
GO3_ENRICH = GO3_READ + (
    "assert go3.go_enrichment(open(sys.argv[3]).read().split(), ontology='BP', alpha=1.0)"
)
# Prints its loading time, then computes one matrix for each line on standard input.
GO3_SIMILARITY = """
import go3, sys, time
started = time.perf_counter()
go3.load_go_terms(sys.argv[1])
counter = go3.build_term_counter(go3.load_gaf(sys.argv[2]))
print(time.perf_counter() - started, flush=True)
for _ in sys.stdin:
    go3.gene_distance_matrix(sys.argv[3:], "BP", "lin", "bma", counter)
    print("done", flush=True)
"""
GOATOOLS_ENRICH = """
import sys
from goatools.anno.gaf_reader import GafReader
from goatools.go_enrichment import GOEnrichmentStudy
from goatools.obo_parser import GODag
dag = GODag(sys.argv[1], prt=None)
associations = GafReader(sys.argv[2], godag=dag, prt=None).get_id2gos("BP", prt=None)
study = GOEnrichmentStudy(
    list(associations), associations, dag, methods=["fdr_bh"], alternative="greater", log=None
)
assert study.run_study(open(sys.argv[3]).read().split(), prt=None)
"""


def install_go3(db):
    """Return the interpreter of an environment with go3, so that no timing includes uv."""
    environment = db.with_name("go3")
    python = environment / "bin" / "python"
    if not environment.exists():
        subprocess.check_call(
            ["uv", "venv", "--no-project", "--python", GO3_PYTHON_VERSION, environment]
        )
        subprocess.check_call(["uv", "pip", "install", "--python", python, GO3_REQUIREMENT])
    return python


def decompress_file(db, gzip_path):
    path = db.with_name(gzip_path.stem)
    path.write_bytes(gzip.decompress(gzip_path.read_bytes()))
    return path


def load_bp_matrices(con, term_set):
    settings = PredictSettings(aspect="BP")
    [snapshot] = find_snapshot_inputs(con, settings)
    [matrices], _ = load_snapshot_matrices(con, snapshot, settings, term_set)
    return matrices.select_annotated_genes()


def benchmark_load(db, files):
    """Time loading. The peers cannot read gzip, so only gowh's time includes decompression."""
    uncompressed_paths, new_db = (
        [decompress_file(db, path) for path in files],
        db.with_name("new.duckdb"),
    )
    go3_python = install_go3(db)

    def load_with_gowh():
        new_db.unlink(missing_ok=True)
        run_command(GOWH_EXECUTABLE, "--db", new_db, "load", *files)

    seconds, *peer_times = measure_median_seconds(
        5,
        load_with_gowh,
        lambda: run_command(sys.executable, "-m", "tests.support.peers", *uncompressed_paths),
        lambda: run_command(go3_python, "-c", GO3_LOAD, *uncompressed_paths),
    )
    for peer, peer_seconds in zip(("goatools", "go3"), peer_times, strict=True):
        yield "gowh load", peer, seconds, peer_seconds


def benchmark_enrich(db, files):
    """Time enrichment in a new process: gowh reads the warehouse, the peers uncompressed files."""
    uncompressed_paths = [decompress_file(db, path) for path in files]
    query = "SELECT DISTINCT gene_id[11:] AS accession, symbol FROM gene_term WHERE aspect = 'BP'"
    genes = gowh.sql(f"{query} ORDER BY 1", db=db).sample(200, random_state=0)
    for column in genes:
        db.with_name(column).write_text("\n".join(genes[column]))
    accessions, symbols = map(db.with_name, genes)
    go3_python = install_go3(db)
    seconds, *peer_times = measure_median_seconds(
        5,
        lambda: run_command(
            GOWH_EXECUTABLE, "--db", db, "enrich", symbols, "--aspect", "BP", "--format", "csv"
        ),
        lambda: run_command(sys.executable, "-c", GOATOOLS_ENRICH, *uncompressed_paths, accessions),
        lambda: run_command(go3_python, "-c", GO3_ENRICH, *uncompressed_paths, symbols),
    )
    for peer, peer_seconds in zip(("goatools", "go3"), peer_times, strict=True):
        yield "gowh enrich", peer, seconds, peer_seconds


def benchmark_start(db, _files):
    help_seconds, query_seconds, peer_seconds = measure_median_seconds(
        15,
        lambda: run_command(GOWH_EXECUTABLE, "--help"),
        lambda: run_command(GOWH_EXECUTABLE, "--db", db, "sql", "select 1"),
        lambda: run_command(sys.executable, "-c", "import duckdb"),
    )
    yield "gowh --help", "import duckdb", help_seconds, peer_seconds
    yield 'gowh sql "select 1"', "import duckdb", query_seconds, peer_seconds


def benchmark_predict(db, _files):
    """Time the complete command against the dense reference on preloaded matrices."""
    print_resource_usage("gowh predict, all aspects", GOWH_EXECUTABLE, "--db", db, "predict")
    command = GOWH_EXECUTABLE, "--db", db, "predict", "--method", "drw-knn", "--aspect", "BP"
    [seconds] = measure_median_seconds(3, lambda: run_command(*command))
    with gowh.connect(db) as con:
        matrices = load_bp_matrices(con, "species")
        with matrices.register_relations(con):
            stored = con.execute(
                "SELECT gene, term, score FROM gene_prediction JOIN gene_index USING (gene_id) "
                "JOIN term_index USING (term_id) WHERE run_id = (SELECT max(run_id) FROM run)"
            ).fetchnumpy()
    known, parents = (
        matrix.astype(bool).toarray() for matrix in (matrices.known, matrices.context.parents)
    )
    peer_seconds, scores = time_call(
        lambda: finalise_scores(score_drw_knn(known, parents, 50), known)
    )
    is_equal = np.abs(scores[stored["gene"], stored["term"]] - stored["score"]) < 1e-6
    print(
        f"{is_equal.mean():.3%} of {len(is_equal):,} BP scores are within 1e-6 of the dense ones."
    )
    yield "gowh predict --method drw-knn --aspect BP", "dense drw-knn", seconds, peer_seconds


def benchmark_metrics(db, _files):
    with gowh.connect(db) as con:
        matrices = load_bp_matrices(con, "common")
    step = sample_masking_order(matrices.known, matrices.context.parents, np.random.default_rng(0))
    hidden = matrices.known.copy()
    hidden.data *= (step > 0) & (step <= 3)
    hidden.eliminate_zeros()
    train = matrices.known - hidden
    scores = score_all_genes(DrwKnn().fit(train, matrices.context), train)
    [seconds] = measure_median_seconds(3, lambda: evaluate_scores(scores, matrices.known, hidden))
    dense_matrices = (matrix.astype(bool).toarray() for matrix in (matrices.known, hidden))
    peer_seconds, _ = time_call(sklearn_metrics.compute_six_metrics, scores, *dense_matrices)
    yield "six metrics, BP", "scikit-learn", seconds, peer_seconds


def benchmark_similarity(db, files):
    """Time all pairs on files adapted to go3: symbols as ids, is_a only, no duplicate rows."""
    ontology, annotations = (decompress_file(db, path) for path in files)
    ontology.write_text(re.sub(r"^relationship: .*\n", "", ontology.read_text(), flags=re.M))
    rows = (line.split("\t") for line in annotations.read_text().splitlines() if line[0] != "!")
    pairs = {
        (row[1], row[4]): [*row[:2], row[1], *row[3:]]
        for row in rows
        if "NOT" not in row[3] and row[6] != "ND"
    }
    annotations.write_text(
        "!gaf-version: 2.1\n" + "".join("\t".join(row) + "\n" for row in pairs.values())
    )
    genes = random.Random(0).sample(
        sorted({row[1] for row in pairs.values() if row[8] == "P"}), 1000
    )

    is_a_db = db.with_name("is_a.duckdb")
    gowh.load(ontology, annotations, db=is_a_db)
    with gowh.connect(is_a_db) as con:
        ids = [f"UniProtKB:{gene}" for gene in genes]
        settings = SimilaritySettings(genes=ids, aspect="BP", ic="corpus")
        [(_, _, sets, graph)] = load_term_sets(con, "human", ids, settings)
    command = install_go3(db), "-c", GO3_SIMILARITY, ontology, annotations, *genes
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as go3:

        def request_matrix():
            print(file=go3.stdin, flush=True)
            assert go3.stdout.readline() == "done\n"

        load_seconds = float(go3.stdout.readline())
        kernel_seconds, call_seconds, peer_seconds = measure_median_seconds(
            3,
            lambda: compute_set_similarity(graph, sets, sets, "lin"),
            lambda: gowh.similar(genes=genes, aspect="BP", ic="corpus", db=is_a_db),
            request_matrix,
        )
    yield (
        "all pairs of 1,000 genes, inputs in memory",
        "go3, likewise",
        kernel_seconds,
        peer_seconds,
    )
    yield (
        "gowh.similar(genes=...)",
        "go3 with its loading",
        call_seconds,
        load_seconds + peer_seconds,
    )


TASKS = (
    benchmark_load,
    benchmark_enrich,
    benchmark_start,
    benchmark_predict,
    benchmark_metrics,
    benchmark_similarity,
)
