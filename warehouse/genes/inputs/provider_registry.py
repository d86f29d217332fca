"""The registry of input providers. It enforces that no input is newer than its snapshot."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import MethodError, StateError
from gowh.warehouse.genes.inputs.annotation_provider import AnnotationsProvider
from gowh.warehouse.genes.inputs.homologue_provider import HomologueProvider
from gowh.warehouse.genes.inputs.other_species_provider import OtherSpeciesProvider
from gowh.warehouse.genes.inputs.provider_interface import InputProvider, Provenance
from gowh.warehouse.genes.inputs.ranker_provider import RankerProvider, TransferModelProvider
from gowh.warehouse.genes.inputs.snapshots import SnapshotInput
from gowh.warehouse.genes.methods.interface import GeneMethod
from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.jobs.method_registry import MethodSpec
from gowh.warehouse.jobs.records import RunInput

INPUT_PROVIDERS: dict[str, InputProvider] = {
    "annotations": AnnotationsProvider(),
    "other_species": OtherSpeciesProvider(),
    "homologues": HomologueProvider(),
    "ranker": RankerProvider(),
    "transfer_model": TransferModelProvider(),
}

# The available inputs of one snapshot, by provider name.
Provenances = Mapping[str, Provenance]


def list_declared_inputs(method_class: type[GeneMethod]) -> list[str]:
    for names in (method_class.required_inputs, method_class.optional_inputs):
        if isinstance(names, str) or not set(names) <= INPUT_PROVIDERS.keys():
            raise MethodError(
                f"{method_class.__name__} declares the inputs {names!r}. Use a tuple of: "
                f"{', '.join(INPUT_PROVIDERS)}."
            )
    return [*method_class.required_inputs, *method_class.optional_inputs]


def find_provenances(
    con: DuckDBPyConnection,
    snapshot: SnapshotInput,
    specs: Iterable[MethodSpec[GeneMethod]],
    ranker_path: Path | None = None,
) -> Provenances:
    """Return the provenance of each available input that one of `specs` declares."""
    classes = {spec.name: spec.load_class() for spec in specs}
    names = [
        name for method_class in classes.values() for name in list_declared_inputs(method_class)
    ]
    provenances = find_input_provenances(con, snapshot, names, ranker_path)
    for method, method_class in classes.items():
        for name in method_class.required_inputs:
            if name not in provenances:
                raise StateError(
                    f"--method {method} requires the input {name}, and the warehouse has none for "
                    f"{snapshot.name}. {INPUT_PROVIDERS[name].requirement}".strip()
                )
    return provenances


def find_input_provenances(
    con: DuckDBPyConnection,
    snapshot: SnapshotInput,
    names: Iterable[str],
    ranker_path: Path | None = None,
) -> Provenances:
    providers, provenances = INPUT_PROVIDERS | {"ranker": RankerProvider(ranker_path)}, {}
    for name in dict.fromkeys(names):
        if not (provenance := providers[name].find_provenance(con, snapshot)):
            continue
        if provenance.data_date and provenance.data_date > snapshot.taken_on:
            raise StateError(
                f"The input {name} has data of {provenance.data_date}, which would leak into "
                f"a prediction from {snapshot.name} of {snapshot.taken_on}."
            )
        provenances[name] = provenance
    return provenances


def prepare_inputs(
    database: Path, snapshot: SnapshotInput, provenances: Provenances, executor: Executor
) -> None:
    """Call this without an open connection, as a provider may write to the warehouse."""
    for name in provenances:
        INPUT_PROVIDERS[name].prepare_data(database, snapshot, executor)


def list_prediction_inputs(
    snapshot: SnapshotInput, provenances: Provenances, specs: Iterable[MethodSpec[GeneMethod]]
) -> list[RunInput]:
    """Return the rows of `run_input` for a prediction from `snapshot`."""
    return [
        *snapshot.list_run_inputs(),
        *(file for provenance in provenances.values() for file in provenance.files),
        *(source for spec in specs for source in spec.list_run_inputs()),
    ]
