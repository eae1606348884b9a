import pytest


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """Keep the referee's verdicts out of the user's cache folder."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        patch.setattr("kingsolve.lab.bench.run.user_cache_path", lambda name: folder / name)
        patch.setenv("XDG_CACHE_HOME", str(folder))  # for the commands that tests start
        yield
