"""The plug-ins that are loaded, and their entries in the registries."""

import os
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from wayscope.agents.planners import PLANNERS
from wayscope.base.errors import PluginError, quoted
from wayscope.base.files import FilePath, read_bytes
from wayscope.base.registry import Registry, spelling
from wayscope.plugins.algorithms import algorithm_entry
from wayscope.plugins.decorators import ALGORITHM, HEURISTIC, PLANNER
from wayscope.plugins.heuristics import heuristic_entry
from wayscope.plugins.host import dismiss_hosts, host_for
from wayscope.plugins.messages import Declared, Plugin
from wayscope.plugins.planners import planner_entry
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.config import forget_resolved_configs
from wayscope.search.heuristics import HEURISTICS

REGISTRIES: dict[str, Registry[Any]] = {ALGORITHM: ALGORITHMS, HEURISTIC: HEURISTICS, PLANNER: PLANNERS}

# Every version of each file, oldest first. An open map may still name an entry that only an earlier version had.
_versions: dict[str, list[Plugin]] = {}
_lock = threading.RLock()


def load_plugin(file: FilePath) -> None:
    """Add a file's algorithms, heuristics and planners, or update them. The file runs in another process."""
    install(read_plugin(file))


def read_plugin(file: FilePath) -> Plugin:
    """Run a plug-in's file in a host process, and return a description of what it registers."""
    if not isinstance(file, str | os.PathLike):
        raise PluginError(f"expected the name of a plug-in's file, not {quoted(file)}")
    code = read_bytes(file, may_be_empty=True)
    with host_for(Plugin(str(Path(file).resolve()), code)) as host:
        return host.plugin


def install(plugin: Plugin) -> None:
    """Put a plug-in's entries into the registries. If it is refused, nothing changes."""
    with _lock:
        try:
            _check_names(plugin)
            _register(plugin)
        finally:
            dismiss_hosts(plugin.path, but=loaded().get(plugin.path))


def loaded() -> dict[str, Plugin]:
    """The latest version of each loaded plug-in, by its path."""
    with _lock:
        return {path: versions[-1] for path, versions in _versions.items()}


def every_version() -> list[Plugin]:
    """What another process must `adopt` to read any map that this one can."""
    with _lock:
        return [plugin for versions in _versions.values() for plugin in versions]


def adopt(plugins: Iterable[Plugin]) -> None:
    """Register plug-ins that another process has loaded and checked. No file is read, and no host is started."""
    with _lock:
        for plugin in plugins:
            entries = (REGISTRIES[one.kind].get(one.name) for one in plugin.entries)
            if loaded().get(plugin.path) != plugin or any(not one or one.plugin != plugin.path for one in entries):
                _register(plugin)
                dismiss_hosts(plugin.path, but=plugin)


def unload_all() -> None:
    with _lock:
        for plugin in every_version():
            for declared in plugin.entries:
                if entry := REGISTRIES[declared.kind].get(declared.name):
                    REGISTRIES[declared.kind].remove(entry)
            dismiss_hosts(plugin.path)
        _versions.clear()
        forget_resolved_configs()


def _check_names(plugin: Plugin) -> None:
    if not plugin.entries:
        advice = 'put @ws.algorithm("name"), @ws.heuristic("name") or @ws.planner("name") above a function'
        raise PluginError(f"{plugin.name} registers nothing: {advice}")
    taken: dict[tuple[str, str], Declared] = {}
    for one in plugin.entries:
        for name in (one.name, one.title):
            registry = REGISTRIES[one.kind]
            other = registry.get(name)
            twin = taken.setdefault((one.kind, spelling(name)), one)
            if twin is not one:
                whose = f"at {twin.place}"
            elif other and not other.plugin:
                whose = "built in"
            elif other and other.plugin != plugin.path and other.name in registry.names:
                whose = f"in {other.plugin}"
            else:
                continue
            raise PluginError(f"{one.place}: the {one.kind} '{name}' is already {whose}: choose another name")


def _register(plugin: Plugin) -> None:
    versions = _versions[plugin.path] = [*(one for one in _versions.get(plugin.path, []) if one != plugin), plugin]
    history = [one for version in versions for one in version.entries]
    for (kind, _), declared in {(one.kind, spelling(one.name)): one for one in history}.items():
        registry = REGISTRIES[kind]
        is_listed = declared in plugin.entries
        old = registry.get(declared.name)
        if old and old.plugin != plugin.path and not is_listed:  # it has moved to another file
            continue
        former = (p for one in history if (one.kind, one.name) == (kind, declared.name) for p in one.parameters)
        registry.add(_entry(plugin, declared, tuple(dict.fromkeys(former))), is_listed)
        if old:
            registry.remove(old)  # only now, so that no other thread finds the name missing
    forget_resolved_configs()


def _entry(plugin: Plugin, declared: Declared, former: tuple[Any, ...]) -> Any:
    if declared.kind == HEURISTIC:
        return heuristic_entry(plugin, declared)
    return (algorithm_entry if declared.kind == ALGORITHM else planner_entry)(plugin, declared, former)
