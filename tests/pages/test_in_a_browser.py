"""An exported page, used as a student would use it."""

from pathlib import Path

import pytest
from selenium.webdriver import Keys

import wayscope as ws
from tests.support.commands import wayscope
from wayscope.base.prose import plain
from wayscope.explain.ties import step_sentence
from wayscope.world.agent import Agent

pytestmark = pytest.mark.slow

PAGE = Path("page.html")
FIELD = [[1, 1, 2, 1, 1], [1, 0, 3, 0, 1], [1, 1, 1, 0, 1], [2, 1, 0, 1, 1]]


def page_of(*arguments):
    ran = wayscope("render", *arguments, "-o", PAGE)
    assert ran.status == 0, ran
    return PAGE


def open_list_drawn_by(window, monkeypatch):
    """The texts that the window paints in the rows of its table."""
    painted, painter = [], type(window.gui.painter)
    number = painter.number

    def noting(self, text, place, *arguments, **options):
        painted.append((text, place))
        return number(self, text, place, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(painter, "number", noting)
        window.move("open.draw")
    bands = [rect for id, rect in window.gui.rects.items() if id.removeprefix("open.").isdigit()]
    rows = ({place[0]: text for text, place in painted if band.collidepoint(place)} for band in bands)
    return [list(row.values()) for row in rows]


@pytest.mark.parametrize("kind", ["square", "iso", "hex", "graph"])
def test_the_page_shows_the_windows_open_list_at_every_step(browser, show, monkeypatch, kind):
    world = ws.load("romania")
    if kind != "graph":
        world = ws.Map.from_array(FIELD, kind).changed(agents=(Agent("Scout", (0, 3), (4, 3)),))
    window = show(world, size=(1300, 1300))
    window.press("Ctrl+E")
    window.click("export.page")
    window.press("Enter", "Enter")
    window.settle()
    browser.open(next(Path().glob("*.html")))
    last, longest = window.session.recording.result.trace.steps, 0
    for key, chord in [(Keys.RIGHT, "Right")] * last + [(Keys.LEFT, "Left")] * last:
        browser.press(key)
        window.press(chord)
        replay, rows = window.session.recording.replay, browser.rows(".open-list tr")[1:]
        assert browser.step == replay.step
        assert rows == open_list_drawn_by(window, monkeypatch)
        assert browser.texts(".sentence") == [plain(step_sentence(replay))]
        assert browser.texts("li[aria-current]") in ([], [replay.trace.narration.pseudocode[replay.line - 1]])
        longest = max(longest, len(rows))
    assert longest >= 2


def test_stepping_back_restores_the_picture(browser):
    def picture():
        return browser.value("[...document.querySelectorAll('svg g:not(:has(g))')].map((g) => g.innerHTML).join('')")

    browser.open(page_of("first-steps"))
    browser.press(Keys.RIGHT, Keys.RIGHT)
    early = picture()
    browser.press(Keys.END)
    assert (browser.step, picture() == early) == (13, False)
    browser.press(*[Keys.LEFT] * 11)
    assert picture() == early


def test_the_quiz_takes_the_textbooks_answers(browser):
    def choose(name):
        next(button for button in browser.find(".choices button") if button.text == name).send_keys(Keys.ENTER)

    browser.open(page_of("romania"))
    browser.press(Keys.RIGHT, "q")
    assert not browser.find(".open-list")[0].is_displayed()
    choose("Zerind")
    assert (browser.step, browser.texts(".verdict")[0][:3]) == (1, "No:")
    for name in ("Sibiu", "Rimnicu", "Fagaras", "Pitesti"):
        choose(name)
    assert browser.step == 5
    assert browser.texts(".verdict")[0].endswith("3 of 4 right at the first try.")


@pytest.mark.parametrize(
    ("arguments", "panes", "ending"),
    [(["marsh-race"], 3, "cost"), (["junction"], 1, "2 of 2"), (["junction", "--view", "planning"], 1, "best plan")],
)
@pytest.mark.sampled
def test_a_race_and_a_plan_fit_a_phone_and_fetch_nothing(browser, arguments, panes, ending):
    browser.open(page_of(*arguments), 360, 640)
    first = browser.texts(".sentence")
    browser.find("#last")[0].click()
    assert len(first) == panes and ending in browser.texts(".sentence")[0] and ending not in first[0]
    assert browser.value("document.documentElement.scrollWidth") == 360
    assert [url for url in browser.requests() if not url.startswith("blob:")] == [PAGE.resolve().as_uri()]


def test_names_stay_text(browser):
    name = '</script><img src=x onerror="document.title=1">&amp;'
    graph = ws.Graph.from_edges([(name, "<b>B", 1), ("<b>B", "C", 2)])
    ws.save(graph.changed(name=name, description=name), "odd.yaml")
    browser.open(page_of("odd.yaml", "--from", name, "--to", "C", "--handout"))
    assert browser.rows(".open-list tr")[1][0] == browser.driver.title == name
    browser.press(Keys.RIGHT, "q")
    assert browser.texts(".choices button") == ["<b>B"]
    assert not browser.find("img") and "<b>B" in browser.texts("#player svg text")


def test_a_handout_prints_the_exercise_and_then_its_answers(browser):
    browser.open(page_of("romania", "--handout"))
    browser.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    assert not browser.find("#player")[0].is_displayed()
    assert browser.value("getComputedStyle(document.getElementById('answers')).breakBefore") == "page"
    assert "The newest goes first (lifo)." in browser.texts("#exercise dd")
    assert set(browser.texts("#exercise td")) == {""} and "418" not in browser.texts("#exercise")[0]
    assert [(row[1], row[4]) for row in browser.rows("#answers tbody tr")] == [
        ("Arad", "366"),
        ("Sibiu", "393"),
        ("Rimnicu", "413"),
        ("Fagaras", "415"),
        ("Pitesti", "417"),
        ("Bucharest", "418"),
    ]
