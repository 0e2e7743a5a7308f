"""Finds Chromium. Run as a module, it installs one if there is none."""

import os
import shutil
import subprocess
import sys
from contextlib import closing

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# The first two spend a second of each new window on an address bar that nobody sees. This list
# replaces Playwright's own, so it repeats what matters of that.
UNWANTED = (
    "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "AimEnabled", "LensOverlay", "MediaRouter",
    "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch", "HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable", "PaintHolding", "DestroyProfileOnBrowserClose",
    "AvoidUnnecessaryBeforeUnloadCheckSync", "AvoidCorsURLLoaderRestartOnRedirect",
    "SuppressFullscreenFromUnfocusedView", "ThirdPartyStoragePartitioning",
)  # fmt: skip
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    f"--disable-features={','.join(UNWANTED)}",
]


def on_path():
    """The browser that $CHROMIUM names, or one on the PATH. None leaves it to Playwright."""
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


def launch(playwright, *flags):
    return playwright.chromium.launch(executable_path=on_path(), args=[*QUIET, *flags])


def launch_partitioned(browser_type):
    """A browser that keeps a frame's storage apart from its site's own, as users' browsers do."""
    flags = [flag.replace(",ThirdPartyStoragePartitioning", "") for flag in QUIET]
    return closing(browser_type.launch(executable_path=on_path(), args=flags))


def launch_with_profile(browser_type, folder):
    """A browser that keeps its storage on disk, so that it can be closed and started again."""
    return browser_type.launch_persistent_context(folder, executable_path=on_path(), args=QUIET)


def install():
    with sync_playwright() as playwright:
        if on_path() or os.path.exists(playwright.chromium.executable_path):
            return
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(
            "apt-get update -qq && apt-get install -y -qq chromium", shell=True, check=False
        )
    if not on_path():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    install()
