"""The mode, options and seeds of a tournament, and the route that follows `#tournament/`."""

from __future__ import annotations

from game.catalogue import CABINETS
from game.core.cabinet import Mode
from game.core.encoding import percent_encode
from game.core.errors import BadInput
from game.core.options import EXTRA, SEED_COUNT, Option, create_range_parser, format_value
from game.core.query import QueryParameter, format_route, index_parameters, parse_route
from game.core.setup import Setup, find_by_name
from game.tetris import published_size
from game.tournament.limits import MAX_GAME_COUNT
from game.workshop.course_catalog import find_course
from game.workshop.setups import change_mode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.cabinet import Cabinet

ROUTE_PREFIX = "tournament/"
SEED_COUNT_OPTION = Option("games", "Seeds", 10, parse=create_range_parser(1, MAX_GAME_COUNT), kind=EXTRA)
FIRST_SEED_OPTION = Option("seed", "First seed", 0, parse=create_range_parser(0, SEED_COUNT - 1), kind=EXTRA)
# Tetris's mode `published` exists only in its bot API, which the page can't import.
TETRIS_PUBLISHED_MODE = Mode("published", "", lambda setup: None, options=[published_size.SIZE_OPTION])


def list_modes(cabinet: Cabinet) -> list[Mode]:
    """Return the modes that `match` takes."""
    return cabinet.modes + ([TETRIS_PUBLISHED_MODE] if cabinet.name == "tetris" else [])


class TournamentSettings:
    """Games of `setup` on `seed_count` consecutive seeds from `first_seed`. Raises BadInput if invalid."""

    def __init__(self, setup: Setup, first_seed: int, seed_count: int) -> None:
        if first_seed + seed_count > SEED_COUNT:
            raise BadInput(
                f"Seeds end at {SEED_COUNT - 1}, so there aren’t {seed_count} from {first_seed} on."
            )
        self.setup = setup
        self.first_seed = first_seed
        self.seed_count = seed_count

    @property
    def has_replays(self) -> bool:
        return self.setup.mode is not TETRIS_PUBLISHED_MODE

    def get_options(self, includes_defaults: bool = False) -> dict[str, str]:
        """Return the text of the mode's options by name, as `match --option` takes them."""
        setup = self.setup
        options = setup.mode.options if includes_defaults else setup.list_non_default_options()
        texts = {option.name: format_value(setup[option.name]) for option in options}
        return {name: text for name, text in texts.items() if text and name not in ("bot", "seed")}

    def with_value(self, name: str, text: str, is_typed: bool = False) -> TournamentSettings:
        """Return a copy in which the route's parameter `name` is `text`, or raise BadInput."""
        setup = self.setup
        first_seed = self.first_seed
        seed_count = self.seed_count
        if name == "mode":
            setup = change_mode(
                setup, find_by_name(setup.cabinet.title + " mode", text, list_modes(setup.cabinet))
            )
        elif name == SEED_COUNT_OPTION.name:
            seed_count = SEED_COUNT_OPTION.parse_input(text, is_typed)
        elif name == FIRST_SEED_OPTION.name:
            first_seed = FIRST_SEED_OPTION.parse_input(text, is_typed)
        else:
            options = [option for option in setup.mode.options if option.name != "bot"]
            option = find_by_name(setup.mode.title + " option", name, options)
            setup = setup.replace_values(**{option.name: option.parse_input(text, is_typed)})
        return TournamentSettings(setup, first_seed, seed_count)

    def count_games(self, entrant_count: int) -> int:
        opponent_count = entrant_count - 1 if self.setup.mode.seats > 1 else 1
        return self.seed_count * entrant_count * opponent_count

    def format_route(self, includes_defaults: bool = False) -> str:
        """Return the route without ROUTE_PREFIX. A stored one `includes_defaults`, which may change."""
        options = self.get_options(includes_defaults)
        values = [("mode", self.setup.mode.name)] + [(name, options[name]) for name in sorted(options)]
        values += [("games", str(self.seed_count)), ("seed", str(self.first_seed))]
        parameters = [QueryParameter(name, percent_encode(text)) for name, text in values]
        return format_route(self.setup.cabinet.name, parameters)

    def format_title(self) -> str:
        """Return a title such as "Snake Duel · Size 9×9 · seeds 0 to 9"."""
        last_seed = self.first_seed + self.seed_count - 1
        seeds = f"seeds {self.first_seed} to {last_seed}" if self.seed_count > 1 else f"seed {last_seed}"
        return self.setup.replace_values(bot=0).format_title() + " · " + seeds


class TournamentRoute:
    """A parsed route. `run_id` names a stored run, or is "". Raises BadInput if `route` is invalid."""

    def __init__(self, route: str) -> None:
        game_name, parameters = parse_route(route)
        values = {name: parameter.value for name, parameter in index_parameters(parameters).items()}
        self.run_id = values.pop("run", "")
        setup = find_course(find_by_name("game", game_name, CABINETS).name).create_default_setup()
        settings = TournamentSettings(setup, 0, 1).with_value("mode", values.pop("mode", setup.mode.name))
        settings = settings.with_value("seed", values.pop("seed", "0"))
        default_seed_count = min(SEED_COUNT_OPTION.default, SEED_COUNT - settings.first_seed)
        settings = settings.with_value("games", values.pop("games", str(default_seed_count)))
        for name in sorted(values):
            settings = settings.with_value(name, values[name])
        self.settings = settings
