"""Writing a map's resources, each charge in the shortest way that says it."""

from collections.abc import Iterator, Sequence

from wayscope.formats.native.packed_charges import packed_charge_lines
from wayscope.formats.native.packing import packed_lines
from wayscope.formats.native.scalars import as_decimal, as_mapping, as_text
from wayscope.formats.rows import text_from_kinds
from wayscope.world.charges import Charge, Outcome, Timed
from wayscope.world.resources import Resource

ALWAYS_ONE = (1.0,)
INDENT = "    "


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


def _setting_lines(resource: Resource) -> Iterator[str]:
    if resource.rate != ALWAYS_ONE:
        yield f"rate: {as_timed(resource.rate)}"
    if resource.dependent:
        yield "dependent: true"
    if len(resource.symbols) > 1:
        yield "legend:"
    for number, symbol in enumerate(resource.symbols[1:], 1):
        yield f"  {as_text(symbol)}: {_charge(resource.charges[number])}"


def _charge(charge: Charge) -> str:
    if len(charge) != 1:
        return f"[{', '.join(map(_outcome, charge))}]"
    amount, chance = charge[0]
    return as_timed(amount) if len(amount) == 1 and chance == ALWAYS_ONE else _outcome(charge[0])


def _outcome(outcome: Outcome) -> str:
    chance = {} if outcome.chance == ALWAYS_ONE else {"chance": as_timed(outcome.chance)}
    return as_mapping({"amount": as_timed(outcome.amount)} | chance)
