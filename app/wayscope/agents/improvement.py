"""MAPF-LNS (Li et al. 2021): plan a small group again round all the others, and keep the new routes if they are better.

Better means fewer trap hits, or as many and a lower sum of costs. The plan is free of conflicts all the time.
"""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from wayscope.agents.crew import Crew
from wayscope.agents.job import GaveUp, Job, Route
from wayscope.agents.neighbourhoods import Neighbourhoods, price_of
from wayscope.agents.router import Found, Price, Router

GROUP_SIZES = (2, 4, 8)
REACTION = 0.05  # how much of a way's weight its latest result replaces
LEAST_WEIGHT = 1e-3  # so that no way is dropped for good
PATIENCE = 30  # groups in a row that gain nothing, and as many more as there are agents
WORK_PER_SEARCH = 200  # the Python round a search takes as long as this many expansions
EXPANSIONS_PER_TICK, LEAST_EXPANSIONS = 20, 2000  # a search may make, by the length of the route that it would replace
NOTHING, LEAST_GAIN = Price(0, 0), Price(0, 1)


def improved(job: Job, routes: Sequence[Route], most_work: int) -> list[Route]:
    """If a limit or a cancel cuts this short, the answer is the best plan so far."""
    best = [_until_arrival(job.crew, agent, route) for agent, route in enumerate(routes)]
    with suppress(GaveUp):
        Improvement(job, best).run(most_work)
    return best


class Improvement:
    def __init__(self, job: Job, routes: list[Route]) -> None:
        """`routes` is changed in place, a whole group at a time."""
        self.routes, self.router, self.random = routes, Router(job), np.random.default_rng(job.seed)
        self.found: list[Found] = []
        self.least: list[Price] = []
        for agent, route in enumerate(routes):
            job.checkpoint(self.router.bytes_held())
            self.router.reservations.reserve(agent, route)
            self.found.append(Found(route, Price(*price_of(job.graph, int(job.crew.view_of[agent]), route))))
            self.least.append(self.router.least_price(agent))
        self.neighbourhoods = Neighbourhoods(self.router, self.found, self.random)
        self._searches = 0

    @property
    def work(self) -> int:
        return self.router.expanded + WORK_PER_SEARCH * self._searches

    def run(self, most_work: int) -> None:
        """Ways of picking a group are drawn by lot, weighted by what each has lately gained for its work."""
        picks = self.neighbourhoods
        ways = [
            (pick, size)
            for pick in (picks.round_the_delayed, picks.round_a_junction, picks.at_random)
            for size in GROUP_SIZES
        ]
        weights, fruitless, step = np.ones(len(ways)), 0, self.router.job.graph.wait_cost
        excess = _total([one.price for one in self.found]).less(_total(self.least))
        patience = PATIENCE + len(self.routes) if len(self.routes) > 1 else 1  # alone, every try is the same search
        while excess > NOTHING and self.work < most_work and fruitless < patience:
            way, work_before = self.random.choice(len(ways), p=weights / weights.sum()), self.work
            pick, size = ways[way]
            gain = self.replan(pick(size))
            excess, fruitless = excess.less(gain), 0 if any(gain) else fruitless + 1
            reward = (gain.hits or gain.cost / step) * WORK_PER_SEARCH / max(self.work - work_before, WORK_PER_SEARCH)
            weights[way] = max((1 - REACTION) * weights[way] + REACTION * reward, LEAST_WEIGHT)

    def replan(self, group: list[int]) -> Price:
        """Gives what was gained."""
        reservations, old = self.router.reservations, {agent: self.found[agent] for agent in group}
        before = _total([one.price for one in old.values()])
        slack = before.less(_total([self.least[agent] for agent in group])).less(LEAST_GAIN)
        if slack < NOTHING:
            return NOTHING
        for agent, one in old.items():
            reservations.release(agent, one.route)
        new = self._reserve_in_turn(self.random.permutation(group).tolist(), slack)
        if len(new) < len(old):
            for agent, one in new.items():
                reservations.release(agent, one.route)
            for agent, one in old.items():
                reservations.reserve(agent, one.route)
            return NOTHING
        for agent, one in new.items():
            self.found[agent], self.routes[agent] = one, one.route
        return before.less(_total([one.price for one in new.values()]))

    def _reserve_in_turn(self, agents: list[int], slack: Price) -> dict[int, Found]:
        """`slack` is what they may pay between them above their least prices. It stops at the first that cannot."""
        new = {}
        for agent in agents:
            self._searches += 1
            most = _total([self.least[agent], slack])
            most_work = LEAST_EXPANSIONS + EXPANSIONS_PER_TICK * len(self.routes[agent])
            if (found := self.router.best_route(agent, most, most_work)) is None:
                break
            self.router.reservations.reserve(agent, found.route)
            new[agent], slack = found, most.less(found.price)
        return new


def _total(prices: Sequence[Price]) -> Price:
    return Price(sum(price.hits for price in prices), sum(price.cost for price in prices))


def _until_arrival(crew: Crew, agent: int, route: Route) -> Route:
    on_goal = route == crew.goals[agent]
    if crew.leaves[agent] or on_goal.all():
        return np.array(route[: on_goal.argmax() + 1])
    return np.array(route[: np.flatnonzero(~on_goal)[-1] + 2])
