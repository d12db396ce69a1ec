"""A seeded monkey test: random keys, taps, links, Back, blur, resizing and reloads."""

import random
from collections import Counter, deque
from pathlib import Path

from tools.fuzzing import CORPUS, generate_mutations
from tools.simulation import MODE_LINKS, create_random_setup

KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", *"zxacwsdhprmf]", *["Space", "Enter"] * 3]
KEYS += ["Escape", "Tab", "Shift", "Control+z", "Control+y"]
FIELD_TEXTS = ["", " ", "0", "1", "2", "-1", "1.5", "9" * 30, "ada", "ADA ", "<b>ä😀", "x" * 300]
VIEWPORT_SIZES = [(320, 568), (568, 320), (1280, 720), (768, 1024)]
REPORTED_ACTION_COUNT = 12  # the latest, in a failure's message
CHECK_INVARIANTS_SCRIPT = Path(__file__).with_name("monkey_invariants.js").read_text("utf-8")
# Scrolls to the visible element at `fraction` of those that match `selector`, and returns it.
PICK_ELEMENT_SCRIPT = """([selector, fraction]) => {
  const elements = [document, document.getElementById("editor")?.shadowRoot]
    .flatMap(root => [...root?.querySelectorAll(selector) ?? []])
    .filter(element => element.checkVisibility());
  const element = elements[Math.floor(fraction * elements.length)];
  element?.scrollIntoView({ block: "nearest", behavior: "instant" });
  return element;
}"""
GET_POINT_SCRIPT = """element => {
  const box = element.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + Math.min(8, box.height / 2), element.id || element.textContent];
}"""
CHOOSE_OPTION_SCRIPT = """(select, fraction) => {
  select.selectedIndex = Math.floor(fraction * select.length);
  for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, { bubbles: true }));
  return `${select.id || select.name}=${select.value}`;
}"""


def pick_random_route(generator):
    setup = create_random_setup(generator.choice(MODE_LINKS), generator.randrange(50))
    replay = generator.choice(CORPUS["replay"]).strip()
    game_routes = [
        setup.format_link(),
        setup.replace_values(bot=1).format_link(),
        generator.choice(MODE_LINKS),
        "tetris/practice",
    ] * 2
    other_routes = [
        "",
        "snake",
        "tetris",
        "records",
        "settings",
        "daily/snake",
        "calendar/tetris",
        "replay/" + replay,
        "challenge/" + replay,
        "review/" + replay,
        "puzzles",
        generator.choice(("online/tetris", "online/snake?room=" + "0" * 32)),
        f"tetris/puzzle?number={generator.randint(1, 40)}",
        f"tetris/practice?fumen=v115@vhFRQJUGJKJJvMJTNJGBJ&follow={generator.randrange(3)}",
        f"tetris/versus?skill={generator.randint(1, 10)}&first_to={generator.randrange(3)}",
    ]
    return generator.choice(
        [
            *game_routes,
            *other_routes,
            *list(generate_mutations(CORPUS["link"], generator.randint(1, 50)))[-1:],
        ]
    )


class Monkey:
    """Performs random actions on the page of `driver`, and checks the invariants after each.

    This class visits every screen but those that start Pyodide. `view_counts` counts actions by view.
    An action may return a description of its target, for a failure's message.
    """

    def __init__(self, driver, seed):
        self.driver = driver
        self.page = driver.page
        self.seed = seed
        self.generator = random.Random(seed)
        self.view = ""
        self.view_counts = Counter()
        self.recent_actions = deque(maxlen=REPORTED_ACTION_COUNT)
        self.page.on(
            "dialog", lambda dialog: dialog.accept() if self.view_counts.total() % 2 else dialog.dismiss()
        )
        self.page.on("filechooser", lambda chooser: None)
        self.page.on("popup", lambda popup: popup.close())

    def get_action_weights(self):
        return {
            self.press_key: 440,
            self.hold_key: 50,
            self.release_key: 50,
            self.advance_time: 200,
            self.click_control: 90,
            self.choose_option: 15,
            self.fill_field: 5,
            self.tap_point: 40,
            self.drag_finger: 30,
            self.open_route: 40,
            self.go_back: 15,
            self.blur_window: 15,
            self.resize_window: 10,
            self.reload_page: 3,
        }

    def run(self, action_count):
        """Perform `action_count` actions, and return `view_counts`."""
        self.open_route()
        for _ in range(action_count):
            self.perform_random_action()
        return self.view_counts

    def perform_random_action(self):
        weights = self.get_action_weights()
        (action,) = self.generator.choices(list(weights), list(weights.values()))
        try:
            self.recent_actions.append((self.view, action.__name__, action()))
            self.check_invariants()
        except Exception as error:
            error.add_note(f"Seed {self.seed}, {action.__name__} after {self.view_counts.total()} actions")
            error.add_note("\n".join([self.page.url[:200], *map(str, self.recent_actions)]))
            raise
        self.view_counts[self.view] += 1

    def check_invariants(self):
        report = self.page.evaluate(CHECK_INVARIANTS_SCRIPT)
        self.view = report["view"]
        assert not report["violations"] and not self.driver.errors, (report, self.driver.errors)

    def pick_point(self):
        size = self.page.viewport_size
        return self.generator.randrange(size["width"]), self.generator.randrange(size["height"])

    def pick_route(self):
        return pick_random_route(self.generator)

    def evaluate_on_element(self, selector, script, argument=None):
        """Return the result of `script(element, argument)` for a random visible match, or None."""
        return self.page.evaluate(
            f"""([query, argument]) => {{
              const element = ({PICK_ELEMENT_SCRIPT})(query);
              return element && ({script})(element, argument);
            }}""",
            [[selector, self.generator.random()], argument],
        )

    # Actions

    def press_key(self, keys=KEYS):
        key = self.generator.choice(keys)
        self.page.keyboard.press(key)
        return key

    def hold_key(self):
        self.page.keyboard.down(self.generator.choice(KEYS[:4]))

    def release_key(self):
        self.page.keyboard.up(self.generator.choice(KEYS[:4]))

    def advance_time(self):
        self.driver.advance_time(self.generator.choice((1, 30, 200, 900, 2500)))

    def click_control(self, selector="a, button, summary, input, #board"):
        x, y, label = self.evaluate_on_element(selector, GET_POINT_SCRIPT) or (None, None, "")
        if x is not None:
            self.page.mouse.click(x, y)
        return label[:40]

    def choose_option(self):
        return self.evaluate_on_element("select:enabled", CHOOSE_OPTION_SCRIPT, self.generator.random())

    def fill_field(self):
        text = self.generator.choice(FIELD_TEXTS)
        script = "field => (field.focus(), field.select(), true)"
        if self.evaluate_on_element("textarea, input:not([type=range], [type=checkbox])", script):
            self.page.keyboard.press("Delete")
            self.page.keyboard.insert_text(text)
            self.press_key(("Tab", "Enter"))
        return text[:40]

    def tap_point(self):
        self.page.touchscreen.tap(*self.pick_point())

    def drag_finger(self):
        self.driver.drag_finger(self.pick_point(), self.pick_point(), interval_ms=30)

    def open_route(self):
        route = self.pick_route()
        self.driver.open(route)
        return route[:80]

    def go_back(self):
        if self.page.evaluate("navigation.currentEntry.index") > 0:
            self.page.go_back()

    def blur_window(self):
        self.page.evaluate("dispatchEvent(new Event('blur'))")

    def resize_window(self):
        width, height = self.generator.choice(VIEWPORT_SIZES)
        self.page.set_viewport_size({"width": width, "height": height})

    def reload_page(self):
        self.page.reload()
        self.page.locator("#loading").wait_for(state="detached")


def format_view_counts(view_counts):
    views = ", ".join(f"{view} {count:,}" for view, count in view_counts.most_common())
    return f"{view_counts.total():,} actions, no failure: {views}"
