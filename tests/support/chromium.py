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
# Debian's name for a Chromium with no window around its pages, as Playwright's own is.
SHELL = "chromium-headless-shell"
# A test's page lives for seconds, in a context of its own. It would never earn back what is spent
# on optimising its scripts, or on a process for the next page.
THRIFTY = [
    *(flag.replace("features=", "features=SpareRendererForSitePerProcess,") for flag in QUIET),
    "--js-flags=--max-opt=1 --min-semi-space-size=32 --single-threaded-gc",
    "--disable-gpu",
    "--font-render-hinting=slight",  # The shell then sets text exactly as the whole browser does.
]


def on_path(*preferred):
    """The browser that $CHROMIUM names, or one on the PATH. None leaves it to Playwright."""
    found = filter(None, map(shutil.which, (*preferred, *NAMES)))
    return os.environ.get("CHROMIUM") or next(found, None)


def launch(playwright, *flags):
    """A browser that runs as users' browsers do, for benchmarks and pictures."""
    return playwright.chromium.launch(executable_path=on_path(), args=[*QUIET, *flags])


def launch_for_tests(browser_type, flags=THRIFTY):
    return browser_type.launch(executable_path=on_path(SHELL), args=flags)


def launch_partitioned(browser_type):
    """A browser that keeps a frame's storage apart from its site's own, as users' browsers do."""
    flags = [flag.replace(",ThirdPartyStoragePartitioning", "") for flag in THRIFTY]
    return closing(launch_for_tests(browser_type, flags))


def launch_with_profile(browser_type, folder):
    """A browser that keeps its storage on disk, so that it can be closed and started again."""
    program = on_path(SHELL)
    return browser_type.launch_persistent_context(folder, executable_path=program, args=THRIFTY)


def install():
    with sync_playwright() as playwright:
        if on_path(SHELL) or os.path.exists(playwright.chromium.executable_path):
            return
    if shutil.which("apt-get") and os.geteuid() == 0:
        command = f"apt-get update -qq && apt-get install -y -qq chromium {SHELL}"
        subprocess.run(command, shell=True, check=False)
    if not on_path():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    install()
