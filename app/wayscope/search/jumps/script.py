"""The pseudocode and the sentences of jump point search."""

from wayscope.search.algorithms.best_first_script import expansion_kinds, reopened_kind
from wayscope.search.script import Beat, EventKind, Mark, Script

JUMP = Beat(5, "{jump}")
STOP = Beat(6, "<b>{cell}</b> is a jump point: {why}.")
OPEN = Beat(7, "<open>Opened {cell}</open> with g = {g}, and {parent} as its parent.")
IMPROVE = Beat(7, "<b>Improved {cell}</b> from {old_g} to g = {g}. Its parent is now {parent}.")
KEEP = Beat(7, "<b>{g}</b> is no less than the {old_g} that {cell} has.")
FORCE = Beat(4, "<accent_text>{cell} is a forced neighbour</accent_text> of {parent}, because of {wall}.")

SCRIPT = Script(
    pseudocode=(
        "while open is not empty:",
        "    n = pop the lowest f; close n",
        "    if n is the goal: return path",
        "    for each natural or forced way:",
        "        m = jump from n that way",
        "        if m is a jump point:",
        "            open m via n, if cheaper",
    ),
    kinds=(
        *expansion_kinds("it has the lowest <b>{f_sum}</b>", ending="{jumps}"),
        EventKind("opened", Mark.OPEN, (JUMP, STOP, OPEN), tally="<open>{count} opened</open>"),
        EventKind("improved", Mark.OPEN, (JUMP, STOP, IMPROVE), tally="<b>{count} improved</b>"),
        EventKind("kept", Mark.UNCHANGED, (JUMP, STOP, KEEP)),
        EventKind("passed", Mark.UNCHANGED, (JUMP, STOP, Beat(7, "<b>{cell}</b> is closed, so it is left alone."))),
        reopened_kind(JUMP, STOP, line=7),
        EventKind("dead end", Mark.UNCHANGED, (JUMP,)),
        EventKind("forced", Mark.UNCHANGED, (FORCE,)),
    ),
    order="lowest f first",
    rank="f",
    shows_g=True,
    shows_h=True,
    keys=(
        ("line", "open", "Jump"),
        ("dots", "muted", "Scan"),
        ("outline", "accent_text", "Forced"),
        ("circle-x", "trap", "By this wall"),
    ),
    quiet_step=" Nothing was opened.",
)
