"""Where bundled files are, and where the user's own go."""

from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent.parent


def bundled(*parts: str) -> Path:
    """A path under `assets/`, `docs/`, `maps/` or `studies/`, or `config.yaml`, in an install or in a checkout."""
    installed = PACKAGE / "bundled"
    return (installed if installed.is_dir() else PACKAGE.parent.parent).joinpath(*parts)


def config_folder() -> Path:
    return platformdirs.user_config_path("wayscope", appauthor=False)


def state_folder() -> Path:
    return platformdirs.user_state_path("wayscope", appauthor=False)


def cache_folder() -> Path:
    return platformdirs.user_cache_path("wayscope", appauthor=False)
