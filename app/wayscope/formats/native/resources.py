"""Reading and writing a map file's resources, and an agent's own rates."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from wayscope.base.errors import quoted
from wayscope.base.limits import MAX_OUTCOMES, MAX_RESOURCES
from wayscope.formats.native.packing import Unpacker, packed_charge_lines, packed_lines, read_packed_charges
from wayscope.formats.native.scalars import as_decimal, as_mapping, as_text
from wayscope.formats.native.terrain import read_rows, read_symbol
from wayscope.formats.parsing.rows import text_from_kinds
from wayscope.formats.parsing.yaml_tree import LIST, MAPPING, YamlNode, plain_value
from wayscope.world.grid import Ints
from wayscope.world.resources.arrays import NO_CHARGE, as_layer, checked_name
from wayscope.world.resources.charges import Charge, Charges, Outcome, Timed, read_timed
from wayscope.world.resources.resource import Resource
from wayscope.world.terrain import SYMBOL_SLOTS

ALWAYS_ONE = (1.0,)
INDENT = "    "
KEYS = ("rate", "dependent", "legend", "charges", "cells")
TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def read_resources(node: YamlNode | None, width: int, height: int, unpacker: Unpacker) -> tuple[Resource, ...]:
    entries = node.entries("resources", str.lower) if node else []
    if len(entries) > MAX_RESOURCES:
        raise entries[MAX_RESOURCES][0].error(f"{len(entries):,} resources are past the limit of {MAX_RESOURCES}")
    return tuple(_read_resource(key, value, width, height, unpacker) for key, value in entries)


def read_rates(node: YamlNode | None) -> dict[str, Timed]:
    entries = node.entries("rates", str.lower) if node else []
    return {key.typed: _read_timed(value, "rate") for key, value in entries}


def _read_resource(key: YamlNode, node: YamlNode, width: int, height: int, unpacker: Unpacker) -> Resource:
    with key.blamed():
        name = checked_name(key.typed)
    given = node.fields(f"the resource {quoted(name)}", KEYS)
    legend = _read_legend(given.get("legend"))
    symbols = NO_CHARGE + "".join(legend)
    charges = Charges.of(list(legend.values()))
    if "charges" in given:
        charges = read_packed_charges(given["charges"], charges, unpacker)
    numbers: Ints = np.zeros((height, width), np.uint8)
    if "cells" in given and given["cells"].kind == MAPPING:
        numbers = unpacker.whole_numbers(given["cells"], "cells", width * height).reshape(height, width)
        if numbers.min() < 0 or numbers.max() >= len(charges):
            raise given["cells"].error(f"a packed cell is none of the charges of {quoted(name)}")
    elif "cells" in given:
        numbers = read_rows(node, given["cells"], symbols, "cells", width)
        if len(numbers) != height:
            raise given["cells"].error(f"the map is {height} high, and the cells of {quoted(name)} are {len(numbers)}")
    return Resource(name, as_layer(numbers, charges), charges, symbols, **read_settings(given))


def read_settings(given: Mapping[str, YamlNode]) -> dict[str, Any]:
    """A resource's `rate` and `dependent`."""
    rate = _read_timed(given["rate"], "rate") if "rate" in given else ALWAYS_ONE
    return {"rate": rate, "dependent": "dependent" in given and _read_truth(given["dependent"], "dependent")}


def _read_legend(node: YamlNode | None) -> dict[str, Charge]:
    legend: dict[str, Charge] = {}
    for key, value in node.entries("the legend", str) if node else []:
        if read_symbol(key) == NO_CHARGE:
            raise key.error(f"'{NO_CHARGE}' always means no charge: choose another symbol")
        if len(legend) + 1 == SYMBOL_SLOTS:
            raise key.error(f"a legend is limited to {SYMBOL_SLOTS} symbols, '{NO_CHARGE}' too")
        legend[key.typed] = read_charge(value)
    return legend


def read_charge(node: YamlNode) -> Charge:
    if node.kind == MAPPING:
        return (_read_outcome(node),)
    if node.kind != LIST or (node.children and all(item.kind != MAPPING for item in node.children)):
        return (Outcome(_read_timed(node, "amount")),)
    if len(node.children) > MAX_OUTCOMES:
        raise node.error(f"{len(node.children):,} outcomes are past the limit of {MAX_OUTCOMES}")
    return tuple(map(_read_outcome, node.children))


def _read_outcome(node: YamlNode) -> Outcome:
    if node.kind != MAPPING:
        raise node.mismatch("each outcome in a list", "written as {amount: 6, chance: 0.4}")
    given = node.fields("an outcome", Outcome._fields, required=("amount",))
    return Outcome(**{key: _read_timed(value, key) for key, value in given.items()})


def _read_timed(node: YamlNode, what: str) -> Timed:
    items = node.children if node.kind == LIST else [node]
    if not items:
        raise node.error(f"{what} must be a number, or a list of at least one")
    values: list[float] = []
    for item in items:
        item.number(what)
        with item.blamed():
            values += read_timed(what, plain_value(item.typed.strip()))
    return tuple(values)


def _read_truth(node: YamlNode, what: str) -> bool:
    if node.typed.lower() not in TRUTHS:
        raise node.mismatch(what, "true or false")
    return TRUTHS[node.typed.lower()]


def resource_lines(resources: Sequence[Resource]) -> Iterator[str]:
    if resources:
        yield "resources:"
    for resource in resources:
        yield f"  {as_text(resource.name)}:"
        yield from (INDENT + line for line in _setting_lines(resource))
        if len(resource.charges) > len(resource.symbols):
            yield from (INDENT + line for line in packed_charge_lines(resource.charges, len(resource.symbols)))
            yield from (f"  {line}" for line in packed_lines("cells", resource.cells))
        else:
            yield f"{INDENT}cells: |"
            yield text_from_kinds(resource.cells, resource.symbols, indent=f"{INDENT}  ")


def as_timed(values: Timed) -> str:
    return as_decimal(values[0]) if len(values) == 1 else f"[{', '.join(map(as_decimal, values))}]"


def setting_entries(resource: Resource) -> dict[str, str]:
    rate = {} if resource.rate == ALWAYS_ONE else {"rate": as_timed(resource.rate)}
    return rate | {"dependent": "true"} if resource.dependent else rate


def _setting_lines(resource: Resource) -> Iterator[str]:
    yield from (f"{key}: {value}" for key, value in setting_entries(resource).items())
    if len(resource.symbols) > 1:
        yield "legend:"
    for number, symbol in enumerate(resource.symbols[1:], 1):
        yield f"  {as_text(symbol)}: {as_charge(resource.charges[number])}"


def as_charge(charge: Charge) -> str:
    """A charge in its shortest form."""
    if len(charge) != 1:
        return f"[{', '.join(map(_outcome, charge))}]"
    amount, chance = charge[0]
    return as_timed(amount) if len(amount) == 1 and chance == ALWAYS_ONE else _outcome(charge[0])


def _outcome(outcome: Outcome) -> str:
    chance = {} if outcome.chance == ALWAYS_ONE else {"chance": as_timed(outcome.chance)}
    return as_mapping({"amount": as_timed(outcome.amount)} | chance)
