"""Monkeys that stay on one screen, whose deeper states random navigation would never reach."""

from game.workshop.course_catalog import COURSES
from tools import sample_bots
from tools.monkey import KEYS, Monkey
from tools.simulation import verify_replay

RESPONSE_TIMEOUT_S = 90  # for Pyodide or a peer, on a busy machine
LOCAL_CONTROL_SELECTOR = ":is(button, summary, input):not([data-do=back], [data-do=leave])"
LOCAL_KEYS = [key for key in KEYS if key != "Escape"]
EDITOR_KEYS = ["F9", "F10", "F10", "Control+Enter", "Control+Space", "Backspace", "Enter", "Tab", "Escape"]
EDITOR_KEYS += ["ArrowUp", "ArrowDown", "Control+z"]
EDITOR_TEXTS = ["board.", "board.he", "pri", "turn.placements[0].", "for x in ra", "“up”", "(", "\t"]
FAILING_BOTS = [sample_bots.RAISING_BOT, sample_bots.INVALID_SYNTAX_BOT]
WORKING_BOTS = {
    "snake": [sample_bots.SNAKE_BOT, sample_bots.STRAIGHT_SNAKE_BOT],
    "tetris": [sample_bots.TETRIS_BOT],
}


class ScreenMonkey(Monkey):
    """Rarely leaves the screen `screen_name`, and soon returns to it."""

    screen_name = ""
    reload_weight = 2
    failing_bots = tuple(FAILING_BOTS)
    busy_expression = ""  # is true while the screen waits for something that must finish

    def get_action_weights(self):
        if not self.view.startswith(self.screen_name):
            return {self.open_route: 2, self.go_back: 1, self.wait_briefly: 2}
        return {
            self.press_local_key: 100,
            self.press_key: 10,
            self.click_local_control: 200,
            self.click_control: 10,
            self.choose_option: 30,
            self.fill_field: 15,
            self.wait_briefly: 100,
            self.wait_until_idle: 30,
            self.tap_point: 10,
            self.blur_window: 10,
            self.resize_window: 10,
            self.open_route: 1,
            self.go_back: 1,
            self.reload_page: self.reload_weight,
        }

    def press_local_key(self):
        return self.press_key(LOCAL_KEYS)

    def click_local_control(self):
        return self.click_control(LOCAL_CONTROL_SELECTOR)

    def wait_briefly(self):
        self.page.wait_for_timeout(self.generator.choice((10, 50, 200)))

    def wait_until_idle(self):
        self.driver.wait_until(f"!({self.busy_expression})", RESPONSE_TIMEOUT_S)

    def pick_bot(self):
        """Return a program for the open game. One in seven fails."""
        game_name = "tetris" if "/tetris" in self.page.url.partition("?")[0] else "snake"
        return self.generator.choice(
            self.generator.choices([WORKING_BOTS[game_name], self.failing_bots], [6, 1])[0]
        )


class WorkshopMonkey(ScreenMonkey):
    """Edits and completes code, sets breakpoints, and steps through lines and moves."""

    screen_name = "workshop"
    # In a tournament, this bot's timeout in every game would take most of the monkey's time.
    failing_bots = (*FAILING_BOTS, sample_bots.NONTERMINATING_BOT)
    busy_expression = "document.getElementById('starting')?.checkVisibility()"

    def get_action_weights(self):
        weights = super().get_action_weights()
        if self.view == "workshop duel":
            weights |= {self.end_duel: 60}
        elif self.view.startswith(self.screen_name):
            weights |= {
                self.replace_code: 25,
                self.type_code: 20,
                self.press_editor_key: 60,
                self.toggle_breakpoint: 30,
                self.step_line: 150,
                self.click_debugger_control: 400 if self.view == "workshop debugger" else 0,
            }
        return weights

    def pick_route(self):
        course = self.generator.choice(COURSES)
        queries = ["", "?mode=duel", *["?lesson=" + self.generator.choice(course.lessons).id] * 4]
        return "workshop/" + course.name + self.generator.choice(queries)

    def end_duel(self):
        self.click_control("#bench [data-do=back]")

    def focus_editor(self):
        """Focus the editor, and return whether it is shown."""
        return self.evaluate_on_element(".cm-content", "editor => (editor.focus(), true)")

    def replace_code(self):
        if self.focus_editor():
            self.page.keyboard.press("Control+a")
            self.page.keyboard.insert_text(self.pick_bot())

    def type_code(self):
        """Type the start of a name on a new last line, and wait for its completions."""
        if self.focus_editor():
            self.driver.press("Control+End", "Enter")
            self.page.keyboard.type(self.generator.choice(EDITOR_TEXTS))
            self.page.wait_for_timeout(150)

    def press_editor_key(self):
        return self.focus_editor() and self.press_key(EDITOR_KEYS)

    def toggle_breakpoint(self):
        self.click_control(".cm-breakpoints .cm-gutterElement")

    def step_line(self):
        self.click_control("#step-line")
        self.wait_briefly()

    def click_debugger_control(self):
        return self.click_control("#debugger :is(button, input)")


class TournamentMonkey(ScreenMonkey):
    """Uploads entrants, starts and stops runs, and advances the knockout."""

    screen_name = "tournament"
    busy_expression = """/Reading…|Starting…|Starting Python|are thinking/.test(document.body.innerText)
      || document.querySelector('[aria-busy]')"""

    def get_action_weights(self):
        weights = super().get_action_weights()
        if self.view in ("tournament empty", "tournament entrants"):
            weights |= {self.upload_entrants: 60, self.start_run: 60}
        elif self.view == "tournament running":
            weights |= {self.wait_until_finished: 30}
        elif self.view in ("tournament bracket", "tournament projector"):
            weights |= {self.advance_knockout: 150}
        if self.view.startswith(self.screen_name):
            weights |= {self.press_escape: 15, self.drop_entrant: 3}
        return weights

    def pick_route(self):
        routes = ["snake?mode=duel&size=8x8&games=1", "snake?mode=walls&size=8x8&games=2"]
        return "tournament/" + self.generator.choice([*routes * 2, "tetris?mode=duel&games=1"])

    def upload_entrants(self):
        """Add two files, after removing the entrants of a roster that has grown to five."""
        if self.page.locator("#entrant-list li").count() >= 5:
            self.click_control("[data-do=clear_entrants]")
        filenames = self.generator.sample(
            ["ada.py", "Ada.py", "bo.py", "<b>.py", "notes.txt", "class.zip"], 2
        )
        uploads = [sample_bots.create_upload(filename, self.pick_bot()) for filename in filenames]
        if self.page.locator("#entrants").count():
            self.page.set_input_files("#entrants", uploads)

    def drop_entrant(self):
        sample_bots.drop_bots(self.page, {"dropped.py": self.pick_bot()})

    def start_run(self):
        self.click_control("#start-tournament")

    def wait_until_finished(self):
        self.driver.wait_until("!document.getElementById('stop-tournament')", RESPONSE_TIMEOUT_S)

    def advance_knockout(self):
        self.click_control("#next-game")
        self.wait_briefly()

    def press_escape(self):
        self.page.keyboard.press("Escape")


class OnlinePlayerMonkey(ScreenMonkey):
    """One of two players. It invites when it has no match, or else opens the invitation of `opponent`."""

    screen_name = "online"
    reload_weight = 10  # a match survives a reload, and no Pyodide has to restart
    busy_expression = "document.body.dataset.state === 'loading'"
    ACTIVE_VIEWS = tuple(
        "online " + name for name in ("lobby", "countdown", "playing", "paused", "over", "reconnecting")
    )

    def __init__(self, driver, seed):
        super().__init__(driver, seed)
        self.opponent = None

    def get_action_weights(self):
        weights = super().get_action_weights()
        if self.view == "online playing":
            weights |= {self.press_game_key: 8000, self.hold_key: 200, self.release_key: 300}
        elif self.view in ("online countdown", "online reconnecting", "online connecting"):
            weights |= {self.wait_for_peer: 3000}
        elif self.view in self.ACTIVE_VIEWS:
            weights |= {self.click_primary_button: 150}
        else:
            weights |= {self.connect_to_opponent: sum(weights.values())}
        return weights

    def pick_route(self):
        game = self.generator.choice(("tetris?", "tetris?", "snake?speed=slow&", "snake?size=10x10&"))
        return f"online/{game}first_to={self.generator.randint(1, 3)}"

    def press_game_key(self):
        return self.press_key([*KEYS[:4], "z", "x", "c", *["Space"] * 4])

    def click_primary_button(self):
        return self.click_control("#ready, #dialog [data-do=pause]")

    def wait_for_peer(self):
        self.page.wait_for_timeout(300)

    def connect_to_opponent(self):
        """Start a new match. It must reach the lobby on both pages, whatever they did before."""
        for monkey in (self, self.opponent):
            monkey.driver.open("", "menu")
        self.open_route()
        self.page.click("#invite")
        link = self.page.get_attribute("a#invite-link", "href", timeout=RESPONSE_TIMEOUT_S * 1000)
        self.opponent.driver.open(link.partition("#")[2]).page.click("#join")
        for monkey in (self.opponent, self):
            monkey.page.locator(".lobby-players").wait_for(timeout=RESPONSE_TIMEOUT_S * 1000)
        self.opponent.check_invariants()

    def get_result(self):
        """Return the verdict and the replay link of the result dialog, or None."""
        return self.page.evaluate(
            "window.verdict && [verdict.dataset.verdict, document.getElementById('replay-link').hash]"
        )


def run_online_monkeys(drivers, seed, action_count):
    """Let two monkeys play each other. Return the count of actions by view, and of verified results."""
    first, second = monkeys = [
        OnlinePlayerMonkey(driver, seed + index) for index, driver in enumerate(drivers)
    ]
    first.opponent = second
    second.opponent = first
    for monkey in monkeys:
        monkey.open_route()
    verified_links = set()
    for _ in range(action_count):
        first.generator.choice(monkeys).perform_random_action()
        results = [monkey.get_result() for monkey in monkeys if monkey.view == "online over"]
        if len(results) == len(monkeys) and all(results):
            verdicts, links = zip(*results)
            new_links = set(links) - verified_links  # a page may still show the previous round
            if len(new_links) == len(set(links)):
                assert len(new_links) == 1, f"The players have different replays: {links}"
                assert sorted(verdicts) in (["lost", "won"], ["draw", "draw"]), verdicts
                verify_replay(links[0])
                verified_links |= new_links
    return first.view_counts + second.view_counts, len(verified_links)
