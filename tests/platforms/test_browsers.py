"""Firefox and WebKit, through Selenium. Run these under `xvfb-run dbus-run-session`."""

import shutil
from pathlib import Path
from urllib.parse import quote, urlsplit

import cv2
import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait

from benchmarks.hosting import hosting
from tests.answered import answered
from tests.platforms.cards import HIDDEN, LIVE, REVEALED, ROW, SAFE_CUE
from tests.running import running
from tests.waiting import wait_for

FIREFOX_PREFERENCES = {
    "media.navigator.streams.fake": True,
    "media.navigator.permission.disabled": True,
    # Every host but loopback goes to a closed port here, so Firefox's own services reach nothing.
    "network.proxy.type": 1,
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.socks_port": 1,
    "network.proxy.socks5_remote_dns": True,
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "toolkit.telemetry.enabled": False,
}


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    for preference in FIREFOX_PREFERENCES.items():
        options.set_preference(*preference)
    options.accept_insecure_certs = True
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit():
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(max(Path("/usr/lib").glob("*/webkit2gtk-4*/MiniBrowser")))
    options.add_argument("--automation")
    options.add_argument("--enable-mock-capture-devices=true")
    options.add_argument("--enable-media-stream=true")
    options.accept_insecure_certs = True
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(shutil.which("WebKitWebDriver")))


@pytest.fixture(params=[firefox, webkit])
def driver(request, monkeypatch):
    monkeypatch.setenv("SE_OFFLINE", "true")
    monkeypatch.setenv("SE_AVOID_STATS", "true")
    answered()
    with request.param() as driver:
        yield driver


def shown(driver, selector, seconds=60):
    """The first element that matches and is displayed, once there is one."""

    def find(_):
        matches = driver.find_elements(By.CSS_SELECTOR, selector)
        return next((match for match in matches if match.is_displayed()), None)

    waiting = WebDriverWait(driver, seconds, 0.2, [StaleElementReferenceException])
    return waiting.until(find, f"{selector} is not shown")


def test_a_row_is_cued_and_revealed_on_the_signal(driver, camera):
    camera.show(ROW)
    with running(*LIVE, "--act", "magician", "--source", camera.url) as live:
        driver.get(live.first["performer"])
        performer = driver.current_window_handle
        shown(driver, SAFE_CUE)
        shown(driver, "#audience").click()  # WebKit's driver hangs on new_window
        (audience,) = wait_for(lambda: set(driver.window_handles) - {performer})
        driver.switch_to.window(audience)
        shown(driver, "[data-scene] .card")
        assert not driver.find_elements(By.CSS_SELECTOR, f'[data-card="{HIDDEN}"]')
        driver.find_element(By.TAG_NAME, "body").send_keys(Keys.SPACE)
        shown(driver, REVEALED)


def test_a_paired_phone_is_cued_and_signals_over_https(driver, camera):
    camera.show(ROW)
    with running(*LIVE, "--act", "magician", "--source", camera.url, "--lan") as live:
        phone = urlsplit(live.first["phone"])
        assert phone.scheme == "https"
        driver.get(phone._replace(netloc=f"127.0.0.1:{phone.port}").geturl())
        shown(driver, SAFE_CUE)
        shown(driver, "#advance").click()
        WebDriverWait(driver, 60, 0.2, [StaleElementReferenceException]).until(
            lambda _: not driver.find_elements(By.CSS_SELECTOR, SAFE_CUE)
        )
        driver.get(live.first["audience"])
        shown(driver, REVEALED)


def test_the_browsers_own_camera_connects(driver):
    with running(*LIVE, "--source", "browser") as live:
        driver.get(live.first["camera"])
        shown(driver, '[data-state="sending"]')


# Neither browser's fake camera can show a file, so its frames are swapped as they are drawn.
SHOW_TO_THE_CAMERA = """
const picture = Object.assign(new Image(), { src: arguments[0] });
const { getUserMedia } = MediaDevices.prototype;
const { drawImage } = CanvasRenderingContext2D.prototype;
let noise = 0;
MediaDevices.prototype.getUserMedia = async function () {
  await picture.decode();
  return getUserMedia.call(this, { video: true });
};
CanvasRenderingContext2D.prototype.drawImage = function () {
  const { width, height } = this.canvas;
  drawImage.call(this, picture, (width - picture.width) / 2, (height - picture.height) / 2);
  this.fillStyle = `rgb(0 ${noise++ % 256} 0)`;
  this.fillRect(0, 0, 1, 1);
};
// Without a GPU, the theatre's animations would take the processor from the worker.
document.styleSheets[0].insertRule("* { animation: none !important }");
"""


def test_the_phones_site_starts_and_names_a_rows_card(driver, pocket_site, tmp_path):
    folder = shutil.copytree(pocket_site, tmp_path / pocket_site.name)
    cv2.imwrite(str(folder / "row.png"), ROW)
    with hosting(tmp_path) as url:
        driver.get(f"{url}{quote(folder.name)}/index.html?lines")
        driver.execute_script(SHOW_TO_THE_CAMERA, "row.png")
        ending = shown(driver, f"{REVEALED}, #start .warn", 300)
        assert ending.get_attribute("data-card") == HIDDEN, shown(driver, "body").text
        shown(driver, '[data-offline="ready"]')
