"""The demo, run once from a built wheel, and the manual's examples on its warehouse."""

import hashlib
import re
import shlex
import shutil
import subprocess
import zipfile
from importlib import resources
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

import gowh
from gowh.warehouse import demo
from tests.manual.blocks import run_blocks
from tests.support.input_builders import build_obo

ROOT = Path(__file__).parents[1]
DUCKDB_CLI = resources.files("duckdb_cli") / "duckdb"

# Runs in the command and in its server. It records every host, and allows only loopback.
NETWORK_AUDIT_SCRIPT = """
import os, sys

def audit_connection(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    host = host.decode() if isinstance(host, bytes) else host
    with open(os.environ["HOSTS_FILE"], "a") as hosts:
        print(host, file=hosts)
    if host != "127.0.0.1":
        raise OSError("no network in tests")

sys.addaudithook(audit_connection)
"""

# `learned` scores 0.192, 0.261 and 0.273; `inferred`, the best baseline, 0.158, 0.171 and 0.245.
MIN_LEARNED_F_MICRO_W = {"BP": 0.182, "MF": 0.245, "CC": 0.26}

TERM_SCORE_PATTERN = r"(GO:\d{7}) .* (0\.\d+)\n"
# The macros that neither a view nor the manual calls.
MACRO_CALLS = [
    "find_gene('dpp', in_species := 7227)",
    "knowledge_base_of('fly')",
    "merge_papers()",
    "internal.derive_uncurated_papers()",
    "internal.derive_worklist_rows()",
    "derive_genes('present')",
    "internal.describe_genes([1])",
    "internal.derive_mapped_ids()",
    "internal.derive_gene_successors()",
    "internal.count_genes()",
    "internal.infer_id_map_species()",
    "(SELECT internal.is_uniprot_accession('P04637'))",
    "(WITH new AS (FROM annotation SELECT taxon_id, gene_id, term_id, evidence, reference, "
    "with_from, assigned_by LIMIT 5) FROM internal.check_new_annotations('new'))",
    "backtest_truth('fly-2014-09-30', 'fly-2019-01-14')",
    "information_accretion('fly-2014-09-30')",
    "masked_train(1, 2)",
    "masked_test(1, 2)",
    "ruled_out_term_at('fly-2014-09-30')",
    "sequence_gene_at('present')",
    "internal.derive_sequence_keys()",
    "internal.count_term_genes()",
    "internal.describe_listed_objects([1])",
    "(SELECT internal.to_local_id('g1'))",
    "(SELECT internal.extract_relation('not|enables'), internal.rank_evidence('author'))",
    "(SELECT internal.extract_weak_relation('contributes_to'))",
    "predicted_annotation(0.1)",
    "extended_gene_term(0.1)",
    "enrich_ids(['UniProtKB:P09615'], NULL, 7227)",
    "candidates_for('GO:0007476')",
    "(WITH chosen AS (FROM gene_suggestion WHERE symbol = 'wg') "
    "FROM internal.summarise_reasons('chosen'))",
    "(WITH chosen AS (FROM internal.experimental_row(['fly-2014-09-30'], 'present', today())) "
    "FROM internal.index_other_genes('chosen'))",
]


@pytest.fixture(scope="module")
def demo_warehouse(create_warehouse, tmp_path_factory):
    warehouse, site_directory = create_warehouse(), tmp_path_factory.mktemp("site")
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(site_directory), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(site_directory)
    (site_directory / "sitecustomize.py").write_text(NETWORK_AUDIT_SCRIPT)
    warehouse.site_directory, warehouse.wheel = site_directory, wheel
    warehouse.result = warehouse.run_cli(
        "demo", PYTHONPATH=str(site_directory), HOSTS_FILE=str(site_directory / "hosts")
    )
    assert warehouse.result.returncode == 0, warehouse.result.stderr
    return warehouse


def test_wheel_has_one_top_level_package(demo_warehouse):
    with zipfile.ZipFile(demo_warehouse.wheel) as wheel:
        paths = set(wheel.namelist())
    top_level_names = {path.partition("/")[0] for path in paths}
    assert {name for name in top_level_names if not name.endswith(".dist-info")} == {"gowh"}
    templates = (ROOT / "warehouse/outputs/reports/templates").rglob("*.*")
    source_paths = [*ROOT.glob("warehouse/**/*.py"), *ROOT.glob("flows/*.py"), *templates]
    expected = {f"gowh/{path.relative_to(ROOT).as_posix()}" for path in source_paths}
    assert "gowh/warehouse/outputs/reports/templates/base.html" in expected
    assert not expected - paths


def test_wheel_contains_sql_and_data(demo_warehouse):
    for name in ("sql", "data"):
        source, installed = ROOT / name, demo_warehouse.site_directory / f"gowh/warehouse/_{name}"
        files = {path.relative_to(source) for path in source.rglob("*")}
        assert {path.relative_to(installed) for path in installed.rglob("*")} == files


def test_demo_connects_only_to_loopback(demo_warehouse):
    assert set((demo_warehouse.site_directory / "hosts").read_text().split()) == {"127.0.0.1"}


def test_demo_loads_all_files_and_prints_suggestions(demo_warehouse):
    assert demo_warehouse.fetch_rows(
        "SELECT name, coalesce(row_count, term_count) FROM holding ORDER BY 1"
    ) == [
        ("fly-2014-09-30", 126_214),
        ("fly-2019-01-14", 119_735),
        ("go-2014-10-27", 41_993),
        ("go-2019-01-27", 47_347),
    ]
    aspects = demo_warehouse.fetch_column("SELECT DISTINCT aspect FROM gene_suggestion")
    assert set(aspects) == {"BP", "MF", "CC"}
    stdout = demo_warehouse.result.stdout
    assert re.search(r"BP +learned .*BP +inferred .*BP +naive", stdout, re.S)
    assert re.search(r"^dpp +BP +GO:\d{7}", stdout, re.MULTILINE)
    assert re.search(r"Terms for the text.*GO:\d{7} +BP +\S.* wing", stdout, re.S)


@pytest.mark.parametrize(("aspect", "minimum"), MIN_LEARNED_F_MICRO_W.items())
def test_learned_reaches_minimum_score_and_exceeds_best_baseline(demo_warehouse, aspect, minimum):
    [(f_micro_w, difference_low)] = demo_warehouse.fetch_rows(
        "SELECT value, difference_low FROM backtest_result "
        "JOIN backtest_difference USING (run_id, method, aspect, subset) "
        "WHERE method = 'learned' AND subset = 'partial' AND metric = 'f_micro_w' AND aspect = ?",
        aspect,
    )
    assert f_micro_w >= minimum
    assert difference_low > 0


def test_demo_suggested_commands_return_rows(demo_warehouse):
    stdout = demo_warehouse.result.stdout
    commands = stdout.split("Try next:\n")[1].split("For your own")[0].splitlines()
    assert commands
    for command in commands:
        assert len(demo_warehouse.run_cli(*shlex.split(command)[1:]).stdout.splitlines()) > 4


def test_demo_rejects_only_warehouse_with_other_data(demo_warehouse, warehouse):
    demo.reject_other_data(demo_warehouse.db)
    warehouse.load(build_obo())
    with pytest.raises(gowh.GowhError, match="holds other data"):
        gowh.demo(db=warehouse.db)


def test_checksum_file_matches_bundled_files(bundled_files):
    expected = [
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {name}"
        for name, path in bundled_files.items()
    ]
    assert (demo.DEMO_DIRECTORY / "SHA256SUMS").read_text().splitlines() == expected


def test_readme_output_matches_demo(demo_warehouse):
    examples = re.findall(
        r'^\$ gowh (sql ".*?")\n(.*?)```', (ROOT / "README.md").read_text(), re.S | re.M
    )
    assert examples
    for command, output in examples:
        # Floating-point rounding varies between CPUs, which changes the trees slightly.
        arguments = shlex.split(command.replace("LIMIT 3", "LIMIT 20"))
        actual_output = demo_warehouse.run_cli(*arguments).stdout
        documented_scores, actual_scores = (
            dict(re.findall(TERM_SCORE_PATTERN, text)) for text in (output, actual_output)
        )
        assert len(documented_scores) == 3
        for term_id, score in documented_scores.items():
            assert float(actual_scores[term_id]) == pytest.approx(float(score), rel=0.3)


def test_tutorial_commands_return_rows(demo_warehouse, warehouse):
    shutil.copy(demo_warehouse.db, warehouse.db)
    for result in run_blocks(ROOT / "docs" / "tutorial.md", warehouse.directory):
        assert len(result.splitlines()) >= 3
        assert not re.search(r"---\n$| 0 rows", result), "empty result"


@pytest.fixture(scope="module")
def queries(demo_warehouse):
    """Return the manual's queries, after running the benchmark that some of them read."""
    options = {"method": ["drw-knn", "itss"], "aspect": "CC", "missing": 3, "repeats": 2}
    gowh.benchmark_genes(db=demo_warehouse.db, **options)
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    return re.findall(r"```sql\n(.*?)```", manual, re.S)


def test_manual_queries_return_rows(demo_warehouse, queries):
    assert queries
    for query in queries:
        assert demo_warehouse.fetch_rows(query), query


def run_duckdb_cli(database, queries):
    """Return each query's rows, as JSON, from the DuckDB CLI that the dev group pins."""
    script = "SET memory_limit = '4GB'; SET temp_directory = '';\n"
    script += "".join(f"{query}\n;\n.print END\n" for query in queries)
    command = [DUCKDB_CLI, "-no-init", "-bail", "-readonly", "-jsonlines", database]
    result = subprocess.run(command, input=script, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    outputs = re.split(r"^END\n", result.stdout, flags=re.M)[:-1]
    return [re.findall(r"^{.*", output, re.M) for output in outputs]


def test_duckdb_1_5_client_returns_same_row_counts(demo_warehouse, queries):
    views = demo_warehouse.fetch_column(
        "SELECT schema_name || '.' || view_name FROM duckdb_views() WHERE NOT internal"
    )
    all_queries = [*queries, *(f"FROM {name} LIMIT 5" for name in [*views, *MACRO_CALLS])]
    [version], *results = run_duckdb_cli(demo_warehouse.db, ["SELECT version()", *all_queries])
    assert '"v1.5.' in version
    for query, rows in zip(all_queries, results, strict=True):
        assert len(rows) == len(demo_warehouse.fetch_rows(query)), query


def test_compatibility_queries_cover_every_macro(demo_warehouse, queries):
    definitions = dict(
        demo_warehouse.fetch_rows(
            "SELECT function_name, macro_definition FROM duckdb_functions() WHERE NOT internal"
        )
    )
    texts = [*queries, *MACRO_CALLS, *demo_warehouse.fetch_column("SELECT sql FROM duckdb_views()")]
    while called_macros := [
        name for name in definitions if any(f"{name}(" in text for text in texts)
    ]:
        texts = [definitions.pop(name) for name in called_macros]
    assert list(definitions) == []
