"""Starts Firefox and WebKit under Selenium. Playwright can drive only its own builds of them."""

import os
import shutil

from selenium import webdriver

WIDTH, HEIGHT = 1440, 900
# On top of those with which geckodriver turns off updates, telemetry and safe browsing.
QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "browser.region.update.enabled": False,
    "browser.topsites.contile.enabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.trr.mode": 5,
    "services.settings.server": "data:,",
}
HAS_A_MOUSE = {"ui.primaryPointerCapabilities": 6, "ui.allPointerCapabilities": 6}  # Fine, hovers.


def program(*names):
    """Selenium would download whatever it is not given the path of."""
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, f"{names[0]} is not on the PATH. docs/running.md says what these tests need."
    return path


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    for name, value in (QUIET_FIREFOX | HAS_A_MOUSE).items():
        options.set_preference(name, value)
    # Without this variable, a released Firefox keeps to its own settings server.
    env = os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"), env=env))


def webkit():
    """Safari's engine, in a bare window that asks nothing of the network. It needs a display."""
    env = os.environ | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"}
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=env)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


ENGINES = {"firefox": firefox, "webkit": webkit}


def resize(driver, width=WIDTH, height=HEIGHT):
    """Give the page this size, whatever the window has around it."""
    around = driver.execute_script("return [outerWidth - innerWidth, outerHeight - innerHeight]")
    driver.set_window_size(width + around[0], height + around[1])
