"""The browser's store: the write-ahead log in localStorage, IndexedDB, other tabs, and failures of each."""

import json

from playwright.sync_api import expect

from tests.web.test_persistence import (
    DATABASE_BLOCKED,
    FILL_LOCAL_STORAGE,
    PROFILE,
    STORAGE_PREFIX,
    download_text,
)

LARGE_VALUE = "x" * 5000
REPLAYS = {key: value for key, value in PROFILE.items() if "replay:" in key}
ABORT_WRITES = "IDBTransaction.prototype.commit = IDBTransaction.prototype.abort;"
# Holds the object store's lock until `releaseLock()`, so that no other transaction can start.
ACQUIRE_LOCK = """async () => {
  const { store } = (await idb.openDB(arcade.prefix.trim())).transaction("values", "readwrite");
  let isHeld = true;
  window.releaseLock = () => { isHeld = false; };
  await store.count();
  (async () => { while (isHeld) await store.count(); })();
}"""


def open_static_page(create_driver, url, items=None):
    """Return a tab of the site's origin that runs none of its code, with `items` in localStorage."""
    tab = create_driver()
    tab.page.route(
        "**/static.html",
        lambda route: route.fulfill(body="<link rel=icon href=data:,>", content_type="text/html"),
    )
    tab.page.goto(url + "static.html")
    tab.page.evaluate("items => { Object.assign(localStorage, items) }", items or {})
    return tab


def call_store(driver, method, *arguments):
    return driver.page.evaluate("([method, args]) => arcade.store[method](...args)", [method, arguments])


def read_local_storage(driver):
    return driver.page.evaluate("({ ...localStorage })")


def wait_for_empty_log(driver):
    driver.wait_until("!Object.keys(localStorage).some(key => /replay:|draft:|arcade-deleted/.test(key))")


def wait_for_value(driver, key, expected):
    driver.wait_until(f"(arcade.store.get({json.dumps(key)}) ?? null) === {json.dumps(expected)}")


def count_exported_replays(driver):
    records = json.loads(download_text(driver.open("records"), "Export backup"))["records"]
    return sum(bool(record["replay"]) for record in records)


def test_interrupted_migration_loses_nothing_and_completes_in_two_tabs(create_driver, url):
    static_tab = open_static_page(create_driver, url, PROFILE)
    interrupted = create_driver(tab=static_tab, script=ABORT_WRITES).open()
    assert count_exported_replays(interrupted) == len(REPLAYS)
    assert read_local_storage(interrupted) == PROFILE

    tabs = [create_driver(tab=static_tab), create_driver(tab=static_tab)]
    for tab in tabs:
        tab.page.goto(url, wait_until="commit")
    for tab in tabs:
        tab.expect_state("menu")
        wait_for_empty_log(tab)
    assert tabs[0].read_storage() == PROFILE
    assert [count_exported_replays(tab) for tab in [interrupted, *tabs]] == [len(REPLAYS)] * 3


def test_write_and_deletion_survive_an_unload_before_their_commit(create_driver):
    lock_holder = create_driver().open()
    writer = create_driver(tab=lock_holder).open()
    for key in ("draft:changed", "draft:deleted"):
        call_store(writer, "put", key, LARGE_VALUE)
    wait_for_empty_log(writer)
    lock_holder.page.evaluate(ACQUIRE_LOCK)
    writer.page.evaluate(ABORT_WRITES + "0")
    call_store(writer, "put", "draft:changed", "short")
    call_store(writer, "remove", "draft:deleted")
    wait_for_value(lock_holder, "draft:changed", "short")
    wait_for_value(lock_holder, "draft:deleted", None)
    writer.page.close()
    lock_holder.page.evaluate("releaseLock()")

    lock_holder.reload("menu")
    assert call_store(lock_holder, "listKeys", "draft:") == "changed\n"
    wait_for_empty_log(lock_holder)
    assert lock_holder.read_storage() == {STORAGE_PREFIX + "draft:changed": "short"}


def test_other_tab_reads_a_moving_value_at_every_moment_and_a_fork_never_does(create_driver, url):
    writer = create_driver().open()
    reader = create_driver(tab=writer).open()
    reader.page.evaluate("""() => {
      window.versions = [];
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => {
        const version = parseInt(arcade.store.get("draft:a") ?? -1);
        if (version !== versions.at(-1)) versions.push(version);
        if (version < 19) port2.postMessage(0);
      };
      port2.postMessage(0);
    }""")
    for version in range(20):
        call_store(writer, "put", "draft:a", f"{version} {LARGE_VALUE}")
        if version % 2:
            wait_for_empty_log(writer)
    versions = reader.wait_until("versions.at(-1) === 19").page.evaluate("versions")
    assert versions == sorted(versions)
    fork = create_driver(tab=writer, address=url.replace("arcade/", "fork/")).open()
    assert call_store(fork, "listKeys", "") == ""
    call_store(reader, "remove", "draft:a")
    wait_for_value(writer, "draft:a", None)


def test_tab_of_an_earlier_release_keeps_its_saved_game_and_can_delete_it(create_driver, url):
    old_tab = open_static_page(create_driver, url, REPLAYS | {STORAGE_PREFIX + "save:old": LARGE_VALUE})
    driver = create_driver(tab=old_tab).open()
    wait_for_empty_log(driver)
    call_store(driver, "put", "save:old", LARGE_VALUE + "y")
    assert (
        driver.read_storage()[STORAGE_PREFIX + "save:old"] == LARGE_VALUE + "y"
    )  # which waits for any commit
    assert read_local_storage(old_tab)[STORAGE_PREFIX + "save:old"] == LARGE_VALUE + "y"
    old_tab.page.evaluate("prefix => { localStorage[prefix + 'replay:new'] = 'code' }", STORAGE_PREFIX)
    old_tab.page.evaluate("prefix => localStorage.removeItem(prefix + 'save:old')", STORAGE_PREFIX)
    wait_for_value(driver, "replay:new", "code")
    wait_for_value(driver, "save:old", None)


def test_full_local_storage_overflows_to_the_database(create_driver, url):
    static_tab = open_static_page(create_driver, url, PROFILE)
    driver = create_driver(tab=static_tab).open()
    other_tab = create_driver(tab=static_tab).open("records")
    wait_for_empty_log(driver)
    driver.page.evaluate(FILL_LOCAL_STORAGE)
    driver.start_game("tetris/classic").top_out()
    assert "could not be saved" not in driver.get_text("#dialog")
    expect(other_tab.page.locator("#tables option")).to_have_count(4)
    driver.open("records").reload("menu")
    assert driver.page.is_hidden("#unsaved")
    assert PROFILE.items() <= driver.read_storage().items()
    assert count_exported_replays(driver) == len(REPLAYS) + 1


def test_exceeded_quota_is_reported_and_the_write_is_retried(driver, url):
    devtools = driver.page.context.new_cdp_session(driver.page)
    origin = url.removesuffix("/me/arcade/")
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
    driver.open().page.evaluate(FILL_LOCAL_STORAGE)
    call_store(driver, "put", "draft:a", LARGE_VALUE)
    driver.expect_text("#message", "storage is full")
    assert driver.page.is_visible("#unsaved")
    assert call_store(driver, "put", "draft:b", LARGE_VALUE) is False
    assert call_store(driver, "get", "draft:a") == LARGE_VALUE

    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    call_store(driver, "remove", "draft:b")
    expect(driver.page.locator("#unsaved")).to_be_hidden()
    assert driver.read_storage()[STORAGE_PREFIX + "draft:a"] == LARGE_VALUE


def test_without_the_database_local_storage_keeps_everything(create_driver):
    driver = create_driver(script=DATABASE_BLOCKED).start_game("tetris/classic")
    driver.top_out()
    driver.open("records").reload("menu")
    assert driver.get_text("#message") == ""
    assert count_exported_replays(driver) == 1


def test_stalled_database_is_reported_and_read_once_it_responds(create_driver, url):
    lock_holder = create_driver(tab=open_static_page(create_driver, url, PROFILE)).open()
    wait_for_empty_log(lock_holder)
    lock_holder.page.evaluate(ACQUIRE_LOCK)
    driver = create_driver(tab=lock_holder).open("records")
    driver.expect_text("#message", "database didn’t open")
    lock_holder.page.evaluate("releaseLock()")
    driver.expect_text(".scores", "Watch")
    assert count_exported_replays(driver) == len(REPLAYS)


def test_key_groups_are_sorted_and_span_local_storage_and_the_database(create_driver):
    driver = create_driver().open("", "menu")
    for key, value in {"x:a 3": "small", "x:b 2": "small", "x:a 1": LARGE_VALUE, "y:a 2": "small"}.items():
        call_store(driver, "put", key, value)
    driver.wait_until("!Object.keys(localStorage).some(key => key.endsWith('x:a 1'))")
    assert sorted(call_store(driver, "listKeyGroups", "x:").splitlines()) == ["a\t1\t3", "b\t2"]
