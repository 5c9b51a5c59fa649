"""Help and `list`, and how the process behaves towards its console."""

import os
import signal
import subprocess
import sys

import pytest

import wayscope as ws
from tests.support.commands import PATIENCE_SECONDS, REPOSITORY, WAYSCOPE, in_child, wayscope
from wayscope.agents.planners import PLANNERS
from wayscope.cli.commands import COMMANDS
from wayscope.formats.loading import bundled_maps
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.open_lists import OPEN_LISTS

pytestmark = pytest.mark.slow

posix_only = pytest.mark.skipif(os.name == "nt", reason="it needs POSIX signals, pipes or terminals")

ENDLESS_ROWS = 20_000


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_every_command_has_help(command):
    ran = wayscope(*command.split(), "--help")
    assert (ran.status, ran.err) == (0, "")
    assert ran.out.startswith(f"usage: wayscope {command}")
    assert wayscope("help", *command.split()) == ran


def test_help_names_the_commands_and_the_algorithms():
    assert all(f"\n  {name} " in wayscope("-h").out for name in COMMANDS)
    assert all(name in wayscope("solve", "-h").out for name in ALGORITHMS.names)


def test_version():
    assert wayscope("--version").out == f"wayscope {ws.__version__}\n"


@pytest.mark.parametrize(("argument", "needed"), [("--help", set()), ("--version", set()), ("list", {"numpy", "yaml"})])
def test_what_runs_no_search_imports_only_what_it_needs(argument, needed):
    ran = in_child(*WAYSCOPE, argument, PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in ran.err.splitlines()}
    assert (ran.status, imported & {"numpy", "yaml", "numba", "pygame"}) == (0, needed)


def test_list_is_the_registries():
    listed = wayscope("list", "--json").json
    assert {kind: [entry["name"] for entry in entries] for kind, entries in listed.items()} == {
        "algorithms": ALGORITHMS.names,
        "heuristics": HEURISTICS.names,
        "open_lists": OPEN_LISTS.names,
        "planners": PLANNERS.names,
        "studies": ["schemes", "open-lists", "traps", "resources", "algorithms", "crowds", "moving-goal"],
        "maps": [path.stem for path in bundled_maps()],
    }
    text = wayscope("list").out
    assert all(entry["summary"] and entry["name"] in text for entries in listed.values() for entry in entries)


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
@pytest.mark.sampled
def test_a_console_that_lacks_a_letter_still_gets_the_output(folder, encoding):
    (folder / "far.yaml").write_text("name: 迷路\nterrain: |\n  ..\n", encoding="utf-8")
    solve = (*WAYSCOPE, "solve", "far.yaml", "--from", "0,0", "--to", "1,0")
    ran = in_child(*solve, PYTHONIOENCODING=encoding)
    assert (ran.status, ran.err, "??: 2 x 1 square" in ran.out) == (0, "", True)
    assert "unknown algorithm '??'" in in_child(*solve, "-a", "迷路", PYTHONIOENCODING=encoding).refusal


@posix_only
def test_a_reader_that_has_gone_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        ended = subprocess.run([*WAYSCOPE, "list"], stdout=pipe, stderr=subprocess.PIPE, timeout=PATIENCE_SECONDS)
    assert (ended.returncode, ended.stderr) == (0, b"")


@posix_only
def test_a_terminal_shows_progress_and_ctrl_c_is_status_130(folder):
    (folder / "wide.map").write_text("type octile\nheight 999\nwidth 999\nmap\n" + ("." * 999 + "\n") * 999)
    (folder / "wide.map.scen").write_text("version 1\n" + "0 wide.map 999 999 0 0 998 0 998\n" * ENDLESS_ROWS)
    screen, terminal = os.openpty()
    with subprocess.Popen(
        [*WAYSCOPE, "check", "wide.map", "-a", "dijkstra", "--json"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "100"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits "ignore"
    ) as child:
        os.close(terminal)
        try:
            read_until(screen, b"of 20,000 rows")
            child.send_signal(signal.SIGINT)
            shown = read_until(screen, b"wayscope: interrupted")
            assert (child.wait(PATIENCE_SECONDS), child.stdout.read()) == (130, b"")
            assert b"Traceback" not in shown
        finally:
            child.kill()
            os.close(screen)


@posix_only
@pytest.mark.parametrize("command", [WAYSCOPE, (sys.executable, REPOSITORY / "main.py")], ids=["module", "main.py"])
def test_ctrl_c_while_the_program_loads_is_status_130(folder, command):
    (folder / "numpy.py").write_text("import signal\nsignal.raise_signal(signal.SIGINT)\n")
    ended = subprocess.run(
        [*command, "list"],
        env=os.environ | {"PYTHONPATH": f"{folder}{os.pathsep}{os.environ['PYTHONPATH']}"},
        capture_output=True,
        timeout=PATIENCE_SECONDS,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert (ended.returncode, ended.stdout, ended.stderr) == (130, b"", b"")


def read_until(screen: int, wanted: bytes) -> bytes:
    shown = b""
    while wanted not in shown:
        more = os.read(screen, 4096)
        assert more, shown
        shown += more
    return shown


def test_the_old_pygame_is_named_with_the_command_that_fixes_it(folder):
    (folder / "pygame.py").touch()  # `python -m` looks in the current folder first
    refusal = in_child(*WAYSCOPE, "render", "yard.yaml", "-o", "out.png").refusal
    assert "the old pygame" in refusal and sys.executable in refusal and "pip uninstall -y pygame pygame-ce" in refusal


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_window_names_the_commands_that_need_none():
    refusal = in_child(*WAYSCOPE, "yard.yaml", DISPLAY="", WAYLAND_DISPLAY="", SDL_VIDEODRIVER="").refusal
    assert "no display" in refusal and all(name in refusal for name in COMMANDS)
