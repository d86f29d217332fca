from pathlib import Path

from tests.manual.dictionary import PUBLIC_OBJECTS_QUERY
from tests.support.input_builders import build_obo


def test_objects_outside_internal_schema_are_listed_as_public(warehouse):
    warehouse.load(build_obo())
    expected = Path(__file__).with_name("public_objects.txt").read_text("utf-8").split()
    assert set(warehouse.fetch_column(PUBLIC_OBJECTS_QUERY)) == set(expected), (
        "create a helper object in the schema `internal`; list a public one in public_objects.txt"
    )
