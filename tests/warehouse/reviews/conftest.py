import shutil

import pytest

from tests.support.uncurated_paper import load_uncurated_paper


@pytest.fixture(scope="package")
def template_warehouse(create_warehouse):
    return load_uncurated_paper(create_warehouse())


@pytest.fixture
def review_warehouse(template_warehouse, warehouse):
    shutil.copyfile(template_warehouse.db, warehouse.db)
    return warehouse
