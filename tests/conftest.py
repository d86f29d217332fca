import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

import gowh
from gowh.warehouse import demo
from gowh.warehouse.store.database import open_write_transaction
from tests.support.mock_server import MockServer
from tests.support.special_character_warehouse import load_special_characters

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

SLOWEST_FILES = (
    "test_demo.py",
    "test_dask.py",
    "test_schedules.py",
    "test_real_papers.py",
    "test_real_data.py",
)
CHROMIUM_NAMES = "chromium", "chromium-browser", "google-chrome"
REAL_DATA_DIRECTORY = Path(__file__).resolve().parents[2] / "shared" / "data"


@cache
def _build_warehouse_template():
    """Return the bytes of an empty warehouse. Copying them is much faster than creating views."""
    with tempfile.TemporaryDirectory() as directory:
        with open_write_transaction(path := Path(directory, "empty.duckdb"), create=True):
            pass
        return path.read_bytes()


def pytest_configure():
    """Disable busy-waiting threads: the xdist workers use all cores, so these only add delay."""
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_collection_modifyitems(items):
    """Schedule SLOWEST_FILES first, so that none of them delays the end of the run."""
    items.sort(key=lambda item: item.path.name not in SLOWEST_FILES)


class WarehouseFixture:
    """A warehouse in a dedicated directory, with helpers for loading, queries and the CLI."""

    def __init__(self, directory):
        self.directory = directory
        self.db = directory / "gowh.duckdb"

    def write_file(self, content, name=None):
        path = self.directory / (name or f"input{len(list(self.directory.glob('input*')))}")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def load(self, *contents, **options):
        if not self.db.exists():
            self.db.write_bytes(_build_warehouse_template())
        return self.load_without_template(*contents, **options)

    def load_without_template(self, *contents, **options):
        return gowh.load([self.write_file(content) for content in contents], db=self.db, **options)

    def assert_load_rejected(self, *contents, match, **options):
        """Assert that the load raises an error matching `match` and leaves the file unchanged."""
        original_bytes = self.db.exists() and self.db.read_bytes()
        with pytest.raises(gowh.GowhError, match=match):
            self.load_without_template(*contents, **options)
        assert (self.db.exists() and self.db.read_bytes()) == original_bytes

    def fetch_rows(self, query, *parameters):
        with gowh.connect(self.db) as con:
            return con.execute(query, parameters).fetchall()

    def fetch_column(self, query, *parameters):
        return [row[0] for row in self.fetch_rows(query, *parameters)]

    def fetch_terms(self, gene, relation="gene_term"):
        query = f"SELECT term_id FROM {relation} WHERE gene_id = ?"
        return set(self.fetch_column(query, f"UniProtKB:{gene}"))

    def start_cli(self, *arguments, **env):
        return subprocess.Popen(
            [sys.executable, "-m", "gowh", *map(str, arguments)],
            cwd=self.directory,
            env=os.environ | env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def run_cli(self, *arguments, stdin="", **env):
        process = self.start_cli(*arguments, **env)
        stdout, stderr = process.communicate(stdin)
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


@pytest.fixture(autouse=True, scope="session")
def _isolated_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("GOWH_DB", raising=False)
        patch.delenv("PREFECT_API_URL", raising=False)
        patch.setenv("PREFECT_HOME", str(tmp_path_factory.mktemp("prefect")))
        patch.setenv("GOWH_CACHE", str(tmp_path_factory.mktemp("cache")))
        # No test may connect to the real services. Download tests start a MockServer.
        for variable in (
            "GOWH_GO_URL",
            "GOWH_GO_ARCHIVE_URL",
            "GOWH_EUTILS_URL",
            "GOWH_NCBI_GENE_URL",
            "GOWH_UNIPROT_URL",
        ):
            patch.setenv(variable, "unset")
        for variable in ("GOWH_DASK", "NCBI_API_KEY", "NCBI_EMAIL"):
            patch.delenv(variable, raising=False)
        yield


@pytest.fixture
def mock_server(monkeypatch, tmp_path):
    with MockServer() as server:
        for name, value in (server.settings | {"GOWH_CACHE": str(tmp_path / "cache")}).items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(
            "gowh.warehouse.sources.downloads.web.INITIAL_RETRY_DELAY_SECONDS", 0.001
        )
        yield server
        server.shutdown()


@pytest.fixture
def warehouse(tmp_path):
    return WarehouseFixture(tmp_path)


@pytest.fixture(scope="session")
def create_warehouse(tmp_path_factory):
    """Return a WarehouseFixture factory, for fixtures that several tests share."""
    return lambda: WarehouseFixture(tmp_path_factory.mktemp("warehouse"))


@pytest.fixture(scope="session")
def bundled_files(tmp_path_factory):
    """Return the paths of the demo's bundled files, keyed by file name."""
    return {
        path.name: path for path in demo.extract_bundled_files(tmp_path_factory.mktemp("bundled"))
    }


@pytest.fixture(scope="session")
def real_data_directory():
    if not REAL_DATA_DIRECTORY.is_dir():
        pytest.skip("needs the real GO files in ../shared/data")
    return REAL_DATA_DIRECTORY


@pytest.fixture(scope="session")
def diamond():
    """Return the path of the DIAMOND executable."""
    if not (executable_path := shutil.which("diamond")):
        pytest.skip("needs DIAMOND on the PATH")
    return executable_path


@pytest.fixture(scope="session")
def special_character_warehouse(create_warehouse):
    return load_special_characters(create_warehouse())


@pytest.fixture(scope="module")
def browser():
    """Launch Chromium per module, because Playwright's event loop conflicts with Prefect's."""
    from playwright.sync_api import sync_playwright

    executable_path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if not executable_path:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable_path)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()
