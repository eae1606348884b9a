import os

import pytest

from kingsolve.web.server import running
from kingsolve.web.store import Store
from tests.web.browser import User, chromium, chromium_path
from tests.web.client import Client


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store")


@pytest.fixture
def call(store):
    with running(store, 0) as address:
        yield Client(address)


@pytest.fixture(scope="module")
def browser():
    if chromium_path() is None:
        cause = "the tests in a browser need Chromium: install it, or name it in KINGSOLVE_CHROMIUM"
        (pytest.fail if os.environ.get("KINGSOLVE_REQUIRE_BROWSER") else pytest.skip)(cause)
    with chromium() as found:
        yield found


@pytest.fixture
def user(browser, call):
    user = User(browser, call.address)
    yield user
    user.page.context.close()
    assert user.errors == []
