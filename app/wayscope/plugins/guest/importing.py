"""Running a plug-in's file from its text, and describing what it registers."""

import ast
import inspect
import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import decode_source, spec_from_loader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from wayscope.base.errors import PluginError, quoted
from wayscope.base.parameters import Flag, Number, Parameter
from wayscope.base.registry import spelling
from wayscope.plugins.decorators import ALGORITHM, HEURISTIC, PLANNER, REGISTERED, Registered
from wayscope.plugins.messages import Declared, Plugin

MODULE = "wayscope_plugin"
GIVEN = {ALGORITHM: ("search",), HEURISTIC: ("world", "goal"), PLANNER: ("job",)}
SIGNATURES = {
    ALGORITHM: "(search), which has search.map, search.start and search.goal",
    HEURISTIC: "(world, goal), and return a function of a cell or an array [y, x]",
    PLANNER: "(job), which has job.map and job.agents",
}
LARGEST = 1e9
# Names that a plug-in's parameters may not have, because Wayscope's own settings use them.
TAKEN = (
    *(
        "world",
        "start",
        "goal",
        "algorithm",
        "heuristic",
        "open_list",
        "agent",
        "agents",
        "rates",
        "time_limit",
        "ticks",
    ),
    *("seed", "queries", "jobs", "scheme", "planner", "at_goal", "count", "landmarks", "sight", "objectives"),
)


class _Siblings(MetaPathFinder, SourceLoader):  # type: ignore[misc]
    """Imports the modules that came with a plug-in from their text, as this machine may not have their files."""

    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return spec_from_loader(fullname, self) if fullname in dict(self._plugin.siblings) else None

    def get_filename(self, fullname: str) -> str:
        return self._plugin.path_of(fullname)

    def get_data(self, path: str) -> bytes:
        return dict(self._plugin.siblings)[Path(path).stem]


def imported(plugin: Plugin) -> Plugin:
    """Run the plug-in's code, and return it with its `siblings` and `entries` filled in."""
    folder = Path(plugin.path).parent
    before = set(sys.modules)
    sys.dont_write_bytecode = True  # cached code would hide a second save within the same second
    sys.meta_path.insert(0, _Siblings(plugin))
    sys.path.append(str(folder))
    sys.argv = [plugin.path]
    module = sys.modules[MODULE] = ModuleType(MODULE)
    module.__file__ = plugin.path
    exec(compile(plugin.code, plugin.path, "exec"), vars(module))

    siblings = dict(plugin.siblings)
    for name in sorted(set(sys.modules) - before - siblings.keys()):
        if getattr(sys.modules[name], "__file__", None) == plugin.path_of(name):
            siblings[name] = Path(plugin.path_of(name)).read_bytes()
    texts = {plugin.path: plugin.code} | {plugin.path_of(name): code for name, code in siblings.items()}
    return replace(plugin, siblings=tuple(siblings.items()), entries=tuple(_declared(one, texts) for one in REGISTERED))


def code_of(function: Callable[..., Any]) -> CodeType:
    code = getattr(inspect.unwrap(function), "__code__", None)
    if not isinstance(code, CodeType):
        raise TypeError(f"only a function can be registered, not {quoted(function)}")
    return code


def _declared(one: Registered, texts: dict[str, bytes]) -> Declared:
    code = code_of(one.function)
    file = Path(code.co_filename).name
    place = f"{file}, line {code.co_firstlineno}"
    summary = (inspect.getdoc(one.function) or f"From {file}").partition("\n")[0].removesuffix(".")
    lines = _lines_of(code, decode_source(texts.get(code.co_filename, b"")))
    return Declared(one.kind, one.name, one.title, summary, one.scheme, tuple(_parameters(one, place)), place, lines)


def _parameters(one: Registered, place: str) -> Iterator[Parameter]:
    given = GIVEN[one.kind]
    declared = list(inspect.signature(one.function).parameters.values())
    if len(declared) < len(given) or any(extra.name in ("start", "goal", "agents") for extra in declared[len(given) :]):
        raise PluginError(f"{place}: the {one.kind} '{one.name}' must take {SIGNATURES[one.kind]}")
    for parameter in declared[len(given) :]:
        name, default = parameter.name, parameter.default
        if one.kind == HEURISTIC:
            raise PluginError(f"{place}: a heuristic takes only (world, goal): make '{name}' a constant")
        if spelling(name) in map(spelling, TAKEN):
            raise PluginError(f"{place}: Wayscope has a setting called '{name}': give the parameter another name")
        if not (isinstance(default, int | float) and abs(default) <= LARGEST):
            raise PluginError(f"{place}: '{name}' needs a default that is True, False or a number up to {LARGEST:,.0f}")
        summary = f"A parameter of {one.title}"
        if isinstance(default, bool):
            yield Flag(name, summary, default)
        else:
            default = int(default) if isinstance(default, int) else float(default)  # an enum could not be unpickled
            span = max(4 * math.ceil(abs(default)), 10 if isinstance(default, int) else 1)
            least = -span if default < 0 else 0
            yield Number(name, summary, default, least, LARGEST, slider_most=span, whole=isinstance(default, int))


def _lines_of(code: CodeType, text: str) -> tuple[tuple[int, str], ...]:
    """The numbered source lines of a function, without its docstring, comment lines and blank lines."""
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.FunctionDef) and _first_line(node) == code.co_firstlineno:
            first = node.body[0]
            rows = text.split("\n")
            docstring = range(first.lineno, (first.end_lineno or 0) + 1) if ast.get_docstring(node) else range(0)
            numbers = [number for number in range(node.lineno, (node.end_lineno or 0) + 1) if number not in docstring]
            lines = ((number, rows[number - 1][node.col_offset :].expandtabs(4).rstrip()) for number in numbers)
            return tuple((number, line) for number, line in lines if line.strip()[:1] not in ("", "#"))
    return ()


def _first_line(function: ast.FunctionDef) -> int:
    return min([function.lineno, *(decorator.lineno for decorator in function.decorator_list)])
