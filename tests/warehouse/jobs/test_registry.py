"""The job registry, the options of its jobs, and their stored form."""

import inspect
import json
import re
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import gowh
from gowh.api.functions import create_function
from gowh.api.results import convert_to_run
from gowh.cli import create_app
from gowh.warehouse.genes.settings import PredictSettings
from gowh.warehouse.jobs import registry
from gowh.warehouse.jobs.records import find_run, record_run
from gowh.warehouse.jobs.registry import JOBS, Job
from gowh.warehouse.options import Option
from gowh.warehouse.settings import PARAMETERS_VERSION, Settings
from gowh.warehouse.store.database import open_read_only, open_write_transaction
from gowh.warehouse.store.steps import Rows, get_utc_timestamp
from tests.support.input_builders import A, C, build_gaf, build_obo, build_row

GENE_KEYS = "aspects evidence itss_k itss_threshold k method_parameters methods snapshot species"
# A key may be added here. Renaming or removing one needs a new version and a migration.
STORED_KEYS_OF_VERSION_2 = {
    "predict": f"{GENE_KEYS} all_terms genes_per_term model top tuned",
    "benchmark genes": f"{GENE_KEYS} missing repeats seed tune",
    "backtest": "aspects method_parameters methods model new old seed",
    "train": "species until",
    "score": "file name run store",
    "suggest": "all_papers aspects calibration level method method_parameters pmids species top",
    "tune": "seed species",
    "benchmark papers": "against experiments levels method_parameters methods seed species tune",
    "refresh": "cron evidence exports folder method_parameters methods name papers reports species",
}


@pytest.fixture
def loaded(warehouse):
    warehouse.load(build_obo(), build_gaf(build_row("P1", A), build_row("P2", C)))
    return warehouse


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_job_references_resolve_and_commands_have_a_python_function(job):
    parameters = inspect.signature(job.load_function()).parameters
    assert len(parameters) == 2 + job.uses_executor
    assert not job.report or callable(registry.resolve_reference(job.report))
    if job.is_command:
        names = inspect.signature(getattr(gowh, job.name.replace(" ", "_"))).parameters
        options = job.load_settings_class().options.values()
        assert list(names) == [*(option.name for option in options), "db"]


def test_stored_keys_match_the_parameters_version():
    assert PARAMETERS_VERSION == 2
    assert {name: set(keys.split()) for name, keys in STORED_KEYS_OF_VERSION_2.items()} == {
        job.name: {
            key for key, option in job.load_settings_class().options.items() if option.is_stored
        }
        for job in JOBS.values()
        if job.is_recorded
    }


def test_equal_settings_are_stored_as_the_same_text(loaded):
    gowh.predict(method="naive", aspect="BP", top=3, db=loaded.db)
    gowh.predict(top=np.int64(3), aspect=np.array(["bp", "BP"]), method=["Naive"], db=loaded.db)
    loaded.run_cli("predict", "--top", 3, "--aspect", "BP", "--method", "naive")
    first, *others = loaded.fetch_column("SELECT parameters FROM run")
    assert others == [first, first]
    assert list(json.loads(first)) == sorted(json.loads(first))


def test_run_from_before_an_added_option_still_matches_and_reruns(loaded):
    gowh.predict(method="naive", db=loaded.db)
    with open_write_transaction(loaded.db) as con:
        con.execute("""UPDATE run SET parameters = json_merge_patch(parameters, '{"top": null}')""")
    inputs = loaded.fetch_rows("SELECT kind, name, sha256 FROM run_input")
    with open_read_only(loaded.db) as con:
        assert find_run(con, PredictSettings(method="naive"), inputs) == 1
        assert find_run(con, PredictSettings(method="naive", top=3), inputs) is None
    assert gowh.rerun(1, db=loaded.db).summary.same_rows.item()


@pytest.mark.parametrize(
    ("patch", "message"),
    [('{"parameters_version": 9}', "parameters_version 9"), ('{"depth": 1}', "no option 'depth'")],
)
def test_rerun_rejects_parameters_that_it_cannot_interpret(loaded, patch, message):
    gowh.predict(method="naive", db=loaded.db)
    with open_write_transaction(loaded.db) as con:
        con.execute("UPDATE run SET parameters = json_merge_patch(parameters, ?)", [patch])
    with pytest.raises(gowh.GowhError, match=message):
        gowh.rerun(1, db=loaded.db)


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (gowh.predict, {"methods": "drw"}, "There is no option 'methods'. Use method"),
        (gowh.predict, {"top": "5"}, "--top must be an integer; got '5'"),
        (gowh.predict, {"top": 2.5}, "--top must be an integer; got 2.5"),
        (gowh.predict, {"top": True}, "--top must be an integer; got True"),
        (gowh.predict, {"top": 0}, "--top must be at least 1; got 0"),
        (gowh.predict, {"all_terms": "no"}, "--all-terms must be True or False; got 'no'"),
        (gowh.predict, {"itss_threshold": np.nan}, "--itss-threshold must be at least 0; got nan"),
        (gowh.predict, {"species": ["fly"]}, "--species must be a string; got ['fly']"),
        (gowh.predict, {"aspect": "P"}, "--aspect is named 'P'. Choose from: BP, MF, CC"),
        (
            gowh.prune,
            {"before": "May"},
            "--before must be a date in the form YYYY-MM-DD; got 'May'",
        ),
        (gowh.backtest, {"old": "a"}, "missing a required argument: 'new'"),
    ],
)
def test_invalid_option_is_named_with_its_value(warehouse, function, options, message):
    with pytest.raises(gowh.InvalidOptionError, match=re.escape(message)):
        function(**options, db=warehouse.db)


class CountSettings(Settings):
    """Count the terms."""

    factor: Option[int] = Option(default=1, minimum=1, help="Multiplies the count.")


def count_terms(database, settings):
    with open_write_transaction(database) as con:
        run_id = record_run(con, settings, [], get_utc_timestamp())
        con.execute("CREATE TABLE IF NOT EXISTS term_count (run_id INTEGER, value INTEGER)")
        query = "INSERT INTO term_count SELECT ?, count(*) * ? FROM term"
        con.execute(query, [run_id, settings.factor])
    return Rows(["run_id"], [(run_id,)])


def test_one_registry_entry_gives_command_function_report_export_and_rerun(loaded, monkeypatch):
    # Registry references are relative to the package gowh.
    monkeypatch.setattr(CountSettings, "__module__", registry.__name__)
    for value in (CountSettings, count_terms):
        monkeypatch.setattr(registry, value.__name__, value, raising=False)
    references = (f"warehouse.jobs.registry:{name}" for name in ("CountSettings", "count_terms"))
    job = Job("count", *references, is_recorded=True, result_tables=("term_count",))
    monkeypatch.setitem(JOBS, "count", job)

    result = CliRunner().invoke(create_app(), ["--db", str(loaded.db), "count", "--factor", "1000"])
    assert result.exit_code == 0, result.output
    assert create_function(CountSettings, convert_to_run)(factor=2, db=loaded.db).run_id == 2
    assert gowh.rerun(1, db=loaded.db).summary.same_rows.item()
    [term_count] = loaded.fetch_column("SELECT count(*) FROM term")
    [report] = gowh.report(loaded.directory / "count.html", run=1, db=loaded.db).file
    assert f"{term_count},000" in Path(report).read_text()
    assert gowh.export(1, loaded.directory / "count.csv", db=loaded.db).row_count.item() == 1
    assert gowh.prune(1, db=loaded.db).kind.item() == "count"
    assert loaded.fetch_column("SELECT run_id FROM term_count ORDER BY 1") == [2, 3]
