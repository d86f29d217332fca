"""The advice about unresolved terms names a release in which they are live."""

from datetime import date

import pytest

from tests.support.input_builders import (
    A,
    B,
    N,
    X,
    build_gaf,
    build_obo,
    build_obsolete_term,
    build_row,
    build_term,
)

OLD_RELEASE = build_obo(build_term(X, f"is_a: {A}"), date="2012-01-01")
RELEASE = build_obo(build_obsolete_term(X))


@pytest.fixture(scope="module")
def release_warehouse(create_warehouse):
    warehouse = create_warehouse()
    warehouse.load(RELEASE)
    return warehouse


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (f"g1\t{X},{B}\n", "obsolete ids, which need a release older than go-2020-01-01: load one"),
        (f"g1\t{N},{B}\n", "need a release newer than go-2020-01-01: load the latest"),
        (
            build_gaf(build_row("P1", X), build_row("P1", B), date="2013-05-06"),
            "older than go-2020-01-01: load the GO release nearest to 2013-05-06",
        ),
        (
            build_gaf(build_row("P1", X), build_row("P1", B), date="2021-05-06"),
            "older than go-2020-01-01: load one",
        ),
        (
            f"#query\tmax_annot_lvl\tGOs\ng1\t2|Bacteria\t{X},{B}\n",
            "older than go-2020-01-01: load the GO release nearest to 2019-01-01",
        ),
    ],
)
def test_advice_gives_direction_and_date_of_data(release_warehouse, caplog, content, advice):
    release_warehouse.load(content, taxon=9606, earlier_files="drop")
    [message] = [message for message in caplog.messages if "unknown or obsolete" in message]
    assert advice in message
    assert f"nearest to {date.today()}" not in message


def test_advice_names_loaded_release_that_resolves_terms(warehouse, caplog):
    warehouse.load(OLD_RELEASE, RELEASE)
    warehouse.load(f"g1\t{X},{B}\n", taxon=7070, name="beetle")
    assert "run `gowh pin beetle go-2012-01-01`" in caplog.text
    warehouse.assert_load_rejected(f"g1\t{X}\n", taxon=7070, match="`--release go-2012-01-01`")
