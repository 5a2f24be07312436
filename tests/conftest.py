import os

import pytest
from hypothesis import HealthCheck, settings
from support import EXAMPLES, Site, run_process

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    os.environ["REPORTGEN_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture(scope="session")
def example(tmp_path_factory, worker_id):
    """The example course, built once for all test processes: the second finds it up to date."""
    base = tmp_path_factory.getbasetemp()
    out = (base if worker_id == "master" else base.parent) / "example"
    built = run_process("build", EXAMPLES, "-o", out)
    assert built.returncode == 0, built.stderr
    return out
