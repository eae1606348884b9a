import pytest


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """Keep the referee's verdicts and the page's drafts out of the user's folders."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        patch.setattr("kingsolve.lab.bench.run.user_cache_path", lambda name: folder / name)
        patch.setenv("XDG_CACHE_HOME", str(folder))  # for the commands that tests start
        patch.setenv("XDG_DATA_HOME", str(folder))
        yield
