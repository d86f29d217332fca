"""The Python API: one function for each command.

`db` names the warehouse; the default is GOWH_DB, else ./gowh.duckdb. A request that cannot be
met raises a subclass of GowhError. Progress and warnings go to the `gowh` logger.
"""

from collections.abc import Callable

from duckdb import DuckDBPyConnection
lazy from pandas import DataFrame

from gowh.api.functions import create_function
from gowh.api.results import Run, convert_to_frame, convert_to_run, discard_result
from gowh.dispatch import dispatch_demo, resolve_database_path
from gowh.warehouse.analysis import settings as analysis
from gowh.warehouse.analysis.enrichment.settings import EnrichSettings
from gowh.warehouse.catalog import commands as catalog
from gowh.warehouse.catalog.diff import DiffSettings
from gowh.warehouse.errors import (
    GowhError,
    InvalidDataError,
    InvalidOptionError,
    MethodError,
    MissingProgramError,
    NotFoundError,
    OverturnError,
    ProgramError,
    ServiceError,
    StateError,
    StorageError,
)
from gowh.warehouse.genes import settings as genes
from gowh.warehouse.jobs.prune import PruneSettings
from gowh.warehouse.jobs.rerun import RerunSettings
from gowh.warehouse.options import PathLike
from gowh.warehouse.outputs.exports.settings import ExportSettings
from gowh.warehouse.outputs.reports.settings import ReportSettings
from gowh.warehouse.papers import settings as papers
from gowh.warehouse.reviews.settings import ReviewSettings
from gowh.warehouse.store.database import open_read_only
from gowh.warehouse.store.user_sql import run_user_query
from gowh.warehouse.workflows import settings as workflows
from gowh.web_app.settings import WebSettings

# A type checker cannot derive `*names` from a settings class.
type VariadicFunction = Callable[..., DataFrame]

accept: VariadicFunction = create_function(catalog.AcceptSettings, convert_to_frame)
backtest = create_function(genes.BacktestSettings, convert_to_run)
benchmark_genes = create_function(genes.BenchmarkSettings, convert_to_run)
benchmark_papers = create_function(papers.PaperBenchmarkSettings, convert_to_run)
candidates = create_function(genes.CandidatesSettings, convert_to_frame)
diff = create_function(DiffSettings, convert_to_frame)
enrich = create_function(EnrichSettings, convert_to_frame)
export = create_function(ExportSettings, convert_to_frame)
fetch: VariadicFunction = create_function(catalog.FetchSettings, convert_to_frame)
gene = create_function(genes.GeneSettings, convert_to_frame)
load: VariadicFunction = create_function(catalog.LoadSettings, convert_to_frame)
pin = create_function(catalog.PinSettings, convert_to_frame)
predict = create_function(genes.PredictSettings, convert_to_run)
prune = create_function(PruneSettings, convert_to_frame)
remove: VariadicFunction = create_function(catalog.RemoveSettings, convert_to_frame)
report = create_function(ReportSettings, convert_to_frame)
rerun = create_function(RerunSettings, convert_to_run)
review = create_function(ReviewSettings, convert_to_frame)
score = create_function(genes.ScoreSettings, convert_to_run)
similar = create_function(analysis.SimilaritySettings, convert_to_frame)
status = create_function(catalog.StatusSettings, convert_to_frame)
suggest = create_function(papers.SuggestSettings, convert_to_frame)
train = create_function(genes.TrainSettings, convert_to_run)
tune = create_function(papers.TuneSettings, convert_to_run)
use = create_function(catalog.UseSettings, convert_to_frame)
web = create_function(WebSettings, discard_result)
workflow_add = create_function(workflows.WorkflowAddSettings, convert_to_frame)
workflow_list = create_function(workflows.WorkflowListSettings, convert_to_frame)
workflow_remove = create_function(workflows.WorkflowRemoveSettings, convert_to_frame)
workflow_run = create_function(workflows.WorkflowRunSettings, convert_to_run)
workflow_serve = create_function(workflows.WorkflowServeSettings, discard_result)


def connect(db: PathLike | None = None) -> DuckDBPyConnection:
    """Open a read-only connection. It blocks no load; connect again to see new data."""
    return open_read_only(resolve_database_path(db))


def demo(*, db: PathLike | None = None) -> DataFrame:
    """Build a warehouse from the bundled fly data, predict, backtest, and return suggestions."""
    return convert_to_frame(dispatch_demo(resolve_database_path(db)).gene_suggestions)


def sql(query: str, parameters: object = None, *, db: PathLike | None = None) -> DataFrame:
    """Run a read-only query. `parameters` is a list for `?`, or a dict for `$name`."""
    return convert_to_frame(run_user_query(resolve_database_path(db), query, parameters))


__all__ = [
    "GowhError",
    "InvalidDataError",
    "InvalidOptionError",
    "MethodError",
    "MissingProgramError",
    "NotFoundError",
    "OverturnError",
    "ProgramError",
    "Run",
    "ServiceError",
    "StateError",
    "StorageError",
    "accept",
    "backtest",
    "benchmark_genes",
    "benchmark_papers",
    "candidates",
    "connect",
    "demo",
    "diff",
    "enrich",
    "export",
    "fetch",
    "gene",
    "load",
    "pin",
    "predict",
    "prune",
    "remove",
    "report",
    "rerun",
    "review",
    "score",
    "similar",
    "sql",
    "status",
    "suggest",
    "train",
    "tune",
    "use",
    "web",
    "workflow_add",
    "workflow_list",
    "workflow_remove",
    "workflow_run",
    "workflow_serve",
]
