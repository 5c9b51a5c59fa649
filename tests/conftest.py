"""What every test gets: its own user folders, no real window, and compiled code that checks its bounds."""

import gc
import math
import os
import random
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

REPOSITORY = Path(__file__).resolve().parent.parent
SHARED_DATA = REPOSITORY.parent / "shared" / "data"

# These are set on import, before pygame or Numba loads. Child processes inherit them.
os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
os.environ.setdefault("WAYSCOPE_KERNELS", "compiled")
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")  # an overrun raises IndexError
os.environ.setdefault("NUMBA_OPT", "1")  # much of a first run goes on compiling
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of hundreds of commands would parse the package again
os.environ["XDG_CACHE_HOME"] = str(REPOSITORY / ".pytest_cache" / "compiled")
os.environ["PYTHONPATH"] = os.pathsep.join([str(REPOSITORY / "app"), str(REPOSITORY)])

gc.set_threshold(100_000, 20, 50)  # Numba keeps millions of objects, which each full collection walks

# There is no deadline, because a first example may have to wait for the compiler.
settings.register_profile("quick", derandomize=True, database=None, deadline=None, suppress_health_check=[*HealthCheck])
settings.load_profile("quick")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--quick", action="store_true", help="one case of each test, without the tests marked slow")
    parser.addoption(
        "--all", action="store_true", help="every case of the sampled tests, and rare mixes of parts compiled"
    )


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Function]) -> None:
    cases_of = {}
    for item in items:
        cases_of.setdefault((item.parent, item.originalname), []).append(item)
    if config.getoption("--quick"):
        items[:] = [cases[0] for cases in cases_of.values() if not cases[0].get_closest_marker("slow")]
    elif not (config.getoption("--all") or config.getoption("keyword") or "::" in "".join(config.args)):
        chosen = {item for cases in cases_of.values() for item in _sample_of(cases)}
        config.hook.pytest_deselected(items=[item for item in items if item not in chosen])
        items[:] = [item for item in items if item in chosen]


def _sample_of(cases: list[pytest.Function]) -> list[pytest.Function]:
    """Each test has its own sample, always the same, so that between them they meet every grid and algorithm."""
    if not cases[0].get_closest_marker("sampled"):
        return cases
    return random.Random(cases[0].originalname).sample(cases, math.ceil(len(cases) / 4))


@pytest.fixture(autouse=True)
def user_folders(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Path:
    """Empty config and state folders, so that no test reads or writes the real ones."""
    home = tmp_path_factory.mktemp("user")
    for variable in ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(variable, str(home / variable.lower()))
    return home


@pytest.fixture(autouse=True)
def _no_plugin_outlives_its_test() -> Iterator[None]:
    yield
    from wayscope.plugins.catalogue import unload_all

    unload_all()


@pytest.fixture
def interpreted(monkeypatch: pytest.MonkeyPatch) -> None:
    """In every thread, for small work that would compile a kernel for itself alone. The tiers agree: tests/tiers."""
    monkeypatch.setattr("wayscope.base.compiled.tiers._tier", ContextVar("tier", default="interpreted"))


@pytest.fixture
def compiled_with_all(request: pytest.FixtureRequest) -> None:
    """For a rare mix of parts, which takes seconds to compile. It is interpreted unless --all is given."""
    if not request.config.getoption("--all"):
        request.getfixturevalue("interpreted")


@pytest.fixture(scope="session")
def shared_data() -> Path:
    """Published maps and scenarios, which are kept beside the repository and not in it."""
    if not SHARED_DATA.is_dir():
        pytest.skip("the published test data is not in ../shared/data")
    return SHARED_DATA
