"""The workshop in Chromium. Pyodide is slow to start, so most checks share one page."""

import json
import re
import runpy
from pathlib import Path

import pytest
from playwright.sync_api import expect

from game.core.encoding import decode_base64, encode_base64
from game.site_builder import bundler
from game.site_builder.build import build_site
from game.snake import api as snake
from game.tetris import api as tetris
from game.workshop.snake_lessons import SNAKE_COURSE
from game.workshop.source_text import MAX_CODE_LENGTH
from tests.web.test_access import AXE_SCRIPT, FIND_AXE_VIOLATIONS
from tests.web.test_geometry import DESKTOP_VIEWPORTS, FIND_LAYOUT_PROBLEMS, TOUCH_VIEWPORTS
from tests.web.test_offline import CHECK_FOR_UPDATE, Origin, go_offline, wait_for_service_worker
from tests.workshop.test_drafts import RELEASE_2
from tools.hosting import read_directory, serve_files
from tools.page_driver import PageDriver
from tools.simulation import verify_replay

PROJECT_DIRECTORY = Path(__file__).parents[2]
EXAMPLE_PATHS = {game: PROJECT_DIRECTORY / f"docs/examples/{game}_bot.py" for game in ("snake", "tetris")}
# Shortens timeouts while `window.isTimeoutShortened` is set, for a bot that can't be interrupted.
SHORTEN_TIMEOUTS_SCRIPT = """const nativeSetTimeout = setTimeout;
setTimeout = (callback, delayMs, ...rest) =>
  nativeSetTimeout(callback, window.isTimeoutShortened ? delayMs / 9 : delayMs, ...rest);"""
STALL_PYODIDE_SCRIPT = """var nativeFetch = fetch;
fetch = (url, ...rest) => /pyodide/.test(url) ? { then() {} } : nativeFetch(url, ...rest)"""
# The workshop scrolls on a small screen, and its console and its guide scroll within it.
WORKSHOP_MISFITS_SCRIPT = FIND_LAYOUT_PROBLEMS.replace('".stage, .home"', '".workshop:not(.docked)"').replace(
    ".unseen,", ".unseen, optgroup, #console *, .reference *,"
)
# On a wide screen with a mouse, the debugger's rows have WCAG's minimum of 24 px, so that more variables fit.
COMPACT_CONTROL_PATTERN = re.compile(r"\d{4}×\d+: control too small: (Show |expand-|Lines run)")
PYODIDE_TIMEOUT_MS = 60_000  # on a busy machine


class WorkshopDriver(PageDriver):
    """Adds the workshop's editor, console and drafts to `PageDriver`."""

    def set_code(self, code):
        self.page.click(".cm-content")
        self.press("Control+a", "Delete")
        self.page.keyboard.insert_text(code)

    def run_code(self, code):
        self.set_code(code)
        self.page.click("#run")

    def get_code(self):
        return "\n".join(self.page.locator(".cm-line").all_text_contents())

    def wait_for_text(self, expected_text, selector="#console"):
        expect(self.page.locator(selector)).to_contain_text(expected_text, timeout=PYODIDE_TIMEOUT_MS)

    def get_replay_code(self):
        return self.page.get_attribute("#replay-link", "href", timeout=PYODIDE_TIMEOUT_MS).partition(
            "#replay/"
        )[2]

    def list_draft_codes(self):
        return sorted(text.partition("\n")[2] for key, text in self.read_storage().items() if "draft:" in key)


@pytest.fixture(scope="module")
def shared_workshop(browser, url):
    with browser.new_context(service_workers="block", reduced_motion="reduce") as context:
        context.add_init_script(SHORTEN_TIMEOUTS_SCRIPT + AXE_SCRIPT)
        workshop = WorkshopDriver(context.new_page(), url).open("workshop/snake", "ready")
        workshop.page.locator("#starting").wait_for(state="hidden", timeout=PYODIDE_TIMEOUT_MS)
        yield workshop


@pytest.fixture
def workshop(shared_workshop):
    """Return the shared page at the first lesson, with Pyodide running."""
    shared_workshop.page.set_viewport_size({"width": 1366, "height": 700})
    shared_workshop.page.select_option("#pick", "lesson 1")
    if shared_workshop.page.get_by_text("Start again").count():
        shared_workshop.click("Start again")
    shared_workshop.page.select_option("#speed", "Fastest")
    shared_workshop.page.evaluate("message.textContent = ''")
    shared_workshop.errors.clear()
    yield shared_workshop
    assert shared_workshop.errors == []


@pytest.fixture
def create_editor_driver(create_driver):
    """Return a factory of drivers on which Pyodide never finishes downloading."""

    def create_editor_driver(**device):
        driver = create_driver(frozen=False, script=STALL_PYODIDE_SCRIPT, **device)
        driver.__class__ = WorkshopDriver
        return driver

    return create_editor_driver


def test_first_lesson_can_be_passed_by_keyboard(workshop):
    workshop.page.click("#test")
    workshop.wait_for_text("Not yet", "#outcome")
    workshop.page.click(".cm-content")
    workshop.press("Control+End", "ArrowUp", "Home")
    clockwise_turn = "dict(right='down', down='left', left='up', up='right')[board.heading]"
    workshop.page.keyboard.type(f"if ahead is None:\nreturn {clockwise_turn}\n")
    workshop.press("Shift+Tab", "Tab", "x", "Control+z")
    assert f"    if ahead is None:\n        return {clockwise_turn}\n" in workshop.get_code()
    workshop.press("Shift+Tab")
    assert workshop.get_code().endswith("]\n    return board.heading\n")
    workshop.press("Escape", *["Tab"] * 6, "Enter")
    workshop.wait_for_text("Goal reached", "#outcome")
    workshop.wait_for_text("mean 100, from 100 to 100", "#ours")
    workshop.click("Next lesson")
    assert workshop.get_code() == SNAKE_COURSE.find_lesson(
        "2"
    ).starter_code and "1. Turn before the wall ✓" in workshop.get_text("#pick")


def test_evaluation_opens_the_worst_game_with_the_same_replay_as_the_api(workshop):
    workshop.set_code(EXAMPLE_PATHS["snake"].read_text("utf-8"))
    workshop.page.click("#options summary")
    workshop.page.select_option("#option-size", "5×5")
    workshop.page.click("#test")
    bot = runpy.run_path(str(EXAMPLE_PATHS["snake"]))["bot"]
    games = [snake.play(bot, mode="walls", size="5x5", seed=seed) for seed in range(20)]
    worst = min(games, key=lambda game: game.score)
    assert workshop.get_replay_code() == worst.replay()
    workshop.wait_for_text(f"from {worst.score} to {max(game.score for game in games)}", "#yours")


def test_steps_show_output_and_an_error_keeps_the_board(workshop):
    workshop.set_code(
        "def bot(board):\n    print('<b>é🐍', board.head)\n    1 / (8 - board.head[0])\n    return 'right'"
    )
    for x in (6, 7):
        workshop.page.click("#step")
        workshop.wait_for_text(f"Stopped at step {x - 5}", "#status")
        assert workshop.find_cells("head") == [(x, 5)] and workshop.get_text("#console").endswith(
            f"<b>é🐍 ({x - 1}, 5)\n"
        )
    workshop.click("Go on")
    workshop.wait_for_text('(8, 5)\nTraceback (most recent call last):\n  File "bot.py", line 3, in bot')
    assert (
        workshop.find_cells("head") == [(8, 5)]
        and workshop.get_text(".faulty").strip() == "1 / (8 - board.head[0])"
    )
    workshop.set_code("\n")
    expect(workshop.page.locator(".faulty")).to_have_count(0)


def test_stop_pauses_a_printing_bot_and_the_console_is_bounded(workshop):
    clockwise_turn = "dict(right='down', down='left', left='up', up='right')[board.heading]"
    workshop.run_code(f"def bot(board):\n    print('line' * 500)\n    return {clockwise_turn}")
    workshop.wait_for_text("…")
    workshop.page.click("#stop")
    head = workshop.find_cells("head")
    workshop.page.wait_for_timeout(200)
    assert (workshop.state, workshop.find_cells("head")) == ("paused", head) and len(
        workshop.get_text("#console")
    ) < 13_000


@pytest.mark.parametrize(
    ("body", "expected_text"),
    [("while True: pass", "more than 3 seconds"), ("while True: print(1)", "printed more than")],
)
def test_infinite_loop_or_output_flood_is_stopped_at_its_line(workshop, body, expected_text):
    workshop.run_code("def bot(board):\n    " + body)
    workshop.wait_for_text(expected_text)
    assert workshop.get_text(".faulty").strip() == body


def test_sandbox_has_no_storage_network_or_page_access(workshop):
    with serve_files({"a.js": b"1"}) as server:
        workshop.run_code(f"""import js
def fetch(url):
    request = js.XMLHttpRequest.new(); request.open("GET", url, False); request.send()
js.WorkerGlobalScope.prototype.fetch.call(js.self, "{server.url}a.js").catch(str)
js.EventSource.new("{server.url}a.js")
for attempt in [
    'fetch("{server.url}a.js")', 'fetch("{workshop.url}")', 'js.importScripts("{server.url}a.js")',
    'js.indexedDB.open("a")', "js.caches", "js.localStorage", "js.document", "js.parent", "js.arcade",
    'js.eval("1")', "js.Worker", "js.navigator.storage", 'print(js.origin)',
]:
    try: eval(attempt); print("allowed")
    except Exception: print("refused")
""")
        workshop.wait_for_text("must define")
        assert workshop.get_text("#console").split()[:14] == ["refused"] * 12 + ["null", "allowed"]
        workshop.page.wait_for_timeout(200)
        assert server.responses == []
    assert all("Content Security Policy" in error for error in workshop.errors)
    workshop.errors.clear()


def test_unresponsive_or_flooding_worker_is_terminated_and_the_next_run_works(workshop):
    workshop.page.evaluate("isTimeoutShortened = true")
    workshop.run_code("sum(range(10 ** 12))")
    workshop.wait_for_text("would not finish")
    workshop.page.evaluate("isTimeoutShortened = false")
    assert workshop.page.locator("iframe[name=bot]").count() == 0
    workshop.run_code(
        "import js\njs.postMessage('ok\\f\\f\\f')\nwhile True: js.postMessage('ok\\f9 <b>\\f\\f')"
    )
    workshop.wait_for_text("broke the Python")
    workshop.run_code("bot = lambda board: 'up'")
    assert workshop.get_replay_code() == snake.play(lambda _: "up", mode="walls", size="10x10").replay()


def test_duel_and_match_against_the_builtin_bot_store_nothing(workshop):
    workshop.set_code(EXAMPLE_PATHS["snake"].read_text("utf-8"))
    workshop.click("Duel it")
    workshop.page.click("[data-do=start]")
    workshop.press("ArrowDown")
    game = verify_replay(workshop.get_replay_code()).game
    assert (game.winner, game.snakes[0].heading) == (1, 2) and workshop.page.is_hidden("#editor")
    workshop.click("Back to the code")
    workshop.click("Against ours")
    bot = runpy.run_path(str(EXAMPLE_PATHS["snake"]))["bot"]
    assert workshop.get_replay_code() == snake.play(bot, mode="duel", size="10x10").replay()
    assert not [key for key in workshop.read_storage() if re.search("record:|save:", key)]


def find_misfits(workshop, sizes):
    misfits = []
    for width, height in sizes:
        workshop.page.set_viewport_size({"width": width, "height": height})
        # Text that is scrolled out of the guide is clipped, but its box would overlap the heading.
        workshop.page.locator(".guide").evaluate("guide => guide.scrollTop = 0")
        misfits += [
            f"{width}×{height}: {misfit}" for misfit in workshop.page.evaluate(WORKSHOP_MISFITS_SCRIPT)
        ]
    return [misfit for misfit in misfits if not COMPACT_CONTROL_PATTERN.match(misfit)]


def test_failed_evaluation_fits_and_has_no_axe_violations(workshop):
    workshop.set_code("def bot(board):  # a comment\n    return ['up'][board.foods[0][0] == 3]")
    workshop.page.click("#test")
    workshop.wait_for_text("Stopped at step 1.", "#status")
    workshop.wait_for_text("error stopped the test on seed", "#outcome")
    assert not "\n".join(find_misfits(workshop, DESKTOP_VIEWPORTS))
    for size in [(390, 800), (1366, 700)]:
        find_misfits(workshop, [size])
        assert workshop.page.evaluate(FIND_AXE_VIOLATIONS) == []


@pytest.mark.parametrize(
    "route", ["snake?mode=duel&bonus=1&size=60x30", "tetris?mode=versus", "tetris?lesson=2"]
)
def test_layout_fits_a_touch_screen(create_editor_driver, route):
    assert (
        find_misfits(create_editor_driver(has_touch=True).open("workshop/" + route, "ready"), TOUCH_VIEWPORTS)
        == []
    )


def test_editor_has_no_edit_context(create_editor_driver):
    content = create_editor_driver().open("workshop/snake", "ready").page.locator(".cm-content")
    assert content.evaluate("element => element.editContext ?? null") is None


def test_reopening_adds_no_css_rules(create_editor_driver):
    workshop = create_editor_driver()
    rule_counts = []
    for _ in range(2):
        content = workshop.open("workshop/snake", "ready").page.locator(".cm-content")
        rule_counts.append(
            content.evaluate("element => element.getRootNode().adoptedStyleSheets[0].cssRules.length")
        )
        workshop.open("", "menu")
    assert rule_counts[0] == rule_counts[1] > 0


def test_drafts_survive_a_reload_a_link_and_a_file_and_are_exported(create_editor_driver, tmp_path):
    workshop = create_editor_driver().open("workshop/snake", "ready")
    workshop.set_code("# mine é🐍")
    workshop.reload("ready")
    assert workshop.get_code() == "# mine é🐍"
    workshop.open("workshop/snake?code=" + encode_base64("# theirs?"), "ready")
    assert (workshop.get_code(), workshop.list_draft_codes()) == ("# theirs?", ["# mine é🐍"])
    for encoding in ("utf-8-sig", "utf-16", "latin-1"):
        (tmp_path / "my bot.py").write_bytes(f"# {encoding}\r\n# é\r\n".encode(encoding))
        workshop.page.set_input_files("#chooser", tmp_path / "my bot.py")
        if "utf" in encoding:
            workshop.wait_for_text(encoding, ".cm-content")
        else:
            workshop.wait_for_text("Save it as UTF-8", "#message")
    workshop.page.click(".cm-content")
    workshop.page.keyboard.insert_text("x" * 50_001)
    workshop.wait_for_text("50,000 characters at most", "#message")
    workshop.page.click("#file summary")
    with workshop.page.expect_download() as download:
        workshop.click("Download")
    assert download.value.suggested_filename == "my_bot_(2).py"
    assert download.value.path().read_bytes() == "# utf-16\n# é\n".encode()
    with workshop.open("records").page.expect_download() as download:
        workshop.click("Export")
    backup = json.loads(download.value.path().read_bytes())
    assert (
        sorted(draft["text"].partition("\n")[2] for draft in backup["drafts"]) == workshop.list_draft_codes()
    )
    assert len(backup["drafts"]) == 3


def test_two_tabs_duplicate_fork_and_delete_drafts_from_release_2(create_editor_driver):
    first_tab = create_editor_driver().open("", "menu")
    first_tab.page.evaluate(
        "data => Object.entries(data).map(([key, text]) => localStorage.setItem(arcade.prefix + key, text))",
        RELEASE_2["storage"],
    )
    first_tab.reload("menu")
    first_tab.open("workshop/snake?lesson=1", "ready")
    first_tab.wait_for_text("✓ Passed", "#goal")
    second_tab = WorkshopDriver(first_tab.page.context.new_page(), first_tab.url).open(
        "workshop/snake?lesson=1", "ready"
    )
    first_tab.set_code("# newer")
    first_tab.page.click("#file summary")
    first_tab.click("Duplicate")
    first_tab.set_code("# copy")
    second_tab.wait_for_text("Lesson 1 (2)", "#pick")
    second_tab.page.click("#file summary")
    second_tab.click("Delete this draft")
    second_tab.wait_for_text("Not deleted", "#message")
    assert second_tab.get_code() == "# newer"
    first_tab.page.select_option("#pick", "lesson 1")
    assert first_tab.get_code() == "# newer"
    second_tab.page.click("#file summary")
    second_tab.click("Delete this draft")
    first_tab.wait_for_text("(not kept)", "#pick")
    first_tab.set_code("# fork")
    first_tab.wait_for_text("Another tab changed or deleted", "#message")
    first_tab.reload("ready")
    first_tab.wait_for_text("1. Turn before the wall ✓", "#pick")
    assert first_tab.list_draft_codes() == ["# copy", "# dig\n", "# fork", "# maze\n", "# two\n"]
    assert second_tab.errors == []


def test_link_at_the_size_limit_round_trips_and_is_rejected_if_truncated(create_editor_driver):
    code = "# é" + "x" * (MAX_CODE_LENGTH - 3)
    workshop = create_editor_driver(permissions=["clipboard-read", "clipboard-write"])
    workshop.open("workshop/snake?code=" + encode_base64(code), "ready")
    workshop.click("Share")
    workshop.wait_for_text("Copied", "#message")
    route = workshop.page.evaluate("navigator.clipboard.readText()").partition("#")[2]
    assert decode_base64(route.partition("code=")[2]) == code and len(code) == MAX_CODE_LENGTH
    workshop.open(route, "ready")
    workshop.open(route[:-400], "error")
    workshop.wait_for_text("cut short", "#message")


def test_plain_checkout_runs_linked_code_only_on_run_and_matches_the_api(create_driver):
    files = read_directory(PROJECT_DIRECTORY / "game", "game/") | {
        name: (PROJECT_DIRECTORY / name).read_bytes() for name in ("index.html", "pyscript.toml")
    }
    code = "print('ran')\n" + EXAMPLE_PATHS["tetris"].read_text("utf-8")

    def serve_from_node_modules(route):
        path = (
            PROJECT_DIRECTORY
            / "node_modules"
            / re.sub(r"@[\d.]+/", "/", route.request.url.partition("/npm/")[2])
        )
        route.fulfill(
            path=path, content_type="application/wasm" if path.suffix == ".wasm" else "text/javascript"
        )

    with serve_files(files) as server:
        workshop = create_driver(frozen=False, address=server.url)
        workshop.__class__ = WorkshopDriver
        workshop.page.route("https://**", serve_from_node_modules)
        workshop.open(f"workshop/tetris?mode=dig&lines=10&seed=3&code={encode_base64(code)}", "ready")
        workshop.page.locator("#starting").wait_for(state="hidden", timeout=PYODIDE_TIMEOUT_MS)
        workshop.press("Enter", "Space", "ArrowLeft")
        workshop.page.click("#stage")
        workshop.page.wait_for_timeout(300)
        assert (workshop.get_code(), workshop.get_text("#console"), workshop.state) == (code, "", "ready")
        workshop.page.select_option("#speed", "Fastest")
        workshop.page.click("#run")
        bot = runpy.run_path(str(EXAMPLE_PATHS["tetris"]))["bot"]
        assert workshop.get_replay_code() == tetris.play(bot, mode="dig", lines=10, seed=3).replay()
        assert workshop.get_text("#console") == "ran\n"


def test_workshop_files_load_on_demand_and_work_offline_after_an_update(browser, monkeypatch):
    origin = Origin()
    files = build_site()
    origin.publish("", files)
    workshop_urls = [name for name in files if name.startswith("workshop/")]
    with serve_files(origin) as server, browser.new_context() as context:
        workshop = WorkshopDriver(context.new_page(), server.url).open("", "menu")
        (cache,) = wait_for_service_worker(workshop.page, files)
        assert not [name for name, _ in server.responses if name in workshop_urls]
        workshop.click("Snake workshop")
        workshop.expect_state("ready")
        keys = f"(await (await caches.open('{cache}')).keys())"
        for _ in range(PYODIDE_TIMEOUT_MS // 100):
            if workshop.page.evaluate(
                f"async () => {keys}.filter(a => /workshop/.test(a.url)).length"
            ) == len(workshop_urls):
                break
            workshop.page.wait_for_timeout(100)
        original_read_source = bundler.read_source
        monkeypatch.setattr(
            bundler,
            "read_source",
            lambda path: original_read_source(path) + ("NEW = 1" if path.name == "document.py" else ""),
        )
        origin.publish("", updated_files := build_site())
        workshop.page.evaluate(CHECK_FOR_UPDATE)
        wait_for_service_worker(workshop.page, updated_files)
        go_offline(workshop.page, origin)
        workshop.reload("ready")
        workshop.page.click("#run")
        assert verify_replay(workshop.get_replay_code()).game.step_count == 5
