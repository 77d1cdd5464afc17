"""Real Chromium with native WebMCP. It can reach only 127.0.0.1."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

#: The first three are slow: two hidden pages for each window, and a new frame for each load.
#: The others are Playwright's choices, which a second --disable-features would undo.
FEATURES_OFF = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,RenderDocument,"
    "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,"
    "DestroyProfileOnBrowserClose,HttpsUpgrades,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,"
    "OptimizationHints,PaintHolding,PreconnectToSearch,ThirdPartyStoragePartitioning"
)
FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    f"--disable-features={FEATURES_OFF}",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
    "--enable-features=WebMCP",
]
PROGRAMS = ("chromium", "google-chrome", "chromium-browser")


@contextmanager
def chromium():
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, PROGRAMS)), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS + ["--no-sandbox"] * as_root)
        yield browser
        browser.close()
