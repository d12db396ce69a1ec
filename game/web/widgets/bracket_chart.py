"""The markup of a knockout's bracket and podium."""

from __future__ import annotations

from game.web.widgets.markup import create_element

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.tournament.bracket import Match
    from game.tournament.knockout import Knockout
    from game.web.widgets.markup import Content, Html

# By bracket seed. All are light enough for dark text, and none is the green of Snake's board.
SEED_COLORS = (
    "#b28cff", "#ff9f38", "#52b4ff", "#f7dc3a", "#ff74b8", "#ff6b61", "#e3e6ee", "#2fdcd0",
    "#c4e83a", "#d9a577", "#93a3ff", "#f0a3ff", "#a9f0d1", "#a0a6b8", "#b5e3ff", "#ffc4b8",
)  # fmt: skip
PODIUM_LABELS = ("1st", "2nd", "3rd")


def render_plate(knockout: Knockout, seed: int, score: str = "", classes: str = "plate") -> Html:
    name = create_element("b", knockout.get_name(seed))
    return create_element(
        "div." + classes, name, create_element("span", score), style="--color:" + SEED_COLORS[seed]
    )


def render_match(knockout: Knockout, match: Match) -> Html:
    plates = []
    for seed, win_count in zip(match.seeds, match.win_counts):
        if seed is None:
            plates.append(
                create_element("div.plate.vacant", create_element("b", "Bye" if match.is_bye else "?"))
            )
        else:
            score = str(win_count) if match.game_count else ""
            plates.append(
                render_plate(knockout, seed, score, "plate.eliminated" if seed == match.loser else "plate")
            )
    is_current = match is knockout.bracket.find_current_match()
    return create_element(
        "li", create_element("div.match", plates, aria_current="true" if is_current else False)
    )


def render_bracket(knockout: Knockout) -> Html:
    bracket = knockout.bracket
    columns = []
    for matches in bracket.rounds:
        third_place: Content = ()
        if bracket.third_place_match and matches is bracket.rounds[-1]:
            match = bracket.third_place_match
            third_place = create_element(
                "div.third-place",
                create_element("h2", match.title),
                create_element("ol", render_match(knockout, match)),
            )
        match_list = create_element("ol", [render_match(knockout, match) for match in matches])
        columns.append(
            create_element("section", create_element("h2", matches[0].title), match_list, third_place)
        )
    style = f"--rounds:{len(bracket.rounds)};--slots:{2 * len(bracket.rounds[0])}"
    return create_element("div", columns, id="bracket", style=style)


def render_podium(knockout: Knockout) -> Html:
    steps = [
        create_element("li", render_plate(knockout, seed), create_element("div.step", label))
        for seed, label in zip(knockout.bracket.list_podium_seeds(), PODIUM_LABELS)
    ]
    return create_element("ol", steps, id="podium")
