"""What a run reports: the columns of the results other than its settings."""

from dataclasses import dataclass

from wayscope.base.parameters import Value

Row = dict[str, Value | None]  # by column; what a run does not report is missing or None

REFUSED, FAILED = "refused", "failed"  # the statuses that a search or a planner does not give itself


@dataclass(frozen=True)
class Measure:
    name: str
    title: str
    kind: str = "number"  # or "text"; or "share", shown as a percentage, whose plain average is its mean


MEASURES = {
    one.name: one
    for one in (
        Measure("status", "Status", "text"),
        Measure("reason", "Reason", "text"),
        Measure("success", "Success", "share"),
        Measure("stopped_by_clock", "Stopped by the clock", "share"),
        Measure("start", "Start", "text"),
        Measure("goal", "Goal", "text"),
        Measure("time_ms", "Time (ms)"),
        Measure("expanded", "Expanded"),
        Measure("steps", "Length (moves)"),
        Measure("cost", "Cost"),
        Measure("trap_hits", "Trap hits"),
        Measure("finish", "Finish (ticks)"),
        # One search.
        Measure("optimal", "Guaranteed optimal", "share"),
        Measure("excess", "Cost above the optimum", "share"),
        Measure("generated", "Generated"),
        Measure("max_open", "Largest open list"),
        Measure("scanned", "Scanned"),
        Measure("peak_kb", "Peak memory (kB)"),
        Measure("expanded_with_build", "Expanded, with building"),
        Measure("first_resource", "First resource spent"),
        Measure("weighted_cost", "Weighted cost"),
        Measure("risk", "Risk", "share"),
        Measure("discarded", "Thrown away"),
        Measure("retried", "Searched again", "share"),
        # With `count`.
        Measure("operations", "Operations"),
        Measure("operations_with_scans", "Operations, with scans"),
        Measure("comparisons", "Comparisons"),
        Measure("element_moves", "Element moves"),
        Measure("inserts", "Inserts"),
        Measure("removals", "Removals"),
        Measure("updates", "Updates"),
        Measure("membership_tests", "Membership tests"),
        Measure("membership_scans", "Entries scanned"),
        Measure("swaps", "Swaps"),
        Measure("refills", "Refills"),
        # Many agents.
        Measure("planner_used", "Planner used", "text"),
        Measure("sum_of_costs", "Sum of costs"),
        Measure("makespan", "Makespan"),
        Measure("goals_reached", "Goals reached"),
        Measure("agent_steps", "Arrival of each", "text"),
        Measure("hits", "Blocked moves"),
        Measure("conflicts", "Conflicts"),
        # One racer.
        Measure("place", "Place"),
        Measure("thinking", "Thinking (ticks)"),
        Measure("version", "Version", "text"),
    )
}

# These say which run a row is. The axes' columns come after `map`.
LEADING = ("run", "part", "map")
PLACING = ("racer", "query", "repeat")
PROVENANCE = ("map_source", "map_options", "map_digest", "scenario", "seed")
INTERPRETED = "interpreted"  # only a study with plug-ins has this column
RESERVED = (INTERPRETED, *LEADING, *PLACING, *PROVENANCE, *MEASURES)


def title_of(column: str) -> str:
    return MEASURES[column].title if column in MEASURES else column[:1].upper() + column[1:].replace("_", " ")
