"""Fixtures for the tests that run the built site in Chromium."""

import pytest

from game.site_builder.build import build_site
from game.site_builder.online_servers import NO_SERVERS
from tools.hosting import launch_chromium, serve_files
from tools.page_driver import FAKE_CLOCK_SCRIPT, PageDriver


@pytest.fixture(scope="session")
def browser():
    with launch_chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def url():
    """The built site under a sub-path, with a fork of it on the same origin."""
    files = build_site(NO_SERVERS)
    with serve_files(
        {f"{directory}/{name}": files[name] for name in files for directory in ("me/arcade", "me/fork")}
    ) as server:
        yield server.url + "me/arcade/"


@pytest.fixture
def create_driver(browser, url):
    """A factory of PageDrivers, each with a new browser profile unless it shares that of the driver `tab`.

    `frozen` stops the page's clock, `script` runs before the page, and `device` has Playwright's context
    options. The test fails if any driver records a console error.
    """
    contexts = []
    drivers = []

    def create_driver(frozen=True, script="", tab=None, address=url, **device):
        if not tab:
            contexts.append(
                browser.new_context(service_workers="block", **{"reduced_motion": "reduce"} | device)
            )
        page = (tab.page.context if tab else contexts[-1]).new_page()
        page.add_init_script(f"({FAKE_CLOCK_SCRIPT})({str(frozen).lower()}); {script}")
        drivers.append(PageDriver(page, address))
        return drivers[-1]

    yield create_driver
    for context in contexts:
        context.close()
    assert [error for driver in drivers for error in driver.errors] == []


@pytest.fixture
def driver(create_driver):
    return create_driver()
