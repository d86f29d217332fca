"""Methods from other packages, and `check_method`."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array

import gowh
from gowh.methods import GeneMethod, PaperMethod, check_method
from gowh.warehouse.genes.inputs.provider_interface import Provenance
from gowh.warehouse.genes.inputs.provider_registry import INPUT_PROVIDERS
from gowh.warehouse.genes.method_registry import GENE_METHODS
from gowh.warehouse.papers.method_registry import PAPER_METHODS
from tests.support.example_plugin import REFERENCE, find_code_blocks, install_example
from tests.support.input_builders import build_gaf
from tests.support.synthetic_corpus import SyntheticCorpus
from tests.support.synthetic_history import NEW_SNAPSHOT, OLD_SNAPSHOT, SyntheticHistory

PREDICTIONS = "SELECT gene_id, term_id, score FROM gene_prediction WHERE run_id = ? ORDER BY ALL"


@pytest.fixture
def plugin_directory(tmp_path, monkeypatch):
    directory = install_example(tmp_path / "site")
    monkeypatch.syspath_prepend(directory)
    yield directory
    for name in ("gowh_cooccurrence", "term_names"):
        sys.modules.pop(name, None)


@pytest.fixture(scope="module")
def history_content(create_warehouse):
    warehouse, history = create_warehouse(), SyntheticHistory()
    history.load_old_snapshot(warehouse)
    history.load_new_snapshot(warehouse)
    return warehouse.db.read_bytes()


@pytest.fixture
def history(warehouse, history_content):
    warehouse.db.write_bytes(history_content)
    return warehouse


@pytest.mark.parametrize(
    ("registry", "name"),
    [(registry, name) for registry in (GENE_METHODS, PAPER_METHODS) for name in registry.builtins],
    ids=lambda value: getattr(value, "family", value),
)
def test_builtin_method_passes_check_method(registry, name):
    check_method(registry.resolve_method(name).load_class())


def test_manual_example_runs_through_predict_backtest_and_report(
    history, plugin_directory, monkeypatch
):
    module, usage, _ = find_code_blocks("python")
    assert len(module.splitlines()) <= 30
    monkeypatch.setenv("GOWH_DB", str(history.db))
    exec(usage.replace('"CC"', '"BP"'), {})

    def run_command(*arguments):
        result = history.run_cli(*arguments, PYTHONPATH=str(plugin_directory))
        assert result.returncode == 0, result.stderr
        return result.stdout

    run_command("predict", "--method", "cooccurrence", "--parameter", "cooccurrence.pseudocount=2")
    scopes = history.fetch_rows("SELECT DISTINCT run_id, method, options FROM run_scope ORDER BY 1")
    assert [(method, json.loads(options)) for _, method, options in scopes] == [
        (REFERENCE, {"pseudocount": 5}),
        ("cooccurrence", {"pseudocount": 2}),
    ]
    assert history.fetch_rows(PREDICTIONS, 1) != history.fetch_rows(PREDICTIONS, 2) != []
    output = run_command(
        "backtest", OLD_SNAPSHOT, NEW_SNAPSHOT, "--method", "cooccurrence", "--format", "json"
    )
    rows = {row["method"]: row for row in json.loads(output)}
    row = rows["cooccurrence"]
    assert row["f_micro_w"] > 0.5
    assert row["difference"] == pytest.approx(row["f_micro_w"] - rows[row["baseline"]]["f_micro_w"])
    run_command("report", "--run", 3, "--output", "backtest.html")
    assert "cooccurrence" in (history.directory / "backtest.html").read_text()


def test_plugin_runs_in_benchmark_and_workflow(history, plugin_directory):
    options = {"method": REFERENCE, "parameter": {f"{REFERENCE}.pseudocount": 1}, "db": history.db}
    summary = gowh.benchmark_genes(missing=1, repeats=1, **options).summary
    assert set(summary.method) == {REFERENCE}
    assert (summary.avg_roc > 0.5).all()

    (inbox := history.directory / "inbox").mkdir()
    (inbox / "old.gaf").write_text(build_gaf(*SyntheticHistory().old_rows, date="2020-01-15"))
    gowh.workflow_add("inbox", folder=inbox, **options)

    def run_refresh():
        rows = gowh.workflow_run("inbox", db=history.db).summary
        return rows[rows.step == "predict"].outcome.item()

    assert run_refresh().startswith("saved as run")
    assert history.fetch_column("SELECT DISTINCT options FROM run_scope") == [
        '{"pseudocount": 1.0}'
    ]
    assert run_refresh().startswith("up to date")
    with (plugin_directory / "gowh_cooccurrence.py").open("a") as source:
        source.write("# An edit.\n")
    assert run_refresh().startswith("saved as run")


def test_paper_plugin_runs_in_suggest_and_benchmark(warehouse, plugin_directory):
    from term_names import TermNames

    check_method(TermNames)
    SyntheticCorpus().populate_warehouse(warehouse)
    rows = gowh.suggest(text="the circadian rhythm", method=TermNames, top=1, db=warehouse.db)
    assert rows[["name", "method"]].values.tolist() == [
        ["circadian rhythm", "term_names:TermNames"]
    ]
    run = gowh.benchmark_papers(method="term_names:TermNames", experiment="hash", db=warehouse.db)
    assert set(run.summary.method) == {"gota", "term_names:TermNames"}


def test_reading_a_warehouse_never_imports_its_methods(history, plugin_directory):
    db = history.db
    gowh.predict(method="cooccurrence", db=db)
    backtest = gowh.backtest(OLD_SNAPSHOT, NEW_SNAPSHOT, method=REFERENCE, db=db)
    gowh.workflow_add("human", method=REFERENCE, db=db)
    gowh.export(1, scores := history.directory / "scores.cafa", db=db)
    del sys.modules["gowh_cooccurrence"]

    gowh.status(db=db)
    gowh.workflow_list(db=db)
    gowh.sql("FROM run", db=db)
    gowh.report(history.directory / "overview.html", db=db)
    for run_id in (1, 2):
        gowh.report(history.directory / f"{run_id}.html", run=run_id, db=db)
        gowh.export(run_id, history.directory / f"{run_id}.csv", db=db)
    gowh.score(scores, run=backtest, db=db)
    gowh.workflow_remove("human", db=db)
    gowh.prune(2, db=db)
    assert "gowh_cooccurrence" not in sys.modules

    assert gowh.rerun(1, db=db).summary.same_rows.item()
    assert "gowh_cooccurrence" in sys.modules


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "cooccurence"}, "No gene method is named 'cooccurence'.*cooccurrence"),
        ({"method": "absent_module:Method"}, "No module named 'absent_module'.*PYTHONPATH"),
        ({"method": "gowh_cooccurrence:Absent"}, "has no attribute 'Absent'"),
        ({"method": "pathlib:Path"}, "not a subclass of gowh.methods.GeneMethod"),
        ({"method": "term_names:TermNames"}, "not a subclass of gowh.methods.GeneMethod"),
        ({"method": "dir/file.py:Method"}, "importable module:Class"),
        (
            {"parameter": "cooccurrence.count=1"},
            "not a parameter of cooccurrence, which has pseudo",
        ),
        (
            {"parameter": "cooccurrence.pseudocount=many"},
            "pseudocount must be a number; got 'many'",
        ),
        ({"parameter": "itss.k=1"}, "itss.k requires --method itss; got --method cooccurrence"),
        ({"parameter": "pseudocount=1"}, "must be METHOD.NAME=VALUE"),
        ({"parameter": {"cooccurrence.pseudocount": np.nan}}, "must be a finite number"),
        ({"method": "itss", "parameter": "itss.k=0"}, "--itss-k must be at least 1; got 0"),
        ({"method": "itss", "parameter": "itss.k=2", "itss_k": 3}, "contradicts"),
    ],
)
def test_invalid_method_options_fail_before_the_run(history, plugin_directory, options, message):
    with pytest.raises(gowh.GowhError, match=message):
        gowh.predict(**{"method": "cooccurrence"} | options, db=history.db)
    assert history.fetch_rows("FROM run") == []


def test_parameter_and_its_short_option_are_the_same_run(history):
    gowh.predict(method="drw-knn", k=3, db=history.db)
    gowh.predict(method="DRW-kNN", parameter="DRW-kNN.k=3", db=history.db)
    assert len(set(history.fetch_column("SELECT parameters FROM run"))) == 1
    assert history.fetch_rows(PREDICTIONS, 1) == history.fetch_rows(PREDICTIONS, 2)


class Constant(GeneMethod):
    def score(self, genes):
        return np.ones((len(genes), self.known.shape[1]))


class Transposed(Constant):
    def score(self, genes):
        return super().score(genes).T


class Sparse(Constant):
    def score(self, genes):
        return csr_array(super().score(genes))


class Negative(Constant):
    def score(self, genes):
        return -super().score(genes)


class NotANumber(Constant):
    def score(self, genes):
        return super().score(genes) * np.nan


class AboveBound(Constant):
    is_bounded = True

    def score(self, genes):
        return 2 * super().score(genes)


class Zero(Constant):
    def score(self, genes):
        return 0 * super().score(genes)


class BatchDependent(Constant):
    def score(self, genes):
        return super().score(genes) / len(genes)


class Unseeded(Constant):
    def fit(self, known, context):
        self.factors = np.random.default_rng().random(known.shape[1])

    def score(self, genes):
        return self.factors * super().score(genes)


class Unpicklable(Constant):
    def fit(self, known, context):
        self.function = lambda: None


class Stateful(Constant):
    def score(self, genes):
        self.genes = genes
        time.sleep(0.001)
        return super().score(genes) * self.genes[:, None]


class OptionalInputReader(Constant):
    optional_inputs = ("annotations",)

    def fit(self, known, context):
        context.provided["annotations"]


class UnknownInput(Constant):
    required_inputs = ("horoscope",)


class ShortPaperScores(PaperMethod):
    def score(self, queries):
        return np.ones((len(queries.papers), 1))


@pytest.mark.parametrize(
    ("method_class", "message"),
    [
        (Transposed, r"shape \(200, 60\); got float64 of shape \(60, 200\)"),
        (Sparse, "got csr_array"),
        (Negative, "at least 0; got -1"),
        (NotANumber, "finite.*got nan"),
        (AboveBound, "from 0 to 1; got 2"),
        (Zero, "only zeros"),
        (BatchDependent, "depend on the other rows"),
        (Unseeded, "between two fits"),
        (Unpicklable, "Cannot pickle"),
        (Stateful, "threads call it concurrently"),
        (
            OptionalInputReader,
            r"Without its optional inputs.*no input annotations.*test_methods.py, line \d+",
        ),
        (UnknownInput, "horoscope.*annotations"),
        (ShortPaperScores, r"shape \(13, 30\)"),
        (GeneMethod, "abstract"),
        (Constant(), "takes a subclass"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_check_method_names_the_fault(method_class, message):
    with pytest.raises(gowh.MethodError, match=message):
        check_method(method_class)


def test_invalid_scores_fail_the_run_and_store_no_prediction(history):
    with pytest.raises(gowh.MethodError, match=r"NotANumber\.score must return"):
        gowh.predict(method=NotANumber, db=history.db)
    assert history.fetch_column("SELECT status FROM run") == ["failed"]
    assert history.fetch_rows("FROM gene_prediction") == []


class InputEraser(Constant):
    required_inputs = ("annotations",)

    def fit(self, known, context):
        known.data[:] = context.provided["annotations"].snapshot.rows.term[:] = 0


def test_method_that_modifies_its_inputs_affects_no_other(history):
    gowh.predict(method="inferred", db=history.db)
    gowh.predict(method=[InputEraser, "naive", "drw", "inferred"], db=history.db)
    query = PREDICTIONS.replace("WHERE", "WHERE method = 'inferred' AND")
    assert history.fetch_rows(query, 1) == history.fetch_rows(query, 2) != []


class Counts(GeneMethod):
    factor = 1

    def score(self, genes):
        return self.factor * (self.known[genes] @ self.known.T @ self.known).toarray()


class SmallCounts(Counts):
    factor = 2**-30


def test_backtest_metrics_do_not_depend_on_the_magnitude_of_unbounded_scores(history):
    run = gowh.backtest(OLD_SNAPSHOT, NEW_SNAPSHOT, method=[Counts, SmallCounts], db=history.db)
    first, second = run.summary[run.summary.method.str.contains("Counts")].f_micro_w
    assert first == second > 0.5


class Configurable(Constant):
    def __init__(
        self, weights=None, label: str = "", alpha: float | None = None, path: Path = Path()
    ):
        assert isinstance(path, Path)


def test_parameters_are_converted_to_the_types_of_the_constructor(history):
    name = f"{__name__}:Configurable"

    def predict_with(*settings):
        parameters = [f"{name}.{setting}" for setting in settings]
        return gowh.predict(method=name, parameter=parameters, top=1, db=history.db)

    run = predict_with('weights={"IDA": 2}', "label=7", "alpha=.5", "path=w.npy")
    [options] = history.fetch_column("SELECT options FROM run_scope")
    assert json.loads(options) == {
        "weights": {"IDA": 2},
        "label": "7",
        "alpha": 0.5,
        "path": "w.npy",
    }
    assert gowh.rerun(run, db=history.db).summary.same_rows.item()
    with pytest.raises(gowh.InvalidOptionError, match="alpha must be a number; got '0,5'"):
        predict_with("alpha=0,5")
    with pytest.raises(gowh.InvalidOptionError, match="label is a string, so quote"):
        predict_with("label=1.10")


def test_results_of_imported_code_are_not_cached_for_an_edited_file(warehouse, plugin_directory):
    SyntheticCorpus().populate_warehouse(warehouse)
    options = {"text": "the circadian rhythm", "method": "term_names:TermNames", "db": warehouse.db}
    original_score = gowh.suggest(**options).score[0]
    time.sleep(0.05)  # File times are coarser than the clock.
    source = plugin_directory / "term_names.py"
    source.write_text(source.read_text().replace("= index.names", "= 100 * index.names"))
    assert gowh.suggest(**options).score[0] == original_score
    del sys.modules["term_names"]
    assert gowh.suggest(**options).score[0] == 100 * original_score


class OtherSpeciesReader(Constant):
    required_inputs = ("other_species",)

    def fit(self, known, context):
        assert list(context.provided) == ["other_species"]
        assert context.provided["other_species"].orthologues.shape[0] == known.shape[0]


def test_method_receives_only_its_declared_inputs_and_the_run_records_them(history):
    history.load(SyntheticHistory().build_orthologue_gaf(date="2023-01-01"))
    gowh.predict(method=[OtherSpeciesReader, "inferred"], species="human", db=history.db)
    assert history.fetch_column(
        "SELECT name FROM run_input WHERE kind != 'release' ORDER BY 1"
    ) == ["mouse-2023-01-01", NEW_SNAPSHOT, f"{__name__}:OtherSpeciesReader"]
    with pytest.raises(gowh.StateError, match=f"other_species.*none for {OLD_SNAPSHOT}"):
        gowh.predict(method=OtherSpeciesReader, snapshot=OLD_SNAPSHOT, db=history.db)
    with pytest.raises(gowh.InvalidOptionError, match="would reveal the hidden terms"):
        gowh.benchmark_genes(method=OtherSpeciesReader, db=history.db)


def test_input_newer_than_the_snapshot_is_rejected(history, monkeypatch):
    def find_provenance(_con, snapshot):
        return Provenance([], snapshot.taken_on.replace(year=snapshot.taken_on.year + 1))

    monkeypatch.setattr(INPUT_PROVIDERS["annotations"], "find_provenance", find_provenance)
    with pytest.raises(gowh.StateError, match="would leak"):
        gowh.backtest(OLD_SNAPSHOT, NEW_SNAPSHOT, method="naive", db=history.db)
