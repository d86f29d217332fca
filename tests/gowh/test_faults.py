"""A full disk, a read-only directory, and a warehouse that was copied to another path."""

import resource
import shutil
import subprocess
import sys

import pytest

import gowh
from tests.support.input_builders import B, C, build_gaf, build_obo, build_padding_rows, build_row

MAX_FILE_SIZE_BYTES = 100_000


@pytest.fixture(scope="module")
def loaded_warehouse(create_warehouse):
    warehouse = create_warehouse()
    warehouse.load(build_obo(), build_gaf(build_row("P1", B), build_row("P2", C)))
    warehouse.write_file(build_gaf(build_row("P1", C), date="2021-01-01"), "small.gaf")
    warehouse.write_file(build_gaf(*build_padding_rows(5000), date="2021-01-01"), "large.gaf")
    return warehouse


@pytest.mark.parametrize(
    ("arguments", "expected_location"),
    [
        (["load", "small.gaf"], "gowh.duckdb"),
        (["load", "large.gaf"], "TMPDIR"),
        (["load", "large.gaf", "--table", "large"], "TMPDIR"),
        *(
            (
                ["export", "SELECT md5(range::VARCHAR) FROM range(50000)", f"out.{extension}"],
                f"out.{extension}",
            )
            for extension in ("csv", "parquet", "xlsx")
        ),
    ],
)
def test_write_failure_reports_path_and_preserves_database(
    loaded_warehouse, arguments, expected_location
):
    original_state = loaded_warehouse.db.read_bytes(), sorted(loaded_warehouse.directory.iterdir())
    result = subprocess.run(
        [sys.executable, "-B", "-m", "gowh", *arguments],
        cwd=loaded_warehouse.directory,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_FSIZE, (MAX_FILE_SIZE_BYTES, MAX_FILE_SIZE_BYTES)
        ),
    )
    error = result.stderr.splitlines()[-1]
    assert error.startswith("Error: Cannot write"), result.stderr
    assert expected_location in error
    assert "File too large" in error
    assert "Traceback" not in result.stderr
    assert (
        loaded_warehouse.db.read_bytes(),
        sorted(loaded_warehouse.directory.iterdir()),
    ) == original_state


def test_predict_rejects_read_only_directory_before_computing(loaded_warehouse, monkeypatch):
    def raise_permission_error(**_):  # File permissions do not restrict root.
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("tempfile.TemporaryFile", raise_permission_error)
    with pytest.raises(gowh.GowhError, match=r"Cannot write .*gowh\.duckdb: Permission denied"):
        gowh.predict(db=loaded_warehouse.db)
    assert not gowh.gene("p1", db=loaded_warehouse.db).empty


def test_copy_at_non_ascii_path_is_independent(loaded_warehouse, warehouse):
    copy_path = warehouse.directory / "données de l'été" / "mon dépôt.db"
    copy_path.parent.mkdir()
    shutil.copy(loaded_warehouse.db, copy_path)
    gowh.load(
        loaded_warehouse.directory / "large.gaf",
        loaded_warehouse.directory / "small.gaf",
        db=copy_path,
    )
    gowh.export("gene", copy_path.with_name("gènes à voir.csv"), db=copy_path)
    assert len(gowh.status(db=copy_path)) == len(gowh.status(db=loaded_warehouse.db)) + 2
