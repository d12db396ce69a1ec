"""The attacking bot's evaluator and beam search, and their agreement with the rules engine."""

import json

import pytest

from game.core.chance import Chance
from game.tetris.bots.attack_evaluator import find_t_slot
from game.tetris.bots.bcts_evaluator import TOP_OUT_SCORE
from game.tetris.bots.bitboard import CELL_MASK, find_holes, get_piece_mask
from game.tetris.bots.board import board_of
from game.tetris.bots.position import Position, deserialize_placement, serialize_placement
from game.tetris.bots.reach import FALL_20G, FALL_GRADUAL, FALL_INSTANT, Reach, is_same_placement, spawn
from game.tetris.bots.search import decide, think
from game.tetris.playfield import GARBAGE
from game.tetris.rotation import FULL_SPIN, MINI_SPIN
from game.tetris.rulesets import MODERN
from game.tetris.scoring import ClearResult, compute_attack, compute_modern_points
from tests.test_interpreters import run_on_both_interpreters
from tests.tetris.boards import parse_bitboard, parse_playfield
from tests.tetris.bots.helpers import drop_piece, follow_route

T_SLOT_BOARD = parse_bitboard("##........ #...###### ##.####### #########.")
QUEUE_LENGTH = 1 + MODERN.preview_count
CROSS_INTERPRETER_PRELUDE = """
import json
from game.tetris.bots.position import Position, deserialize_placement
from game.tetris.bots.search import decide

def print_result_and_route(arguments_json):
    position, options = json.loads(arguments_json)
    result = decide(position, **options)
    move_generators = Position.deserialize(position).create_move_generators(True, options["fall"])
    placement = deserialize_placement(result["placement"])
    route = move_generators[1 if result["hold"] else 0].route(placement)
    steps = tuple([(step.key, step.x, step.y) for step in route])
    assert route == steps == tuple([(key, x, y) for key, x, y in route]) and repr(route) == repr(steps)
    assert placement == (placement.shape, placement.x, placement.y, placement.spin)
    print(json.dumps([sorted(result.items()), steps]))
"""


def play_pieces(piece_count, diagram="", **options):
    """Play the bot's routes on a playfield, checking its Position after each; return (clears, playfield)."""
    playfield = parse_playfield(diagram)
    position = Position(board_of(playfield), "")
    fall_mode = options.get("fall", FALL_GRADUAL)
    random_source = Chance(1)
    upcoming_pieces = "".join(MODERN.randomizer(random_source) for _ in range(piece_count // 7 + 2))
    clears = []
    for _ in range(piece_count):
        missing_count = QUEUE_LENGTH - len(position.queue)
        position.queue += upcoming_pieces[:missing_count]
        upcoming_pieces = upcoming_pieces[missing_count:]
        placement = deserialize_placement(decide(position.serialize(), **options)["placement"])
        start = spawn(position.board, placement.shape.piece_type)
        route = Reach(position.board, start, options.get("half_turns", True), fall_mode).route(placement)
        shape, x, y, spin = drop_piece(
            playfield, follow_route(playfield, start, route, fall_mode == FALL_20G)
        )
        playfield.fill_cells(shape.get_cells(x, y), shape.piece_type)
        row_indices = playfield.clear_lines()
        clears.append(
            ClearResult(row_indices, spin, not playfield.get_stack(), clears[-1] if clears else None)
        )
        assert vars(position.apply_placement(placement)) == vars(clears[-1])
        assert position.board == board_of(playfield)
        assert options.get("holds", True) or not position.held
    return clears, playfield


def compute_last_attack(*locks, is_perfect_clear=False):
    """Return the attack of the last of `locks`, each of which is (line count, spin)."""
    clear = None
    for line_count, spin in locks:
        clear = ClearResult(list(range(line_count)), spin, is_perfect_clear, clear)
    return compute_attack(clear)


def test_compute_attack_matches_the_attack_table():
    assert [compute_last_attack((line_count, "")) for line_count in range(5)] == [0, 0, 1, 2, 4]
    assert [compute_last_attack((line_count, MINI_SPIN)) for line_count in range(3)] == [0, 0, 1]
    assert [compute_last_attack((line_count, FULL_SPIN)) for line_count in range(4)] == [0, 2, 4, 6]
    combo_attacks = [compute_last_attack(*[(1, "")] * clear_count) for clear_count in range(1, 16)]
    assert combo_attacks == [0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5]
    locks_after_tetris = [(2, FULL_SPIN), (1, MINI_SPIN), (3, ""), (0, FULL_SPIN)]
    assert [compute_last_attack((4, ""), (0, ""), lock) for lock in locks_after_tetris] == [5, 1, 2, 0]
    assert compute_last_attack((4, ""), (4, ""), (4, ""), is_perfect_clear=True) == 10


@pytest.mark.parametrize("is_mirrored", [False, True])
@pytest.mark.parametrize(
    "diagram",
    ["##........ #ttt###### ##t#######", "##........ #......... #t######## #tt####### #t########"],
)
def test_find_t_slot_returns_the_cells_of_a_reachable_t_spin(diagram, is_mirrored):
    if is_mirrored:
        diagram = " ".join(row[::-1] for row in diagram.split())
    board = parse_bitboard(diagram)
    expected_slot = parse_bitboard(diagram.replace("#", ".").replace("t", "#"))
    holes = find_holes(board)
    open_cells = CELL_MASK ^ (board | holes)
    assert find_t_slot(board, holes & ((open_cells << 1) | (open_cells >> 1)), open_cells) == expected_slot
    placements = Reach(board, spawn(board, "t")).placements()
    assert expected_slot in [
        get_piece_mask(shape, x, y) for shape, x, y, spin in placements if spin == FULL_SPIN
    ]


def test_search_attacks_with_back_to_back_t_spins():
    clears, _ = play_pieces(200, budget=1000, half_turns=False)
    assert sum(map(compute_attack, clears)) > 0.6 * 200
    assert len([clear for clear in clears if clear.spin == FULL_SPIN and clear.is_back_to_back]) >= 10


@pytest.mark.parametrize("options", [{"budget": 1}, {"holds": False}, {"fall": FALL_INSTANT}])
def test_search_attacks_and_stays_low_with_restrictive_options(options):
    clears, playfield = play_pieces(100, **{"budget": 300} | options)
    assert sum(map(compute_attack, clears)) > 25
    assert len(playfield.get_stack()) < 16


def test_score_weights_earn_points_at_20g():
    clears, _ = play_pieces(100, budget=300, weights="score", fall=FALL_20G)
    assert sum(map(compute_modern_points, clears)) > 10_000


def test_search_clears_a_high_garbage_stack():
    hole_columns = [9 - row_index * 3 % 10 for row_index in range(15)]
    diagram = " ".join("#" * column + "." + "#" * (9 - column) for column in hole_columns)
    _, playfield = play_pieces(50, diagram, budget=500)
    assert len([row for row in playfield.rows if GARBAGE in row]) <= 8


def test_search_clears_a_line_when_pending_garbage_would_top_out():
    position = {
        "board": parse_bitboard("######.... " + "#########. " * 7),
        "queue": "jossz",
        "may_hold": False,
    }
    line_counts = []
    for garbage_count in (0, 14):
        placement = deserialize_placement(
            decide(position | {"garbage": garbage_count}, budget=1)["placement"]
        )
        line_counts.append(Position.deserialize(position).apply_placement(placement).line_count)
    assert line_counts[0] == 0 < line_counts[1]


def test_search_holds_for_a_t_spin_only_when_hold_is_allowed():
    position = {"board": T_SLOT_BOARD, "queue": "o", "held": "t"}
    result = decide(position)
    assert (result["placement"], result["hold"]) == (["t", 2, 2, 37, FULL_SPIN], True)
    for result in (decide(position | {"may_hold": False}), decide(position, holds=False)):
        assert (result["placement"][0], result["hold"]) == ("o", False)


def test_search_generates_moves_from_the_start_key():
    position = {"board": parse_bitboard("..#....... " * 6), "queue": "o"}
    assert decide(position | {"start": ["o", 0, 0, 37, ""]})["placement"] == ["o", 0, 0, 39, ""]
    assert deserialize_placement(decide(position | {"start": ["o", 0, 5, 37, ""]})["placement"]).x > 2


def test_given_placement_is_costed_against_the_best():
    position = {"board": T_SLOT_BOARD, "queue": "tiosz", "may_hold": False}
    best_result = decide(position, budget=500)
    assert best_result["cost"] is None
    assert best_result["placement"] not in best_result["others"]
    assert decide(position, budget=500, given=best_result["placement"])["cost"] == 0
    blunder_result = decide(position, budget=500, given=["t", 0, 8, 36, ""])
    assert blunder_result["cost"] > 1000
    assert is_same_placement(
        deserialize_placement(blunder_result["placement"]), deserialize_placement(best_result["placement"])
    )
    with pytest.raises(ValueError, match="no L"):
        decide(position, given=["l", 0, 8, 36, ""])


def test_lost_position_returns_none_or_the_top_out_score():
    assert decide({"board": parse_bitboard("#########. " * 22), "queue": "tio"}) is None
    result = decide({"board": parse_bitboard("########.. " * 10), "queue": "i", "garbage": 15})
    assert result["worth"] < TOP_OUT_SCORE // 2


def test_think_respects_the_budget_and_yields_often():
    position = {"board": T_SLOT_BOARD, "queue": "lioszj", "held": "t"}
    assert 2900 < decide(position, budget=3000)["spent"] < 3100
    assert len(list(think(position, 3000))) > 3000 / 30


def test_unknown_position_key_or_fall_mode_raises():
    with pytest.raises(TypeError):
        decide({"board": 0, "queue": "t", "hold": "i"})
    with pytest.raises(KeyError):
        decide({"board": 0, "queue": "t"}, fall="20G")


def test_cpython_and_micropython_return_the_same_results_and_routes():
    position = Position(parse_bitboard("#.######## " * 5), "tljszoi" * 7)
    calls = []
    for index in range(30):
        options = {
            "budget": 300,
            "weights": ("attack", "score")[index % 2],
            "fall": (FALL_GRADUAL, FALL_INSTANT, FALL_20G)[index % 3],
        }
        serialized_position = position.serialize() | {"garbage": index % 4}
        given = None
        if index % 5 == 0:
            given = serialize_placement(position.create_move_generators()[0].placements()[0])
        arguments_json = json.dumps([serialized_position, options | {"given": given}])
        calls.append(f"print_result_and_route({arguments_json!r})")
        position.apply_placement(deserialize_placement(decide(serialized_position, **options)["placement"]))
    assert len(set(run_on_both_interpreters([CROSS_INTERPRETER_PRELUDE, *calls]))) == 30
