"""Reading a map file's agents and racers."""

from wayscope.base.errors import quoted
from wayscope.base.parameters import Names, Value
from wayscope.base.registry import spelling
from wayscope.formats.native.cells import read_cell
from wayscope.formats.native.resources import read_rates
from wayscope.formats.native.terrain import cost_of
from wayscope.formats.parsing.yaml_tree import LIST, SCALAR, YamlNode, key_identity
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.config import checked_method, parse_method
from wayscope.world.agent import Agent, SolverConfig, default_name

METHOD_KEYS = ("algorithm", "heuristic", "open_list")
KEYS = ("name", "start", "goal", *METHOD_KEYS, "params", "priority", "costs", "rates")


def read_agents(node: YamlNode | None) -> tuple[Agent, ...]:
    items = node.items("agents") if node else []
    return tuple(_read_agent(item, default_name(number)) for number, item in enumerate(items, 1))


def read_params(node: YamlNode | None) -> dict[str, Value]:
    entries = node.entries("params") if node else []
    for key, value in entries:
        if value.is_blank:
            raise key.error(f"the parameter {quoted(key.typed)} has no value: write it as 'weight: 1.5' is written")
    return {key.typed: _read_param(key.typed, value) for key, value in entries}


def _read_param(name: str, node: YamlNode) -> Value:
    """A parameter that takes several names may be written as a list."""
    if node.kind == LIST:
        for parameter in (one for algorithm in ALGORITHMS for one in algorithm.parameters):
            if isinstance(parameter, Names) and spelling(parameter.name) == spelling(name):
                with node.blamed():
                    return parameter.read([item.text(f"each of the {parameter.name}") for item in node.children])
    return node.value(name)


def read_racers(node: YamlNode | None) -> tuple[str, ...]:
    items = [] if node is None else [node] if node.kind == SCALAR else node.items("racers")
    for item in items:
        with item.blamed():
            parse_method(item.text("a racer"))
    return tuple(item.typed for item in items)


def _read_agent(node: YamlNode, usual_name: str) -> Agent:
    given = node.fields("an agent", KEYS, required=("start", "goal"))
    algorithm, heuristic, open_list = (given[key].text(key) if key in given else None for key in METHOD_KEYS)
    with node.blamed():
        method = checked_method(SolverConfig(algorithm, heuristic, open_list, read_params(given.get("params"))))
    priority = given["priority"].whole("priority") if "priority" in given else None
    if priority is not None and priority < 1:
        raise given["priority"].mismatch("priority", "1 or more (1 goes first)")
    costs = given["costs"].entries("costs", key_identity) if "costs" in given else []
    return Agent(
        name=given["name"].text("name") if "name" in given else usual_name,
        start=read_cell(given["start"], "start"),
        goal=read_cell(given["goal"], "goal"),
        method=method,
        priority=priority,
        costs={terrain.typed: cost_of(cost) for terrain, cost in costs},
        rates=read_rates(given.get("rates")),
    )
