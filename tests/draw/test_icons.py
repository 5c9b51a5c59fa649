"""Every icon that the code names is in the installed lucide, whose names vanish between releases."""

import ast
import re
from collections import defaultdict

import pytest

from tests.support.commands import REPOSITORY
from wayscope.draw.primitives.icons import icon_sprite
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.heuristics import HEURISTICS

pytestmark = pytest.mark.slow

DRAWN_SAMPLES = {"cell", "outline", "hatch", "line", "dots", "ring"}  # of the legend, which draws these itself
HOLDS_AN_ICON = re.compile(r"(\w+_)?icons?|logo|sample", re.IGNORECASE)


def places_of_icons(nodes):
    """For each function and class, by name: which of its arguments are icons."""
    places = defaultdict(set, {"icon": {0}, "icon_sprite": {0}, "zoomed_icon": {0}})
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            names = [argument.arg for argument in node.args.args if argument.arg != "self"]
        elif isinstance(node, ast.ClassDef):
            names = [line.target.id for line in node.body if isinstance(line, ast.AnnAssign)]
        else:
            continue
        places[node.name] |= {place for place, name in enumerate(names) if name in ("icon", "sample")}
    return places


def texts_in(node):
    """The literal texts that an expression may give."""
    match node:
        case ast.Constant(str(text)):
            return {text}
        case ast.IfExp(_, one, other) | ast.BinOp(one, _, other):
            return texts_in(one) | texts_in(other)
        case ast.Dict(_, values) | ast.BoolOp(_, values):
            return set().union(*map(texts_in, values))
        case ast.Subscript(value):
            return texts_in(value)
    return set()


def icon_expressions(node, places):
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), arguments, keywords):
            yield from (one for place, one in enumerate(arguments) if place in places[name])
            yield from (one.value for one in keywords if one.arg == "icon")
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            pairs = zip(targets, values, strict=False)
            yield from (value for target, value in pairs if HOLDS_AN_ICON.fullmatch(ast.unparse(target)))
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
            if HOLDS_AN_ICON.fullmatch(name):
                yield value


def badge_icons(node):
    """A trace view gives each badge as (cell, icon, tone)."""
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Return) and "badges" in ast.unparse(node):
        for part in ast.walk(node):
            if isinstance(part, ast.Tuple) and len(part.elts) == 3:
                yield part.elts[1]


def named_icons():
    trees = (ast.parse(file.read_text(encoding="utf-8")) for file in (REPOSITORY / "app").rglob("*.py"))
    modules = [list(ast.walk(tree)) for tree in trees]
    everywhere = places_of_icons(node for nodes in modules for node in nodes)
    icons = set()
    for nodes in modules:
        own = {name: found for name, found in places_of_icons(nodes).items() if name.startswith("_")}
        places = defaultdict(set, {name: found for name, found in everywhere.items() if name[0] != "_"} | own)
        for node in nodes:
            icons.update(*map(texts_in, (*icon_expressions(node, places), *badge_icons(node))))
    keys = [key for one in ALGORITHMS for key in one.narration.keys] + [key for one in HEURISTICS for key in one.keys]
    return (icons | {sample for sample, _, _ in keys}) - DRAWN_SAMPLES - {""}


def is_drawn(name):
    try:
        return icon_sprite(name, 16, (255, 255, 255)).get_bounding_rect().width > 0
    except KeyError:
        return False


def test_every_icon_that_the_code_names_can_be_drawn():
    icons = named_icons()
    assert icons >= {"skip-back", "trash-2", "hourglass", "chess-pawn", "square-dot", "trophy"}  # one of each way
    assert [name for name in sorted(icons) if not is_drawn(name)] == []
