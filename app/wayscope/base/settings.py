"""The shape of the settings. Their defaults and meanings are in config.yaml."""

from typing import Annotated, Literal

from msgspec import Meta, Struct


class SearchSettings(Struct, frozen=True, forbid_unknown_fields=True):
    time_limit: Annotated[float, Meta(gt=0)]
    memory_mb: Annotated[int, Meta(ge=1)]
    trace_mb: Annotated[int, Meta(ge=1)]
    seed: Annotated[int, Meta(ge=0)]


class WindowSettings(Struct, frozen=True, forbid_unknown_fields=True):
    width: Annotated[int, Meta(ge=1024, le=16384)]
    height: Annotated[int, Meta(ge=640, le=16384)]
    theme: Literal["dark", "light"]
    ui_scale: Annotated[float, Meta(ge=0.5, le=4)]
    scroll: Literal["pan", "zoom"]
    steps_per_second: Annotated[int, Meta(ge=1)]
    reopen_last: bool


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    search: SearchSettings
    window: WindowSettings
    plugins: tuple[str, ...] = ()
