import pytest

from wayscope.plugins.catalogue import unload_all


@pytest.fixture(autouse=True)
def _registries_as_they_were():
    yield
    unload_all()
