"""Starts the web app, and drives it with Chromium or HTTP requests."""

import csv
import io
import re
from contextlib import contextmanager

import httpx

DESKTOP_WIDTH, PHONE_WIDTH = VIEWPORT_WIDTHS = 1280, 390


@contextmanager
def start_web_app(warehouse):
    process = warehouse.start_cli("web", "--port", 0)
    try:
        yield re.search(r"http://\S+(?=/)", process.stderr.readline())[0]
    finally:
        process.terminate()
        assert "Traceback" not in process.communicate()[1]


def send_request(base_url, **request_options):
    with httpx.Client(base_url=base_url, trust_env=False, timeout=120) as client:
        return client.request(**{"method": "GET", "url": "/"} | request_options)


def click_button(page, name):
    with page.expect_navigation() as navigation:
        page.get_by_role("button", name=name).click()
    return navigation.value.status


def submit_text(page, url, text):
    page.goto(url)
    page.get_by_label("Paste an abstract").fill(text)
    return click_button(page, "Suggest terms")


def list_clipped_elements(page):
    """Return the text of the visible cells and list items that extend beyond the viewport."""
    return page.evaluate("""() => [...document.querySelectorAll("td, tbody th, li, dd, .bars > *")]
        .filter(element => element.checkVisibility()
            && element.getBoundingClientRect().left + element.scrollWidth > innerWidth + 1)
        .map(element => element.innerText)""")


@contextmanager
def check_layout(page, url, width):
    """Yield a function that opens a path. Each page must fit `width` and have no stray script."""

    def check_page():
        assert list_clipped_elements(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator("script:not(#shortcuts)").count() == 0

    def open_path(path):
        page.goto(url + path)
        check_page()
        return page

    page.set_viewport_size({"width": width, "height": 800})
    yield open_path
    check_page()


def get_link_url(scope, name):
    return scope.get_by_role("link", name=name, exact=True).first.get_attribute("href")


def follow_link(page, name, scope=None):
    with page.expect_navigation():
        (scope or page).get_by_role("link", name=name, exact=True).first.click()


def download_file(page, name, scope=None):
    with page.expect_download() as download:
        (scope or page).get_by_role("link", name=name).first.click()
    return download.value.path().read_bytes()


def download_records(page, name="Download all", scope=None):
    return list(csv.DictReader(io.StringIO(download_file(page, name, scope).decode())))


def get_row_text(page, text):
    return " ".join(page.locator("tbody tr", has_text=text).first.inner_text().split())


def press_access_key(page, letter):
    """Press Alt and `letter`. Playwright's own event has no text, which an access key requires."""
    event = {"type": "keyDown", "modifiers": 1, "text": letter, "unmodifiedText": letter}
    page.context.new_cdp_session(page).send("Input.dispatchKeyEvent", event)
