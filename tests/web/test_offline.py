"""The built site in Chromium: working offline, updating, sharing an origin, and being installed."""

import re
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from game.site_builder import build, bundler
from tools.chromium import find_chromium
from tools.hosting import serve_files

PREVIOUS_WORKER = Path(__file__).with_name("service_worker_2_0_0.js")  # it cached files unverified
CHECK_FOR_UPDATE = "navigator.serviceWorker.ready.then((worker) => worker.update()).then(() => {})"


class Origin(dict):
    """The files of a test server, which can be made unreachable or unresponsive."""

    def __init__(self):
        self.is_reachable = True
        self.url = None
        self.server = None
        self.responsive_event = threading.Event()
        self.responsive_event.set()

    def get(self, name):
        self.responsive_event.wait()
        if not self.is_reachable:
            raise ConnectionError
        return super().get(name)

    def publish(self, directory, files):
        for name in [name for name in self if name.startswith(directory + "assets/")]:
            del self[name]
        self.update({directory + name: content for name, content in files.items()})


@pytest.fixture(scope="module")
def builds():
    """The builds "old" and "new", each of which writes its name to the body's `data-edition`."""
    read_source = bundler.read_source

    def build_edition(name):
        marker_source = f"import js\njs.document.body.dataset.edition = '{name}'\n"

        def read_marked_source(path):
            return read_source(path) + (marker_source if path.name == "catalogue.py" else "")

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(bundler, "read_source", read_marked_source)
            return build.build_site()

    return {name: build_edition(name) for name in ("old", "new")}


@pytest.fixture
def origin(builds):
    files = Origin()
    files.publish("arcade/", builds["old"])
    with serve_files(files) as server:
        files.url = server.url
        files.server = server
        yield files
        files.responsive_event.set()


@pytest.fixture
def tab(browser):
    with browser.new_context() as context:
        yield context.new_page()


def load_page(tab, site_url, state="menu"):
    """Load the page, wait for `state`, and return the name of the build that started."""
    tab.goto("about:blank")
    tab.goto(site_url)
    expect(tab.locator("body")).to_have_attribute("data-state", state, timeout=20_000)
    return tab.get_attribute("body", "data-edition")


def wait_for_service_worker(tab, files):
    """Wait until the service worker of the build `files` is active, and return the cache names."""
    version = re.search(r'name="build" content="(\w+)"', files["index.html"].decode())[1]
    return tab.evaluate(
        """async (version) => {
            const scope = new URL("./", location).href;
            for (let tries = 0; tries < 400; tries++) {
                const worker = await navigator.serviceWorker.getRegistration();
                const name = `one-night-arcade ${scope} ${version}`;
                if (worker?.scope === scope && await caches.match(scope + "index.html", { cacheName: name })
                    && !worker.installing && !worker.waiting && worker.active.state === "activated") {
                    return caches.keys();
                }
                await new Promise((resolve) => setTimeout(resolve, 50));
            }
            throw new Error("The service worker was not activated within 20 seconds.");
        }""",
        version,
    )


def go_offline(tab, origin):
    origin.is_reachable = False
    tab.context.new_cdp_session(tab).send("Network.clearBrowserCache")


def test_startup_requests_each_referenced_file_once_and_no_other(tab, origin, builds):
    requested_paths = []
    tab.on(
        "request", lambda request: requested_paths.append(request.url.removeprefix(origin.url + "arcade/"))
    )
    load_page(tab, origin.url + "arcade/")
    page = builds["old"]["index.html"].decode()
    referenced_paths = re.findall(r'(?:"module" src|preload" href)="([^"]+)"', page)
    assert sorted(requested_paths) == sorted(["", *referenced_paths])


def test_site_works_offline_after_one_visit(tab, origin, builds):
    load_page(tab, origin.url + "arcade/")
    wait_for_service_worker(tab, builds["old"])
    go_offline(tab, origin)
    assert load_page(tab, origin.url + "arcade/index.html?from=chat#snake/walls", "ready") == "old"
    tab.keyboard.press("Enter")
    expect(tab.locator("body")).to_have_attribute("data-state", re.compile("countdown|playing"))


def test_cached_build_starts_when_the_host_stalls(tab, origin, builds):
    load_page(tab, origin.url + "arcade/")
    wait_for_service_worker(tab, builds["old"])
    origin.responsive_event.clear()
    assert load_page(tab, origin.url + "arcade/") == "old"


def test_new_build_applies_at_the_next_load_and_not_during_a_game(tab, origin, builds):
    site_url = origin.url + "arcade/"
    load_page(tab, site_url)
    wait_for_service_worker(tab, builds["old"])
    load_page(tab, site_url + "#tetris/classic", "ready")
    tab.keyboard.press("Enter")
    origin.publish("arcade/", builds["new"])
    tab.evaluate(CHECK_FOR_UPDATE)
    assert len(wait_for_service_worker(tab, builds["new"])) == 2
    expect(tab.locator("body")).to_have_attribute("data-state", "playing")
    assert tab.get_attribute("body", "data-edition") == "old"
    go_offline(tab, origin)
    assert load_page(tab, site_url) == "new"


def test_partly_published_build_is_not_cached(tab, origin, builds):
    site_url = origin.url + "arcade/"
    load_page(tab, site_url)
    wait_for_service_worker(tab, builds["old"])
    origin.publish("arcade/", builds["new"] | {"index.html": builds["old"]["index.html"]})
    tab.evaluate(CHECK_FOR_UPDATE)
    wait_for_service_worker(tab, builds["old"])
    go_offline(tab, origin)
    assert load_page(tab, site_url) == "old"


@pytest.mark.parametrize("fault", ["assets", "wasm", 404, 429, 500, "cut"])
def test_cached_build_starts_when_the_new_build_is_broken(tab, origin, builds, fault):
    site_url = origin.url + "arcade/"
    load_page(tab, site_url)
    wait_for_service_worker(tab, builds["old"])
    page = builds["new"]["index.html"]
    origin["arcade/index.html"] = {
        "assets": page,
        "wasm": builds["old"]["index.html"].replace(b".wasm", b"0.wasm"),
        "cut": page[:2000],
    }.get(fault, fault)
    assert load_page(tab, site_url) == "old"


def truncate_file(files, prefix):
    """Return the build `files` with only the first half of the file whose name matches `prefix`."""
    (name,) = [name for name in files if re.match(prefix, name)]
    return files | {name: files[name][: len(files[name]) // 2]}


def find_damaged_entries(tab, files):
    """Return the names in any cache whose size differs from that in the build `files`."""
    sizes = tab.evaluate(
        """async () => {
            const sizes = [];
            for (const name of await caches.keys()) {
                const cache = await caches.open(name);
                for (const request of await cache.keys()) {
                    const { size } = await (await cache.match(request)).blob();
                    sizes.push([request.url.split("/arcade/")[1], size]);
                }
            }
            return sizes;
        }"""
    )
    return [
        name for name, size in sizes if name in files.keys() - {"index.html"} and size != len(files[name])
    ]


def wait_for_installation_to_end(tab):
    tab.evaluate(
        """async () => {
            const registration = await navigator.serviceWorker.register("sw.js");
            await registration.update().catch(() => {});
            while (registration.installing) await new Promise((resolve) => setTimeout(resolve, 20));
        }"""
    )


def test_half_uploaded_update_is_not_cached(tab, origin, builds):
    site_url = origin.url + "arcade/"
    load_page(tab, site_url)
    wait_for_service_worker(tab, builds["old"])
    origin.publish("arcade/", truncate_file(builds["new"], "assets/start-"))
    assert load_page(tab, site_url) == "old"
    wait_for_installation_to_end(tab)
    assert find_damaged_entries(tab, builds["new"]) == []
    origin.publish("arcade/", builds["new"])
    assert load_page(tab, site_url) == "new"


def test_half_uploaded_page_is_not_cached(tab, origin, builds):
    site_url = origin.url + "arcade/"
    load_page(tab, site_url)
    wait_for_service_worker(tab, builds["old"])
    origin.publish("arcade/", builds["new"] | {"index.html": builds["new"]["index.html"].split(b"<body")[0]})
    wait_for_installation_to_end(tab)
    go_offline(tab, origin)
    assert load_page(tab, site_url) == "old"


@pytest.mark.parametrize("prefix", ["assets/start-", "assets/pyscript-", r"assets/micropython-\w+\.wasm"])
def test_first_visit_during_an_upload_recovers_despite_the_http_cache(tab, origin, builds, prefix):
    origin.publish("arcade/", truncate_file(builds["old"], prefix))
    load_page(tab, origin.url + "arcade/", "error")
    wait_for_installation_to_end(tab)
    origin.publish("arcade/", builds["old"])
    assert load_page(tab, origin.url + "arcade/") == "old"


def test_cache_damaged_by_the_previous_release_is_repaired(tab, origin, builds):
    site_url = origin.url + "arcade/"
    files = builds["old"]
    build_line = re.search(rb"const BUILD = .*", files["sw.js"])[0]
    previous_worker = re.sub(rb"const BUILD = .*", build_line, PREVIOUS_WORKER.read_bytes())
    origin.publish("arcade/", truncate_file(files, "assets/pyscript-") | {"sw.js": previous_worker})
    tab.goto(site_url + "licences.txt")  # a document in scope, from which to register that worker
    wait_for_installation_to_end(tab)
    wait_for_service_worker(tab, files)
    assert len(find_damaged_entries(tab, files)) == 1
    load_page(tab, site_url, "error")
    origin.publish("arcade/", builds["new"])
    assert load_page(tab, site_url) == "new"
    wait_for_service_worker(tab, builds["new"])
    assert find_damaged_entries(tab, builds["new"]) == []
    go_offline(tab, origin)
    assert load_page(tab, site_url + "#records") == "new"


def test_damaged_cache_entries_are_replaced_when_they_are_read(tab, origin, builds):
    load_page(tab, origin.url + "arcade/")
    (cache_name,) = wait_for_service_worker(tab, builds["old"])
    tab.evaluate(
        """async (name) => {
            const cache = await caches.open(name);
            for (const request of await cache.keys()) await cache.put(request, new Response("damaged"));
        }""",
        cache_name,
    )
    assert load_page(tab, origin.url + "arcade/#snake/walls", "ready") == "old"
    wait_for_service_worker(tab, builds["old"])
    go_offline(tab, origin)
    assert load_page(tab, origin.url + "arcade/#tetris/classic", "ready") == "old"


def test_half_uploaded_workshop_file_is_rejected_and_fetched_again(tab, origin, builds):
    files = builds["old"]
    (name,) = [name for name in files if name.startswith("workshop/python_stdlib")]
    fetch_size = "name => fetch(name).then((file) => file.blob()).then(({ size }) => size, () => 'rejected')"
    load_page(tab, origin.url + "arcade/")
    wait_for_service_worker(tab, files)
    origin.publish("arcade/", truncate_file(files, name))
    assert tab.evaluate(fetch_size, name) == "rejected"
    origin.publish("arcade/", files)
    assert tab.evaluate(fetch_size, name) == len(files[name])


def test_site_works_offline_on_a_host_without_a_directory_index(tab, origin, builds):
    origin.server.index_filename = ""
    site_url = origin.url + "arcade/index.html"
    load_page(tab, site_url)
    wait_for_service_worker(tab, builds["old"])
    manifest = tab.context.new_cdp_session(tab).send("Page.getAppManifest")
    assert '"start_url": "./index.html"' in manifest["data"]
    go_offline(tab, origin)
    assert load_page(tab, site_url) == "old"


def test_other_sites_on_the_origin_keep_their_caches_and_pages(tab, origin, builds):
    outer_url = origin.url + "arcade/"
    inner_url = origin.url + "arcade/fork/"
    origin.publish("arcade/fork/", builds["old"])
    origin["arcade/blog/index.html"] = b"<h1>A blog</h1>"
    for site_url in (outer_url, inner_url):
        load_page(tab, site_url)
        wait_for_service_worker(tab, builds["old"])
    tab.evaluate("caches.open('blog').then((cache) => cache.put('/post', new Response('kept')))")
    origin.publish("arcade/", builds["new"])
    assert load_page(tab, outer_url) == "new"
    assert len(wait_for_service_worker(tab, builds["new"])) == 4
    tab.goto(outer_url + "blog/")
    expect(tab.locator("h1")).to_have_text("A blog")
    assert tab.evaluate("caches.match('/post').then((post) => post.text())") == "kept"
    go_offline(tab, origin)
    assert (load_page(tab, inner_url), load_page(tab, outer_url)) == ("old", "new")


def test_cleared_cache_is_repopulated(tab, origin, builds):
    load_page(tab, origin.url + "arcade/")
    (name,) = wait_for_service_worker(tab, builds["old"])
    tab.evaluate("(name) => caches.delete(name)", name)
    load_page(tab, origin.url + "arcade/")
    assert wait_for_service_worker(tab, builds["old"]) == [name]


def test_site_is_installable_in_chromium(browser, origin, tmp_path):
    # A context from `browser` is a private window, and those install nothing.
    options = {"executable_path": find_chromium(), "args": ["--headless=new"], "headless": False}
    with browser.browser_type.launch_persistent_context(tmp_path, **options) as context:
        tab = context.new_page()
        load_page(tab, origin.url + "arcade/")
        session = context.new_cdp_session(tab)
        assert session.send("Page.getInstallabilityErrors")["installabilityErrors"] == []
        assert session.send("Page.getAppId")["appId"] == origin.url + "arcade/"
