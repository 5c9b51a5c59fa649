"""Bad input gets status 2 and one line that names the cause and the place."""

import pytest

import wayscope as ws
from tests.support.commands import wayscope

READERS = [["solve"], ["check"], ["run"], ["race"], ["render", "-o", "out.png"], []]


@pytest.mark.parametrize("command", READERS, ids=lambda words: words[0] if words else "window")
@pytest.mark.parametrize(
    ("data", "message"),
    [(None, "there is no such file"), (b"", "the file is empty"), (bytes(range(256)), "binary")],
    ids=["missing", "empty", "binary"],
)
def test_every_command_names_a_file_that_it_cannot_read(folder, command, data, message):
    if data is not None:
        (folder / "given.yaml").write_bytes(data)
    refusal = wayscope(*command, "given.yaml", "--json").refusal
    assert "given.yaml" in refusal and message in refusal


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("name: x\nterrain: ]\n", 2, "YAML"),
        ("terrain: |\n  ...\n  ..\n", 3, "row"),
        ("terrain: |\n  ...\n  .?.\n", 3, "'?'"),
        ("terrain: |\n  .\ncorner: one\n", 3, "did you mean 'corners'?"),
        ("terrain: |\n  .~\nlegend:\n  '~': .nan\n", 4, "cost"),
        ("terrain: |\n  .~\nlegend:\n  '~': -2\n", 4, "cost"),
        ("terrain: |\n  #.\nagents:\n  - {start: [0, 0], goal: [1, 0]}\n", 4, "(0, 0) is in a wall"),
        ("type octile\nheight 2\nwidth 2\nmap\n..\n.\n", 6, "row"),
    ],
)
def test_a_malformed_file_is_named_with_its_line(folder, text, line, cause):
    (folder / "given").write_text(text)
    place, _, rest = wayscope("solve", "given").refusal.removeprefix("wayscope: ").partition(": ")
    assert place.startswith(f"given, line {line}") and cause in rest


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve yard.yaml --from 1,0", "the start (1, 0) is in a wall"),
        ("solve yard.yaml --from -1,0", "the start (-1, 0) is off the map"),
        ("solve yard.yaml --to 6,0", "the goal (6, 0) is off the map: x runs from 0 to 5"),
        ("solve yard.yaml --to 3", "the goal must be a cell"),
        ("solve yard.yaml --to 3, 2", "with no space"),
        ("solve bare.yaml", "give a start (--from X,Y) and a goal (--to X,Y)"),
        ("solve yard.yaml --agent Ava", "unknown agent 'Ava'"),
        ("solve yard.yaml -a djikstra", "unknown algorithm 'djikstra': did you mean 'dijkstra'?"),
        ("solve yard.yaml --heuristic crow", "unknown heuristic 'crow'"),
        ("solve yard.yaml --open-list pile", "unknown open list 'pile'"),
        ("solve yard.yaml -p wieght=2", "unknown parameter 'wieght': did you mean 'weight'?"),
        ("solve yard.yaml -p weight", "KEY=VALUE"),
        ("solve yard.yaml -p weight=nan", "weight must be a number"),
        ("solve yard.yaml --heuristic hex -p heuristic=zero", "give only one"),
        ("solve yard.yaml --moves 5", "moves must be 4 or 8"),
        ("solve yard.yaml --time-limit -1", "the time limit must be"),
        ("solve yard.yaml --seed x", "--seed must be a whole number"),
        ("solve yard.yaml --config none.yaml", "cannot read none.yaml"),
        ("solve yard.yaml --algoritm bfs", "unknown flag '--algoritm': did you mean '--algorithm'?"),
        ("solve yard.yaml --limit 3", "--limit is a flag of check"),
        ("solve yard.yaml bare.yaml", "unexpected argument 'bare.yaml'"),
        ("solve yard.yml", "did you mean 'yard.yaml'?"),
        ("solve .", "it is a folder"),
        ("solve", "missing FILE"),
        ("slove yard.yaml", "unknown command 'slove': did you mean 'solve'?"),
        ("--grid hex", "name a FILE too"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    assert message in wayscope(*arguments.split()).refusal


@pytest.mark.parametrize(("command", "name"), [("render", "level.png"), ("run", "level.csv")])
def test_no_command_writes_over_the_map_that_it_imports(tmp_path, command, name):
    file = tmp_path / name
    ws.export(ws.load("hedge-maze"), file)
    before = file.read_bytes()
    ran = wayscope(command, str(file), "-o", str(file))
    assert ran.status == 2 and "the map is read from that file" in ran.err
    assert file.read_bytes() == before
