"""The registry of jobs. Commands, flows, reports, exports, `rerun` and `prune` all read it.

Entries refer to code as `module:name` under `gowh`, so that a command imports only its own job.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from gowh.warehouse.settings import Settings


@dataclass(frozen=True)
class Job:
    # The words of its command, and the value of `run.kind`.
    name: str
    settings: str
    # Called with the warehouse's path and the settings.
    function: str
    is_command: bool = True
    # False for a job that is too quick to need a spinner.
    shows_progress: bool = True
    # False for a server, which runs until it is stopped.
    returns_rows: bool = True
    # Whether it runs as a Prefect flow if PREFECT_API_URL is set.
    is_flow: bool = False
    # Whether `function` also takes an Executor. GOWH_DASK then makes it a flow too.
    uses_executor: bool = False
    # Whether it writes a row of `run`. If it raises, the runner records the failure.
    is_recorded: bool = False
    # Whether a recorded job still returns its rows if the warehouse cannot be written.
    allows_read_only: bool = False
    # The tables that `rerun` compares. `gowh export RUN` writes the first that has rows.
    result_tables: tuple[str, ...] = ()
    export_order: str = "ALL"
    # Further tables with its run_id, which `prune` and `remove` also delete from.
    other_tables: tuple[str, ...] = ()
    # Loads the content of the template runs/NAME.html. Without it, a report lists the rows.
    report: str | None = None

    def load_settings_class(self) -> type[Settings]:
        settings_class: type[Settings] = resolve_reference(self.settings)
        return settings_class

    def load_function(self) -> Callable[..., Any]:
        function: Callable[..., Any] = resolve_reference(self.function)
        return function


def resolve_reference(reference: str) -> Any:
    return resolve_name(f"gowh.{reference}")


def _define_recorded_job(
    name: str, settings: str, function: str, *, uses_executor: bool = True, **fields: Any
) -> Job:
    return Job(
        name,
        settings,
        function,
        is_flow=True,
        is_recorded=True,
        uses_executor=uses_executor,
        **fields,
    )


BACKTEST_TABLES = "backtest", "internal.backtest_resample"
# In the order of `gowh --help`.
_JOBS = (
    Job(
        "fetch",
        "warehouse.catalog.commands:FetchSettings",
        "warehouse.catalog.fetch:fetch_data",
        is_flow=True,
    ),
    Job(
        "load",
        "warehouse.catalog.commands:LoadSettings",
        "warehouse.catalog.commands:run_load",
        is_flow=True,
    ),
    _define_recorded_job(
        "predict",
        "warehouse.genes.settings:PredictSettings",
        "warehouse.genes.predict:predict_annotations",
        result_tables=("gene_prediction", "gene_neighbour"),
        export_order="method, taxon_id, gene_id, aspect, rank",
        other_tables=("internal.term_candidate", "internal.gene_link"),
        report="warehouse.outputs.reports.runs:load_predict_content",
    ),
    Job(
        "gene",
        "warehouse.genes.settings:GeneSettings",
        "warehouse.genes.describe:describe_gene",
        shows_progress=False,
    ),
    Job(
        "candidates",
        "warehouse.genes.settings:CandidatesSettings",
        "warehouse.genes.candidates:list_candidates",
        shows_progress=False,
    ),
    Job(
        "enrich",
        "warehouse.analysis.enrichment.settings:EnrichSettings",
        "warehouse.outputs.enrichment.job:run_enrichment",
        shows_progress=False,
    ),
    Job(
        "similar",
        "warehouse.analysis.settings:SimilaritySettings",
        "warehouse.analysis.similarity:compute_similarity",
    ),
    _define_recorded_job(
        "backtest",
        "warehouse.genes.settings:BacktestSettings",
        "warehouse.genes.evaluation.backtest.job:run_backtest",
        result_tables=("metric", "backtest_curve"),
        other_tables=BACKTEST_TABLES,
        report="warehouse.outputs.reports.runs:load_backtest_content",
    ),
    _define_recorded_job(
        "score",
        "warehouse.genes.settings:ScoreSettings",
        "warehouse.genes.evaluation.backtest.score:score_file",
        result_tables=("gene_prediction", "metric", "backtest_curve"),
        other_tables=BACKTEST_TABLES,
        report="warehouse.outputs.reports.runs:load_backtest_content",
    ),
    _define_recorded_job(
        "train",
        "warehouse.genes.settings:TrainSettings",
        "warehouse.genes.train:train_ranker",
        result_tables=("ranker_training",),
    ),
    _define_recorded_job(
        "suggest",
        "warehouse.papers.settings:SuggestSettings",
        "warehouse.papers.suggest:suggest_terms",
        allows_read_only=True,
        result_tables=(
            "paper_prediction",
            "internal.predicted_species",
            "internal.predicted_gene",
            "internal.predicted_gene_term",
        ),
        export_order="paper_id, rank",
        report="warehouse.outputs.reports.runs:load_suggest_content",
    ),
    Job(
        "review",
        "warehouse.reviews.settings:ReviewSettings",
        "warehouse.reviews.review:run_review",
        shows_progress=False,
    ),
    _define_recorded_job(
        "tune",
        "warehouse.papers.settings:TuneSettings",
        "warehouse.papers.tuning:tune_exponents",
        uses_executor=False,
        result_tables=("tuned_exponent",),
        report="warehouse.outputs.reports.runs:load_tune_content",
    ),
    Job(
        "report",
        "warehouse.outputs.reports.settings:ReportSettings",
        "warehouse.outputs.reports.report:write_report",
    ),
    Job(
        "export",
        "warehouse.outputs.exports.settings:ExportSettings",
        "warehouse.outputs.exports.export:export_rows",
    ),
    Job(
        "web",
        "web_app.settings:WebSettings",
        "web_app.app:serve_web_app",
        shows_progress=False,
        returns_rows=False,
    ),
    Job(
        "status",
        "warehouse.catalog.commands:StatusSettings",
        "warehouse.catalog.commands:run_status",
        shows_progress=False,
    ),
    Job(
        "diff",
        "warehouse.catalog.diff:DiffSettings",
        "warehouse.catalog.diff:open_diff",
        shows_progress=False,
    ),
    Job(
        "accept",
        "warehouse.catalog.commands:AcceptSettings",
        "warehouse.catalog.commands:run_accept",
    ),
    Job(
        "remove",
        "warehouse.catalog.commands:RemoveSettings",
        "warehouse.jobs.results:run_remove",
    ),
    Job("rerun", "warehouse.jobs.rerun:RerunSettings", "dispatch:dispatch_rerun"),
    Job("prune", "warehouse.jobs.prune:PruneSettings", "warehouse.jobs.prune:prune_runs"),
    Job("use", "warehouse.catalog.commands:UseSettings", "warehouse.catalog.commands:run_use"),
    Job("pin", "warehouse.catalog.commands:PinSettings", "warehouse.catalog.commands:run_pin"),
    _define_recorded_job(
        "benchmark genes",
        "warehouse.genes.settings:BenchmarkSettings",
        "warehouse.genes.evaluation.benchmark.job:run_gene_benchmark",
        result_tables=("metric", "term_auc", "tuning"),
        report="warehouse.outputs.reports.runs:load_gene_benchmark_content",
    ),
    _define_recorded_job(
        "benchmark papers",
        "warehouse.papers.settings:PaperBenchmarkSettings",
        "warehouse.papers.evaluation.job:run_paper_benchmark",
        result_tables=("metric", "tuned_exponent"),
        report="warehouse.outputs.reports.runs:load_paper_benchmark_content",
    ),
    Job(
        "workflow add",
        "warehouse.workflows.settings:WorkflowAddSettings",
        "flows.schedules:add_scheduled_workflow",
        shows_progress=False,
    ),
    Job(
        "workflow list",
        "warehouse.workflows.settings:WorkflowListSettings",
        "warehouse.workflows.repository:list_workflows",
        shows_progress=False,
    ),
    Job(
        "workflow remove",
        "warehouse.workflows.settings:WorkflowRemoveSettings",
        "warehouse.workflows.repository:remove_workflow",
        shows_progress=False,
    ),
    Job(
        "workflow run",
        "warehouse.workflows.settings:WorkflowRunSettings",
        "dispatch:dispatch_workflow",
    ),
    Job(
        "workflow serve",
        "warehouse.workflows.settings:WorkflowServeSettings",
        "flows.schedules:serve_workflows",
        shows_progress=False,
        returns_rows=False,
    ),
    _define_recorded_job(
        "refresh",
        "warehouse.workflows.settings:Workflow",
        "warehouse.workflows.refresh:run_refresh",
        is_command=False,
    ),
)
JOBS = {job.name: job for job in _JOBS}


def get_job(settings_class: type[Settings]) -> Job:
    """Return the job that takes settings of `settings_class`."""
    reference = f"{settings_class.__module__}:{settings_class.__name__}"
    [job] = (job for job in JOBS.values() if f"gowh.{job.settings}" == reference)
    return job
