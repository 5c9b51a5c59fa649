"""Every example opens in the window, in a workspace that suits it, and can be played to its end."""

import pytest

from wayscope.draw.primitives.icons import icon_sprite
from wayscope.draw.scenes.agents import ICONS as INCIDENT_ICONS
from wayscope.formats.loading import bundled_maps
from wayscope.search.algorithms import ALGORITHMS
from wayscope.ui.panels.resource_palette import ICONS as RESOURCE_ICONS


@pytest.mark.parametrize("path", bundled_maps(), ids=lambda path: path.stem)
@pytest.mark.sampled
def test_an_example_plays(launch, path):
    window = launch(path)
    playhead = window.state.workspace.playhead
    assert (window.state.workspace.name == "search") == (
        len(window.world.agents) == 1 and not window.world.settings.racers
    )
    for share in (0.3, 0.7, 1):
        playhead.seek(round(share * playhead.end))
        window.settle()
    assert playhead.end > 0 and window.state.dialog is None and not window.state.document.modified


def test_every_icon_that_is_chosen_by_name_exists():
    samples = {sample for algorithm in ALGORITHMS for sample, _, _ in algorithm.narration.keys}
    drawn_by_hand = {"cell", "outline", "line", "dots", "ring"}
    for name in {*INCIDENT_ICONS.values(), *RESOURCE_ICONS.values(), *samples} - drawn_by_hand:
        assert icon_sprite(name, 16, (255, 255, 255)).get_bounding_rect().width > 0


def test_every_algorithm_is_in_view_in_its_menu(launch):
    window = launch("market-square", (1440, 900))
    window.click("method.algorithm")
    assert all(window.gui.rects[f"method.algorithm.{name}"].height > 20 for name in ALGORITHMS.names)
