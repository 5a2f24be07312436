import pytest

from .engines import firefox, webkit


@pytest.fixture(scope="package", params=[firefox, webkit])
def tab(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as tab:
        yield tab
