"""A real browser, Chromium, driven through its own driver."""

import json
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from tests.ui.conftest import launch, show  # noqa: F401  # fixtures


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def open(self, path, width=1200, height=800):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
        self.driver.get_log("performance")
        self.driver.get(path.resolve().as_uri())
        WebDriverWait(self.driver, 60, 0.02).until(lambda _: self.texts("#caption") != [""])

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def find(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def value(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map((one) => one.textContent)")

    def rows(self, selector):
        rows = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.value(f"{rows}.map((row) => [...row.children].map((one) => one.textContent))")

    @property
    def step(self):
        return int(self.value("document.getElementById('timeline').value"))

    def requests(self):
        events = (json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance"))
        return [one["params"]["request"]["url"] for one in events if one["method"] == "Network.requestWillBeSent"]


@pytest.fixture(scope="session")
def chromium():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("this needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in ("--headless=new", "--no-sandbox", "--disable-dev-shm-usage", "--disable-background-networking"):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as running:
        yield running


@pytest.fixture
def browser(chromium):
    yield Browser(chromium)
    assert not chromium.get_log("browser")


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch, interpreted):
    monkeypatch.chdir(tmp_path)
