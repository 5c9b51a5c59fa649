"""A run as a map with its whole set-up. That map is what is measured, and what a row opens as."""

from dataclasses import replace

from wayscope.agents.schemes import with_planning
from wayscope.lab.run.cases import AGENTS, RACE, Case
from wayscope.lab.run.maps import StudyMap, site_of
from wayscope.lab.run.schedule import Run
from wayscope.lab.spec.study import OWN, Trip
from wayscope.races.line_up import name_of
from wayscope.races.race import with_rules
from wayscope.world.agent import Agent, default_name
from wayscope.world.map import Map


def staged(run: Run) -> Map:
    case, site = run.case, site_of(run.case.ground)
    if case.kind == RACE:
        return with_rules(site.world.changed(agents=_racers(case, site, run.query)), case.settings)
    if case.kind != AGENTS:
        return site.world.changed(agents=(replace(_traveller(case, site, run.query), method=case.method),))
    methods = case.methods("team") or [case.method]
    crowd = _crowd(case, site, run.query)
    agents = tuple(replace(agent, method=methods[place % len(methods)]) for place, agent in enumerate(crowd))
    scheme, planner, at_goal = (case.settings.get(name) for name in ("scheme", "planner", "at_goal"))
    return with_planning(site.world.changed(agents=agents), scheme, planner, at_goal, case.planner_params)


def _traveller(case: Case, site: StudyMap, query: int) -> Agent:
    if case.queries == OWN and site.world.agents:
        return site.world.agents[0]
    return _agents([case.queries[query - 1] if isinstance(case.queries, tuple) else site.trip(query)])[0]


def _crowd(case: Case, site: StudyMap, query: int) -> tuple[Agent, ...]:
    """Where the map or the study names too few agents, they are chosen as for any other query."""
    count = case.crowd_size
    if count > case.named_agents:
        return _agents(site.trips(query, count))
    if isinstance(case.queries, tuple):
        return _agents(list(case.queries[:count]))
    return site.world.agents[:count]


def _racers(case: Case, site: StudyMap, query: int) -> tuple[Agent, ...]:
    """Each takes the place of one of the map's agents. If there are too few, all run one course."""
    methods, own = case.methods("racers"), site.world.agents
    if case.queries != OWN or len(own) < len(methods):
        own = (_traveller(case, site, query),) * len(methods)
    return tuple(
        replace(agent, name=name_of(method), method=method) for agent, method in zip(own, methods, strict=False)
    )


def _agents(trips: list[Trip]) -> tuple[Agent, ...]:
    return tuple(Agent(default_name(number), *trip) for number, trip in enumerate(trips, 1))
