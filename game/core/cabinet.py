"""The declarative description of a game: its modes, controls, view and bots."""

from __future__ import annotations

from game.core.board_sizing import BoardSizing
from game.core.metrics import SCORE, TIME, WINS
from game.core.options import BOT_OPTIONS_BY_SEAT_COUNT, FIRST_TO, SEED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from game.core.appearance import AppearanceOption
    from game.core.metrics import Metric
    from game.core.options import Option, OptionValue

    CellClassGrid = Sequence[Sequence[str]]  # rows of CSS classes

COUNTDOWN_MS = 1500
MAX_ACTION_COUNT = 63  # the header of an input log is one base64 digit


def capitalize(name: str) -> str:
    """Return `name` with an uppercase first letter. MicroPython has no `str.capitalize`."""
    return name[0].upper() + name[1:]


class Later:
    """A lazy import: calling it imports `module` and calls that module's function or class `name`.

    The built site puts `module` in a separate bundle, which is fetched when it is first needed.
    """

    def __init__(self, module: str, name: str) -> None:
        self.module = module
        self.name = name

    def import_target(self) -> Any:
        return getattr(__import__(self.module, None, None, [self.name]), self.name)

    def __call__(self, *arguments: Any) -> Any:
        return self.import_target()(*arguments)


class Control:
    """A rebindable input for `action`.

    - `label` is its caption in the settings.
    - `keys` are its default bindings, separated by spaces: `KeyboardEvent.code` values, or Pad0, Pad1, ...
    - `icon` names the icon of its touch button. Without one, it has no button.
    - `seat` is the seat that it controls when two people play. A single player gets every control.
    - `name` identifies it in the stored settings; by default, `action`.
    """

    def __init__(
        self, action: str, label: str, keys: str, icon: str = "", seat: int = 0, name: str = ""
    ) -> None:
        self.action = action
        self.label = label
        self.keys = keys.split()
        self.icon = icon
        self.seat = seat
        self.name = name or action


class Mode:
    """One variant of a game.

    - `name` is its path segment in links, and `about` its description in the menu.
    - `start(setup)` returns a new `Game`, which may read any data from `rules`.
    - `options` are its options, to which `bot` and `seed` are appended. `bots` replaces that `bot` option.
      A match also gets `first_to`.
    - `figures` names the displayed figures: three for everyone, then up to four for experts.
    - `rank` orders records by highest "score" or shortest "time". With "", the mode has no records.
    - `timed` adds a countdown, and flags a record whose game was paused.
    - `seats` is the number of players, 1 or 2.
    - `medals` are the bronze, silver and gold thresholds: scores, times in ms, or bot levels in a match.
    - `controls` replace those of the cabinet.
    - `metric` compares bots; by default wins in a match, time in a race, and else score.

    The remaining arguments are for the front end, and `game.core` does not interpret them: `screen` selects
    the user interface, `listed` shows the mode in menus, and `lacks` names actions that get no touch button.
    """

    def __init__(
        self,
        name: str,
        about: str,
        start: Callable[[Any], Any],
        rules: Any = None,
        options: Sequence[Option] = (),
        figures: str = "score best",
        rank: str = "score",
        timed: bool = False,
        seats: int = 1,
        screen: str = "play",
        listed: bool = True,
        lacks: Sequence[str] = (),
        medals: tuple[int, ...] = (),
        controls: Sequence[Control] = (),
        bots: Option | None = None,
        metric: Metric | None = None,
    ) -> None:
        self.name = name
        self.title = capitalize(name)
        self.about = about
        self.start = start
        self.rules = rules
        self.options = list(options) + [bots or BOT_OPTIONS_BY_SEAT_COUNT[seats], SEED]
        if seats > 1:
            self.options.append(FIRST_TO)
        self.figures = figures.split()
        self.rank = rank
        self.is_ranked_by_time = rank == "time"
        self.is_race = self.is_ranked_by_time and seats == 1  # a single-player race to a goal
        self.timed = timed
        self.seats = seats
        self.start_time = -COUNTDOWN_MS if timed or seats > 1 else 0
        self.screen = screen
        self.listed = listed
        self.lacks = lacks
        self.medals = medals
        self.controls = controls
        self.metric = metric or self.get_default_metric()

    def get_default_metric(self) -> Metric:
        if self.seats > 1:
            return WINS
        return TIME if self.is_race else SCORE

    @property
    def bot_level_option(self) -> Option | None:
        """The option that sets the strength of the bot opponent, or None."""
        for option in self.options:
            if option.is_bot_level:
                return option
        return None


class Cabinet:
    """The description of one game, and the only interface through which the application knows it.

    - `name` is its path segment in links, and `about` its description in the menu.
    - `modes` are its modes. The first is the default.
    - `actions` are all its inputs; "-x" releases "x". Replays store the index, so only append to them.
    - `controls` are the default key bindings.
    - `daily` holds the `MODE?OPTIONS` of each daily game from Monday, repeated if there are under seven.
    - `view(game)` returns a `View`, and `effects(view)` an `Effects`.
    - `pilot(recorder, seat, remote_call)` returns the controller of the built-in bot.
    - `resume_count_in` adds a countdown when a paused game resumes.
    - `version_1_codes` are the (seat, action) pairs of version 1 logs; by default, the first twelve actions.

    The remaining arguments are for the front end, and `game.core` does not interpret them:

    - `gesture` selects the touch input, "swipe" or "drag".
    - `poster` is the menu thumbnail, and `posters(mode_name)` returns that of a mode, or None.
    - `for_phones(width, height)` returns the menus' default option values on an upright phone of that size.
    - `board_sizing` fits the board to the viewport, if its size is an option.
    - `stylesheet` is the path under static/ of the game's art, and `appearance_options` are its choices.
    - `reviews` and `workshop` say whether the game supports replay reviews and has a workshop course.
    - `worker_function` is the function that `pilot` calls in the worker, which is preloaded before a match.
    """

    def __init__(
        self,
        name: str,
        about: str,
        modes: Sequence[Mode],
        actions: Sequence[str],
        controls: Sequence[Control],
        gesture: str,
        daily: Sequence[str],
        poster: CellClassGrid,
        view: Callable[[Any], Any],
        pilot: Callable[..., Any] | None = None,
        effects: Callable[[Any], Any] | None = None,
        posters: Callable[[str], CellClassGrid | None] | None = None,
        for_phones: Callable[[int, int], dict[str, OptionValue]] | None = None,
        reviews: bool = False,
        workshop: bool = False,
        resume_count_in: bool = False,
        version_1_codes: Sequence[tuple[int, str]] = (),
        worker_function: Later | None = None,
        board_sizing: BoardSizing | None = None,
        stylesheet: str = "",
        appearance_options: Sequence[AppearanceOption] = (),
    ) -> None:
        if len(actions) > MAX_ACTION_COUNT:
            raise ValueError(f"`actions` can have at most {MAX_ACTION_COUNT} items, got {len(actions)}.")
        self.name = name
        self.title = capitalize(name)
        self.about = about
        self.actions = actions
        self.controls = controls
        self.gesture = gesture
        self.daily = daily
        self.poster = poster
        self.view = view
        self.pilot = pilot
        self.effects = effects
        self.posters = posters
        self.for_phones = for_phones
        self.board_sizing = board_sizing or BoardSizing()
        self.stylesheet = stylesheet
        self.appearance_options = appearance_options
        self.reviews = reviews
        self.workshop = workshop
        self.resume_count_in = resume_count_in
        self.version_1_codes = version_1_codes
        self.worker_function = worker_function
        self.modes: list[Mode] = []
        self.options: dict[str, Option] = {}  # of all modes, by name
        for mode in modes:
            self.add(mode)

    def find_two_player_mode(self) -> Mode | None:
        """Return the first mode that two people play by default, which is the one played online."""
        for mode in self.modes:
            bot_defaults = [option.default for option in mode.options if option.name == "bot"]
            if mode.seats == 2 and mode.listed and not any(bot_defaults):
                return mode
        return None

    def add(self, mode: Mode) -> None:
        """Append `mode` to the modes, and register its options."""
        self.modes.append(mode)
        self.options.update({option.name: option for option in mode.options})
