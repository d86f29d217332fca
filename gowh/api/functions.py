"""Derives the Python function of a job from its settings class."""

from collections.abc import Callable
from inspect import Parameter
from typing import Any, cast

from gowh.dispatch import JobResult, dispatch_job, resolve_database_path
from gowh.warehouse.jobs.registry import get_job
from gowh.warehouse.options import PathLike
from gowh.warehouse.settings import Settings

DB_PARAMETER = Parameter("db", Parameter.KEYWORD_ONLY, default=None, annotation=PathLike | None)


def create_function[**P, Result](
    constructor: Callable[P, Settings], convert_result: Callable[[JobResult], Result]
) -> Callable[P, Result]:
    """Return a function with the arguments of the settings class `constructor`, and `db`."""
    settings_class = cast(type[Settings], constructor)

    def run_job(*arguments: Any, db: PathLike | None = None, **options: Any) -> Result:
        settings = settings_class(*arguments, **options)
        return convert_result(dispatch_job(resolve_database_path(db), settings))

    signature = settings_class.build_signature()
    parameters = [*signature.parameters.values(), DB_PARAMETER]
    return_type = convert_result.__annotations__["return"]
    run_job.__name__ = run_job.__qualname__ = get_job(settings_class).name.replace(" ", "_")
    run_job.__module__, run_job.__doc__ = "gowh", settings_class.__doc__
    run_job.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    vars(run_job)["__signature__"] = signature.replace(
        parameters=parameters, return_annotation=return_type
    )
    return cast(Callable[P, Result], run_job)
