"""Derives the command of a job from its settings class."""

from collections.abc import Callable
from contextlib import nullcontext
from inspect import Parameter, Signature
from typing import Annotated, Any, get_origin

import typer

from gowh.cli.presenters import PREPROCESSORS, PRESENTERS
from gowh.cli.printing import FormatOption, OutputFormat, print_job_result
from gowh.cli.progress import show_spinner
from gowh.dispatch import dispatch_job
from gowh.warehouse.jobs.registry import Job
from gowh.warehouse.options import REQUIRED, Option


def create_command(job: Job) -> Callable[..., None]:
    """Return a function whose signature Typer turns into the command of `job`."""
    settings_class = job.load_settings_class()

    def run_command(
        context: typer.Context, output_format: OutputFormat = OutputFormat.TABLE, **values: Any
    ) -> None:
        if preprocess := PREPROCESSORS.get(job.name):
            values = preprocess(values, output_format)
        settings = settings_class.from_values(values)
        with show_spinner() if job.shows_progress else nullcontext():
            result = dispatch_job(context.obj, settings)
        if present := PRESENTERS.get(job.name):
            present(result, settings, output_format)
        elif job.returns_rows:
            print_job_result(result, output_format)

    parameters = [
        Parameter("context", Parameter.KEYWORD_ONLY, annotation=typer.Context),
        *map(_build_parameter, settings_class.options.values()),
    ]
    if job.returns_rows and "format" not in settings_class.options:
        parameters.append(
            Parameter(
                "output_format",
                Parameter.KEYWORD_ONLY,
                default=OutputFormat.TABLE,
                annotation=FormatOption,
            )
        )
    run_command.__doc__ = settings_class.__doc__
    run_command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    vars(run_command)["__signature__"] = Signature(parameters)
    return run_command


def create_summary(job: Job) -> Callable[[], None]:
    """Return a function that has only the help text of `job`, for the list of commands."""

    def do_nothing() -> None: ...

    do_nothing.__doc__ = job.load_settings_class().__doc__
    return do_nothing


def _build_parameter(option: Option[Any]) -> Parameter:
    # A custom parser accepts more than the type of its result, such as `PMID:1` for 1.
    is_typed = option.item_type in (bool, int, float) and not option.parse
    value_type: Any = option.item_type if is_typed else str
    default, help_text = option.default, option.help
    if option.is_repeatable:
        value_type, default = list[value_type], REQUIRED if default is REQUIRED else None
        if option.flags:
            description, separator, default_text = help_text.partition("  [default")
            help_text = f"{description} May be repeated.{separator}{default_text}"
    elif get_origin(option.value_type) is tuple:
        value_type = option.value_type
    declaration = (
        typer.Option(*option.flags, help=help_text, metavar=option.metavar)
        if option.flags
        else typer.Argument(help=help_text, metavar=option.metavar)
    )
    return Parameter(
        option.attribute,
        Parameter.KEYWORD_ONLY,
        default=default,
        annotation=Annotated[value_type, declaration],
    )
