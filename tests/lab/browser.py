"""Headless Chromium, with no network."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

NO_TRAFFIC = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu", *NO_TRAFFIC])


@contextmanager
def opened(browser: Browser, path: Path, **options: Any) -> Iterator[Page]:
    """Fails at the end if the page had an error, broke its own policy, opened a dialog or asked for anything."""
    faults: list[str] = []
    settings = {"offline": True, "viewport": {"width": 1400, "height": 1100}, **options}
    with browser.new_context(**settings) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: faults.append(message.text) if message.type == "error" else None)
        page.on("dialog", lambda dialog: faults.append(f"a dialog: {dialog.message}"))
        page.on("dialog", lambda dialog: dialog.dismiss())
        page.on("request", lambda sent: None if sent.url.startswith(path.as_uri()) else faults.append(sent.url))
        page.goto(path.as_uri())
        yield page
    if faults:
        raise AssertionError(faults)
