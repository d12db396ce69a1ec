"""Drives a real page with real key and touch events and, optionally, a fake clock."""

from playwright.sync_api import expect

from game.core.held_inputs import RELEASE_PREFIX
from game.core.input_log import HEADER_LENGTH, decode_entries

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
KEYS_BY_ACTION = {"left": "ArrowLeft", "right": "ArrowRight", "soft": "ArrowDown", "drop": "Space", "cw": "x"}
KEYS_BY_ACTION |= {"ccw": "z", "half": "a", "hold": "c", "up": "ArrowUp", "down": "ArrowDown"}
IS_OVER_EXPRESSION = "document.body.dataset.state === 'over'"

# Tracks the active intervals. If `isFrozen`, time advances only in `advanceClock`, which fires them
# in order, and in `suspendClock`, which fires none.
FAKE_CLOCK_SCRIPT = """isFrozen => {
  const nativeSetInterval = setInterval;
  const nativeClearInterval = clearInterval;
  const timers = window.timers = new Map();
  let timeMs = 1000;
  let lastFakeId = 1e6;
  window.setInterval = (callback, periodMs) => {
    const isFake = isFrozen && periodMs;
    const id = isFake ? ++lastFakeId : nativeSetInterval(callback, periodMs);
    timers.set(id, { callback, periodMs, dueMs: isFake ? timeMs + periodMs : Infinity });
    return id;
  };
  window.clearInterval = id => { timers.delete(id); nativeClearInterval(id); };
  if (!isFrozen) return;
  performance.now = () => timeMs;
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => timeMs });
  window.suspendClock = durationMs => { timeMs += durationMs; };
  window.advanceClock = durationMs => {
    const endMs = timeMs + durationMs;
    for (;;) {
      for (const timer of [...timers.values()]) if (!timer.periodMs) timer.callback();
      const [nextTimer] = [...timers.values()].sort((first, second) => first.dueMs - second.dueMs);
      if (!nextTimer || nextTimer.dueMs > endMs) break;
      timeMs = Math.max(timeMs, nextTimer.dueMs);
      nextTimer.dueMs = timeMs + nextTimer.periodMs;
      nextTimer.callback();
    }
    timeMs = endMs;
  };
}"""

# Reads without the page's own store. localStorage is read first, since values only move out of it.
READ_STORAGE_SCRIPT = """async () => {
  const local = Object.entries(localStorage), items = {};
  for (const { name } of await indexedDB.databases()) {
    const database = await idb.openDB(name), { store } = database.transaction("values");
    const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()]);
    keys.forEach((key, index) => { items[`${name} ${key}`] = values[index]; });
    database.close();
  }
  for (const [key] of local) if (key.startsWith("arcade-deleted ")) delete items[key.replace("-deleted", "")];
  return { ...items, ...Object.fromEntries(local.filter(([key]) => !key.startsWith("arcade-"))) };
}"""


class PageDriver:
    def __init__(self, page, url):
        self.page = page
        self.url = url
        self.errors = []
        self.touch_points = {}
        self.devtools = None
        page.set_default_timeout(10_000)
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def open(self, route="", state=None):
        if self.page.url == "about:blank":
            self.page.goto(f"{self.url}#{route}")
        else:
            self.page.evaluate(
                """route => new Promise(resolve => {
                  const previousHash = location.hash;
                  addEventListener("hashchange", () => resolve(), { once: true });
                  location.hash = route;
                  if (location.hash === previousHash) dispatchEvent(new Event("hashchange"));
                })""",
                route,
            )
        self.page.locator("body:not([data-state=loading])").wait_for(state="attached")
        if state:
            self.expect_state(state)
        return self

    def start_game(self, route):
        self.open(route, "ready").press("Enter")
        return self

    def reload(self, state):
        self.page.reload()
        self.expect_state(state)

    def expect_state(self, state):
        expect(self.page.locator("body")).to_have_attribute("data-state", state, timeout=10_000)

    def expect_text(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text, timeout=10_000)

    @property
    def state(self):
        return self.page.get_attribute("body", "data-state")

    def get_text(self, selector):
        return self.page.text_content(selector)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, name):
        page = self.page
        page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).last.click()

    def advance_time(self, duration_ms):
        self.page.evaluate("durationMs => advanceClock(durationMs)", duration_ms)

    def advance_time_in_steps(self, duration_ms):
        """Advance by `duration_ms` in 100 ms steps, between which garbage collection and downloads run."""
        for _ in range(duration_ms // 100):
            self.advance_time(100)

    def run_until_game_over(self):
        """Advance the fake clock asynchronously until the game ends, because bots run in a worker."""
        self.page.evaluate(
            f"(function run() {{ if (!({IS_OVER_EXPRESSION})) advanceClock(20), setTimeout(run) }})()"
        )
        self.wait_until(IS_OVER_EXPRESSION, 60)

    def collect_garbage(self):
        """Run both garbage collectors, and end on the menu. Only allocation starts MicroPython's."""
        devtools = self.page.context.new_cdp_session(self.page)
        for _ in range(3):  # a chain of references across the two heaps loses one link at each collection
            for _ in range(4):
                self.open("settings").open("")
            for _ in range(2):
                devtools.send("HeapProfiler.collectGarbage")
        devtools.detach()

    def wait_until(self, condition, timeout_s=10):
        """Poll until the JavaScript expression `condition` is true. `wait_for_function` needs `eval`."""
        for _ in range(50 * timeout_s):
            if self.page.evaluate(f"Boolean(({condition}))"):
                return self
            self.page.wait_for_timeout(20)
        raise AssertionError(f"Condition still false after {timeout_s} s: {condition}")

    def wait_for_effects(self):
        return self.wait_until("document.querySelector('.frame').classList.length > 2")

    def count_timers(self):
        return self.page.evaluate("timers.size")

    def get_board(self):
        return self.page.evaluate("[...board.rows].map(row => [...row.cells].map(cell => cell.className))")

    def find_cells(self, name):
        """Return the sorted (x, y) of each cell that has the CSS class `name`."""
        rows = enumerate(self.get_board())
        return sorted((x, y) for y, row in rows for x, classes in enumerate(row) if name in classes.split())

    def get_bottom_rows(self, row_count):
        """Return the lowest `row_count` rows of the playfield as text, without the ghost piece."""
        symbols = {"": ".", "ghost": ".", "hint": "?", "garbage": "#"}
        return ["".join(symbols.get(cell, cell) for cell in row) for row in self.get_board()[-row_count:]]

    def top_out(self):
        for _ in range(200):
            if self.state == "over":
                return
            self.press("Space")
            self.page.evaluate("window.advanceClock?.(1)")
        raise AssertionError(f"The game is still {self.state}.")

    def read_storage(self):
        """Return what is persisted in localStorage and IndexedDB, by its full localStorage key."""
        return self.page.evaluate(READ_STORAGE_SCRIPT)

    def replay_inputs(self, recorder):
        """Press the keys for each input in `recorder`, at its recorded time."""
        actions = recorder.setup.cabinet.actions
        keyboard = self.page.keyboard
        previous_time = recorder.setup.mode.start_time
        entries = decode_entries(
            bytes(recorder.log.encoded), recorder.log.codes, HEADER_LENGTH, previous_time
        )
        for time, _, action, _ in entries:
            if not action:
                continue
            self.advance_time(time - previous_time)
            previous_time = time
            key = KEYS_BY_ACTION[action.removeprefix(RELEASE_PREFIX)]
            if action.startswith(RELEASE_PREFIX):
                keyboard.up(key)
            elif RELEASE_PREFIX + action in actions:
                keyboard.down(key)
            else:
                keyboard.press(key)
        self.advance_time(recorder.game.time - previous_time + 1)

    def dispatch_touch(self, phase, touch_id=0, point=None):
        """Send a touch event through DevTools. `phase` is "Start", "Move" or "End"."""
        self.devtools = self.devtools or self.page.context.new_cdp_session(self.page)
        if point:
            self.touch_points[touch_id] = {"x": point[0], "y": point[1], "id": touch_id}
        points = [self.touch_points.pop(touch_id)] if phase == "End" else list(self.touch_points.values())
        self.devtools.send("Input.dispatchTouchEvent", {"type": "touch" + phase, "touchPoints": points})
        self.page.evaluate("new Promise(requestAnimationFrame)")  # moves are delivered with the next frame

    def drag_finger(self, *points, interval_ms=0):
        """Drag one touch through `points`, advancing the clock by `interval_ms` between them."""
        self.dispatch_touch("Start", point=points[0])
        for point in points[1:]:
            self.advance_time(interval_ms)
            self.dispatch_touch("Move", point=point)
        self.dispatch_touch("End")

    def get_center(self, selector):
        box = self.page.locator(selector).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
