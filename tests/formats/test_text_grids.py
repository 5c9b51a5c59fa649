"""Text and CSV grids, as people type them and as spreadsheets save them."""

import math
import random

import numpy as np
import pytest

import wayscope as ws
from wayscope.formats.legend.applying import AmbiguousError
from wayscope.formats.loading import open_map

W = math.inf
COSTS = [[1, 2.5, W], [7, 1, 12]]
MAZE = [[1, W, 1], [1, 1, W]]


@pytest.fixture
def opened(tmp_path):
    def open_text(text, name="grid.csv", encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return open_map(tmp_path / name, **options)

    return open_text


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("1,2.5,#\n7,.,12", ""),
        ("1, 2.5, inf\r\n7, 1, 12\r\n", ""),
        ("1;2,5;#\n7;1;12\n", ""),
        ("1\t2,5\twall\n7\t1\t12\n", ""),
        ("  1  2.5   #\n  7    1  12\n", ""),
        ("1.0e+00 2.5e+00 inf\n7.0e+00 1.0e+00 1.2e+01\n", ""),
        ('"1","2,5","#"\n"7","1","12"\n', ""),
        ("```csv\n1,2.5,#\n7,1,12\n```\n", ""),
        ("sep=;\n1;2,5;#\n7;1;12\n", ""),
        ("sep=\t\n1\t2.5\t#\n7\t1\t12\n", ""),
        ("\n,,,,\n,1,2.5,#,\n\n,7,1,12,\n,,,,\n", ""),
        ("1,2.5,#\n,,\n7,1,12\n", "1 empty row"),
        ("1,2.5,0\n7,1,12\n", "0 as a wall"),
        ("Level 1; the ford,,\n,,\n1,2.5,#\n7,1,12\n", "title"),
        ("Level 1, the ford\n1;2,5;#\n7;1;12\n", "title"),
        ("Level 1\n1 2.5 #\n7 1 12\n", "title"),
        (",0,1,2\n0,1.0,2.5,inf\n1,7.0,1.0,12.0\n", "line 1 and the first column"),
        ("\t0\t1\t2\n0\t1\t2.5\tinf\n1\t7\t1\t12\n", "line 1 and the first column"),
        ("y/x,0,1,2\n0,1,2.5,#\n1,7,1,12\n", "line 1 and the first column"),
        ('"","V1","V2","V3"\n"1",1,2.5,Inf\n"2",7,1,12\n', "line 1 and the first column"),
        (",A,B,C\n1,1,2.5,#\n2,7,1,12\n", "line 1 and the first column"),
        ("0,1,2\n1,2.5,inf\n7,1,12\n", "column headings"),
        ("west,middle,east\n1,2.5,#\n7,1,12\n", "column headings"),
        ("north,1,2.5,#\nsouth,7,1,12\n", "row headings"),
    ],
)
def test_each_way_to_write_a_table_gives_the_same_costs(opened, text, said):
    result = opened(text)
    assert result.world.costs.tolist() == COSTS
    assert said in " ".join(result.notes)
    assert said or len(result.notes) == 1  # only the convention is named


@pytest.mark.parametrize(
    "text",
    ["S#.\n.G#", "  S#.\n  .G#\n\n", "S # .\n. G #", "My maze\nS#.\n.G#", "# a maze\ns#.\n.g#", "S,#,\n,G,#\n"],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_symbols_with_a_start_and_a_goal(opened, text, encoding):
    world = opened(text, "maze.txt", encoding).world
    assert world.costs.tolist() == MAZE
    assert [(agent.start, agent.goal) for agent in world.agents] == [((0, 0), (1, 1))]


def test_a_maze_may_have_blank_floors(opened):
    result = opened("#####\n#S  #\n# #G\n#####\n", "maze.txt")
    assert (result.world.costs[1:3] == W).tolist() == [[1, 0, 0, 0, 1], [1, 0, 1, 0, 0]]
    assert "4 empty cells" in result.notes[0]


@pytest.mark.parametrize("text", ["0,1,0\n0,0,1", "010\n001", "S 1 0\n0 G 1", ",0,1,2\n0,0,1,0\n1,0,0,1"])
def test_zeros_and_ones_are_ambiguous(opened, text):
    with pytest.raises(AmbiguousError, match="--legend 0=ground,1=wall or --legend 0=wall,1=ground") as caught:
        opened(text)
    assert opened(text, legend=caught.value.readings[0]).world.costs.tolist() == MAZE
    assert opened(text, wall=1).world.costs.tolist() == MAZE
    assert opened(text, wall=0).world.costs[:, 2].tolist() == [W, 1]


def test_a_count_from_one_is_costs_unless_the_grid_has_no_others(opened):
    result = opened("1,2,3\n4,5,6")
    assert result.world.costs.tolist() == [[1, 2, 3], [4, 5, 6]]
    assert "read as costs" in result.notes[0]
    assert opened("1,2,3,4\n.,#,.,.").world.costs.tolist() == [[1, W, 1, 1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2,3\n1,2\n1,2,3", "line 2: this row is 2 cells long, and the map is 3 wide"),
        ("###\n##\n###", "line 2: this row is 2 cells long"),
        ("1,2,5\n1,,3", "line 2, column 2: this cell is empty"),
        ("1,2\n-4,3", "line 2, column 1: a cost must be"),
        ("1,2\n1e999,3", "line 2, column 1: a cost must be"),
        ("nan,2,2\n1,3,3", "line 1, column 1: 'nan' is not a cell"),
        ("..x.\n....", "line 1, column 3: 'x' is not a cell"),
        (".ab.\n....", "line 1, column 2: 'a' is not a cell"),
        ("XXXX\n....", "line 1, column 1: 'X' is not a cell"),
        ("W,W,W\n1,2,2", "line 1, column 1: 'W' is not a cell"),
        ('"1,234",2\n3,4', "may be 1234 or 1.234"),
        ("1.234;2,5\n3;4", "both points and commas"),
        ("0,#\n5,0", "line 1, column 1: 0 is not a cost"),
        ("S.S\n..G", "line 1, column 3: a grid has one start"),
        ("Just some words\nand more words", "no grid"),
        (",,\n,,", "no grid"),
    ],
)
def test_what_could_be_misread_is_refused(opened, text, message):
    with pytest.raises(ws.WayscopeError, match=message):
        opened(text)


def test_a_column_of_cells_is_not_lost_with_the_column_headings(opened):
    assert opened("0,1,2,3\n0,0,1,0\n1,0,0,0", wall=1).world.costs.tolist() == [[1, 1, W, 1], [W, 1, 1, 1]]


def test_a_grid_past_the_limit_is_refused(opened):
    with pytest.raises(ws.WayscopeError, match="past the limit"):
        opened("." * 9000 + "\n" + ".\n" * 9000)


def test_content_decides_and_no_other_format_is_claimed(opened):
    assert opened("My maze\n.#.\n..#", "maze.dat").format.name == "text"
    assert opened("terrain: |\n  .#.\n  ..#", "maze.txt").format.name == "yaml"
    assert opened("type octile\nheight 1\nwidth 2\nmap\n..", "maze.txt").format.name == "movingai"
    assert opened("P1\n2 2\n0 1\n1 0\n", "maze.txt").format.name == "picture"
    with pytest.raises(ws.WayscopeError, match="did you mean 'terrain'"):
        opened("terain: |\n  .#.\n  ..#", "maze.yaml")
    with pytest.raises(ws.WayscopeError, match="must be octile"):
        opened("type tile\nheight 2\nwidth 2\nmap\n..\n..", "maze.map")


def test_many_different_costs_come_back_exactly(tmp_path):
    costs = np.random.default_rng(1).uniform(0.5, 9, (270, 270))
    costs[-1, -1] = W
    ws.export(ws.Map.from_array(costs), tmp_path / "costs.csv")
    assert np.array_equal(ws.load(tmp_path / "costs.csv").costs, costs)


@pytest.mark.slow
def test_any_text_gives_a_map_or_a_plain_error(opened):
    chance = random.Random(7)
    pieces = [*'012.#SG,,;;\t "\n\n\n-e\0\xa0é*X', "-1", "sep=;\n", "inf", "Title", "1,5", ",0,1,2\n", "\r"]
    read = 0
    for _ in range(1200):
        text = "".join(chance.choices(chance.sample(pieces, 7), k=chance.randint(1, 20)))
        try:
            read += opened(text, legend=chance.choice([None, None, "0=wall", "1=wall", "*=2"])).world.costs.min() > 0
        except ws.WayscopeError as error:
            assert "grid.csv" in str(error)
    assert read > 25


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("# 3 x 2\n1 2.5 inf\n7 1 12\n# made by me", "for a comment"),
        ("# 0,1,2\n1,2.5,inf\n7,1,12", "for a comment"),
        ("2 3\n1 2.5 #\n7 1 12", "for the size"),
        ('"V1" "V2" "V3"\n"1" 1 2.5 Inf\n"2" 7 1 12', "first column for headings"),
        ("   0    1    2\n0  1  2.5  inf\n1  7    1   12", "first column for headings"),
    ],
)
def test_what_numpy_pandas_and_r_put_round_a_grid_is_not_read_as_cells(opened, text, said):
    grid = opened(text)
    assert grid.world.costs.tolist() == COSTS
    assert said in " ".join(grid.notes)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("# 2 3\n1 2 3\n4 5 2", "if it is a comment"),
        ("3 2\n1 2\n3 4\n5 6", "if it gives the size"),
        ("0010,\n0110,\n1000", "one cell wide"),
        ("1,2\n3,4\n\n1,2\n3,5", "gap at line 3"),
        ("0,0,100\n0,100,0", "occupancy grid"),
    ],
)
def test_a_doubtful_reading_is_said(opened, text, said):
    assert said in " ".join(opened(text).notes)


def test_blank_floors_keep_their_places_in_a_spaced_drawing(opened):
    world = opened("# # # # #\n# S   # #\n# #   G #\n# # # # #", "maze.txt").world
    assert world.costs[1:3].tolist() == [[W, 1, 1, W, W], [W, W, 1, 1, W]]
    with pytest.raises(ws.WayscopeError, match="line 2: this row is 3 cells long"):
        opened("# # # #\n#  S  #\n# G # #\n# # # #", "maze.txt")


def test_true_and_false_are_one_and_zero(opened):
    assert opened("True,False,True\nTRUE,TRUE,FALSE", wall=0).world.costs.tolist() == MAZE


def test_a_list_of_cells_is_not_taken_for_a_grid(opened):
    with pytest.raises(ws.WayscopeError, match="list of cells"):
        opened("x,y,cost\n0,0,1\n1,0,2\n0,1,3\n1,1,1")


def test_a_grid_past_the_limit_is_refused_before_its_cells_are_read(opened):
    row = "1," * 4099
    with pytest.raises(ws.WayscopeError, match="limit"):
        opened(f"{row}1.5\n" + f'{row}"1,5"\n' + f"{row}1\n" * 4098)  # reading them would find the two decimal marks


def test_python_is_told_of_a_guess_too(opened, caplog):
    ws.load(opened("0,2\n3,0").path)
    assert "0 as a wall" in caplog.text
