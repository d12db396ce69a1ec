"""The move generator: breadth-first search for a piece's placements and routes, on sets of anchors.

A placement is a piece at rest, with the kind of T-spin that it makes there. A route is the key presses that
leave a piece at a placement or directly above it. Routes take no game time. piece_masks.py explains anchors.

>>> reach = Reach(0, spawn(0, "o"))
>>> len(reach.placements()), reach.route(reach.placements()[1])
(9, (('left', 0, 20), ('right', 1, 20)))
"""

from __future__ import annotations

from game.tetris.bots.bitboard import CELL_MASK, ROW_STRIDE, find_holes, get_piece_mask
from game.tetris.bots.piece_masks import (
    PIECE_MASKS,
    flood_down,
    get_anchor_index,
    get_rotation_mask,
    split_bits,
)
from game.tetris.bots.placement import Placement, RouteStep
from game.tetris.playfield import FIRST_VISIBLE_ROW, HEIGHT
from game.tetris.rotation import FULL_SPIN, MINI_SPIN, QUARTER_TURNS_BY_ACTION
from game.tetris.rulesets import MODERN, SPAWN_X

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from game.tetris.bots.piece_masks import PieceMask
    from game.tetris.bots.placement import PlacementTuple, Route
    from game.tetris.rulesets import Ruleset

    # These are plain tuples because the search creates them in its inner loops.
    StateSet = tuple[int, str, int]  # (rotation, spin, anchors): piece states that differ only in anchor
    Landing = tuple[PieceMask, str, int]  # (piece mask, spin, anchors): a set of placements
    Edge = tuple[str, int, int, StateSet]  # (key, source rotation, source anchors, resulting states)

# Fall modes.
FALL_GRADUAL = "gradual"  # a soft drop can stop at any row
FALL_INSTANT = "instant"  # a soft drop always reaches the stack
FALL_20G = "20g"  # gravity takes the piece to the stack after every move

# A key in upper case is held until the piece stops.
SOFT_DROP_KEYS = {FALL_GRADUAL: ("SOFT", "soft"), FALL_INSTANT: ("SOFT",), FALL_20G: ()}
TAP_SHIFT_KEYS = ("left", "right")
HELD_SHIFT_KEYS = ("LEFT", "RIGHT")
QUARTER_TURN_KEYS = ("cw", "ccw")
ALL_ROTATION_KEYS = ("cw", "ccw", "half")

SPINS = ("", MINI_SPIN, FULL_SPIN)
LAST_KICK_INDEX = 4  # a quarter turn by this kick upgrades a mini T-spin to a full one
ROTATION_RADIUS = 2  # the rows below its centre that a piece can occupy in any rotation


def spawn(board: int, kind: str, style: Ruleset = MODERN) -> Placement:
    """Return where a piece of type `kind` starts on the bitboard `board` under the ruleset `style`.

    The piece may overlap the stack there, in which case it has no placements.
    """
    shape = style.shapes[kind]
    y = style.get_spawn_y(shape)
    piece_mask = get_rotation_mask(shape).bits << get_anchor_index(shape, SPAWN_X, y)
    if style.visible_buffer_row_count and not board & (piece_mask | (piece_mask >> ROW_STRIDE)):
        y += 1  # a piece that spawns in the buffer rows drops one row at once
    return Placement(shape, SPAWN_X, y, "")


def is_same_placement(first: PlacementTuple, second: PlacementTuple) -> bool:
    """Return whether both fill the same cells with the same spin. An S, Z or I does so in two rotations."""
    first_shape, first_x, first_y, first_spin = first
    second_shape, second_x, second_y, second_spin = second
    first_mask = get_piece_mask(first_shape, first_x, first_y)
    return first_spin == second_spin and first_mask == get_piece_mask(second_shape, second_x, second_y)


def contains_state(states: StateSet, rotation: int, spin: str | None, anchor: int) -> bool:
    """Return whether `states` contains the given piece state. A `spin` of None matches every spin."""
    set_rotation, set_spin, anchors = states
    return set_rotation == rotation and spin in (None, set_spin) and (anchors & anchor) != 0


class Reach:
    """The move generator for one piece on one bitboard.

    `start` is the piece's current (shape, x, y, spin), usually from `spawn`. `half_turns` allows the 180°
    rotation key. `fall` is a fall mode: "gradual", "instant" or "20g".
    """

    def __init__(
        self, board: int, start: PlacementTuple, half_turns: bool = True, fall: str = FALL_GRADUAL
    ) -> None:
        start_shape, _, _, _ = start
        piece_masks = PIECE_MASKS[start_shape]
        empty_cells = CELL_MASK ^ board
        has_half_turns = half_turns and "half" in piece_masks[0].transitions
        self.board = board
        self.start = start
        self.rotation_keys = ALL_ROTATION_KEYS if has_half_turns else QUARTER_TURN_KEYS
        self.soft_drop_keys = SOFT_DROP_KEYS[fall]
        # These lists are indexed by rotation.
        self.piece_masks = piece_masks
        self.valid_anchors = [piece_mask.find_valid_anchors(empty_cells) for piece_mask in piece_masks]
        self.resting_anchors = [
            anchors ^ (anchors & (anchors << ROW_STRIDE)) for anchors in self.valid_anchors
        ]
        self.t_spin_anchors = [
            piece_mask.find_t_spin_anchors(board, anchors) if piece_mask.can_t_spin else (0, 0)
            for piece_mask, anchors in zip(piece_masks, self.resting_anchors)
        ]

    # The effect of one key

    def apply_gravity(self, rotation: int, anchors: int) -> int:
        """Return `anchors` dropped to the stack at 20G, or unchanged in the other fall modes."""
        if self.soft_drop_keys:
            return anchors
        return (anchors | flood_down(anchors, self.valid_anchors[rotation])) & self.resting_anchors[rotation]

    def apply_shift(self, key: str, rotation: int, anchors: int) -> int:
        """Return `anchors` moved by one column or, for a held `key`, as far as they can go."""
        valid_anchors = self.valid_anchors[rotation]
        if key in TAP_SHIFT_KEYS:
            shifted_anchors = anchors >> 1 if key == "left" else anchors << 1
            return self.apply_gravity(rotation, shifted_anchors & valid_anchors)
        tap_key = key.lower()
        movable_anchors = valid_anchors << 1 if tap_key == "left" else valid_anchors >> 1
        blocked_anchors = 0
        while anchors := self.apply_shift(tap_key, rotation, anchors):
            blocked_anchors |= anchors ^ (anchors & movable_anchors)
        return blocked_anchors

    def apply_rotation(self, key: str, rotation: int, anchors: int) -> list[StateSet]:
        """Return the states after a rotation. Each kick is tried where all earlier kicks failed."""
        rotation, kicks = self.piece_masks[rotation].transitions[key]
        valid_anchors = self.valid_anchors[rotation]
        normal_kick_anchors = 0
        last_kick_anchors = 0
        for kick_index, (left_shift, right_shift) in enumerate(kicks):
            if kicked_anchors := ((anchors << left_shift) >> right_shift) & valid_anchors:
                if kick_index == LAST_KICK_INDEX and key != "half":
                    last_kick_anchors = kicked_anchors
                else:
                    normal_kick_anchors |= kicked_anchors
                anchors ^= (kicked_anchors << right_shift) >> left_shift
                if not anchors:
                    break
        three_corner_anchors, full_spin_anchors = self.t_spin_anchors[rotation]
        rotated_anchors = normal_kick_anchors | last_kick_anchors
        spin_anchors = rotated_anchors & three_corner_anchors
        if not spin_anchors:
            return [(rotation, "", self.apply_gravity(rotation, rotated_anchors))]
        return [
            (rotation, "", self.apply_gravity(rotation, rotated_anchors ^ spin_anchors)),
            (rotation, MINI_SPIN, normal_kick_anchors & (three_corner_anchors ^ full_spin_anchors)),
            (rotation, FULL_SPIN, spin_anchors & (full_spin_anchors | last_kick_anchors)),
        ]

    def apply_key(self, key: str, rotation: int, anchors: int) -> list[StateSet]:
        """Return the states after pressing `key` at those `anchors` where it has an effect."""
        if key in QUARTER_TURNS_BY_ACTION:
            return self.apply_rotation(key, rotation, anchors)
        if key in self.soft_drop_keys:
            lower_anchors = flood_down(anchors, self.valid_anchors[rotation])
            if key == "SOFT":
                lower_anchors &= self.resting_anchors[rotation]
            return [(rotation, "", lower_anchors)]
        return [(rotation, "", self.apply_shift(key, rotation, anchors))]

    def get_start_state(self) -> StateSet:
        """Return `start` as a set of one state, or of none if the piece overlaps the stack."""
        shape, x, y, spin = self.start
        rotation = shape.rotation
        anchor = (1 << get_anchor_index(shape, x, y)) & self.valid_anchors[rotation]
        is_spin_valid = self.piece_masks[rotation].can_t_spin and anchor & self.resting_anchors[rotation]
        return rotation, spin if is_spin_valid else "", self.apply_gravity(rotation, anchor)

    # Placements

    def get_initial_states(self) -> list[StateSet]:
        """Return the states at which the flood fill starts.

        A piece with room to rotate above the stack reaches every straight drop, so those need no search.
        """
        _, _, y, _ = self.start
        clearance_row = HEIGHT - 1 - ROTATION_RADIUS - y
        if (
            not self.soft_drop_keys
            or y < FIRST_VISIBLE_ROW // 2
            or clearance_row < 0
            or self.board >> (clearance_row * ROW_STRIDE)
        ):
            return [self.get_start_state()]
        open_cells = CELL_MASK ^ self.board ^ find_holes(self.board)
        stop_anchors = self.valid_anchors if "soft" in self.soft_drop_keys else self.resting_anchors
        return [
            (rotation, "", piece_mask.find_valid_anchors(open_cells) & stop_anchors[rotation])
            for rotation, piece_mask in enumerate(self.piece_masks)
        ]

    def find_reachable_anchors(self) -> dict[str, list[int]]:
        """Return reachable anchors by spin and rotation: all the resting ones, and some in mid-air."""
        reachable = {spin: [0] * len(self.piece_masks) for spin in SPINS}
        unvisited = self.valid_anchors[:]
        state_sets = self.get_initial_states()
        keys = TAP_SHIFT_KEYS + self.soft_drop_keys[-1:] + self.rotation_keys
        while state_sets:
            frontier = [0] * len(unvisited)
            for rotation, spin, anchors in state_sets:
                if anchors:
                    new_anchors = anchors & unvisited[rotation]
                    reachable[spin][rotation] |= anchors
                    frontier[rotation] |= new_anchors
                    unvisited[rotation] ^= new_anchors
            # Most of the work is saved by applying only the keys that can lead to a new anchor or spin.
            targets = [
                anchors | spin_anchors for anchors, (spin_anchors, _) in zip(unvisited, self.t_spin_anchors)
            ]
            if not any([anchors & resting for anchors, resting in zip(targets, self.resting_anchors)]):
                break
            state_sets = []
            for rotation, anchors in enumerate(frontier):
                if anchors:
                    transitions = self.piece_masks[rotation].transitions
                    for key in keys:
                        next_rotation = transitions[key][0] if key in transitions else rotation
                        if targets[next_rotation]:
                            state_sets += self.apply_key(key, rotation, anchors)
        return reachable

    def find_landings(self) -> list[Landing]:
        """Return the placements as sets of anchors.

        Where two rotations fill the same cells, only the first rotation that reaches them is listed.
        """
        reachable = self.find_reachable_anchors()
        landings = []
        for spin in SPINS if self.piece_masks[0].can_t_spin else ("",):
            anchors_by_silhouette: dict[int, int] = {}
            for piece_mask, anchors, resting in zip(self.piece_masks, reachable[spin], self.resting_anchors):
                silhouette = piece_mask.shape.silhouette
                listed_anchors = anchors_by_silhouette.get(silhouette, 0)
                all_anchors = listed_anchors | (anchors & resting)
                if all_anchors != listed_anchors:
                    anchors_by_silhouette[silhouette] = all_anchors
                    landings.append((piece_mask, spin, all_anchors ^ listed_anchors))
        return landings

    def placements(self) -> list[Placement]:
        """Return each reachable placement once, ordered by spin, rotation, row and column."""
        return [
            piece_mask.get_placement(anchor, spin)
            for piece_mask, spin, anchors in self.find_landings()
            for anchor in split_bits(anchors)
        ]

    # Routes

    def route(self, target: PlacementTuple) -> Route | None:
        """Return the shortest route to the cells and spin of `target`, or None if it is unreachable.

        A soft drop is slow, and stopping one in mid-air needs precise timing. So each is used only if
        there is no route without it.
        """
        keys = TAP_SHIFT_KEYS + HELD_SHIFT_KEYS + self.rotation_keys
        for soft_drop_key_count in range(len(self.soft_drop_keys) + 1):
            route = self.find_shortest_route(target, keys + self.soft_drop_keys[:soft_drop_key_count])
            if route is not None:
                return route
        return None

    def find_goal_anchors(self, target: PlacementTuple) -> list[int]:
        """Return, by rotation, the anchors from which a hard drop gives `target`. A fall cancels a spin."""
        shape, x, y, spin = target
        goal_anchors = [0] * len(self.piece_masks)
        for rotation, piece_mask in enumerate(self.piece_masks):
            if piece_mask.shape.silhouette == shape.silhouette:
                anchor = (1 << get_anchor_index(shape, x, y)) & self.resting_anchors[rotation]
                goal_anchors[rotation] = anchor
                while not spin and (anchor := (anchor << ROW_STRIDE) & self.valid_anchors[rotation]):
                    goal_anchors[rotation] |= anchor
        return goal_anchors

    def find_shortest_route(self, target: PlacementTuple, keys: Sequence[str]) -> Route | None:
        """Return the shortest route to `target` that uses only `keys`, or None if there is none."""
        _, _, _, target_spin = target
        goal_anchors = self.find_goal_anchors(target)
        unvisited = self.valid_anchors[:]
        layers: list[list[Edge]] = [[("", 0, 0, self.get_start_state())]]  # indexed by key count
        while layers[-1]:
            frontier = [0] * len(unvisited)
            for _, _, _, (rotation, spin, anchors) in layers[-1]:
                if spin == target_spin and (reached_anchors := anchors & goal_anchors[rotation]):
                    return self.reconstruct_route(layers[1:], rotation, spin, split_bits(reached_anchors)[-1])
                new_anchors = anchors & unvisited[rotation]
                frontier[rotation] |= new_anchors
                unvisited[rotation] ^= new_anchors
            layer = []
            for rotation, anchors in enumerate(frontier):
                if anchors:
                    for key in keys:
                        for next_states in self.apply_key(key, rotation, anchors):
                            _, _, next_anchors = next_states
                            if next_anchors:
                                layer.append((key, rotation, anchors, next_states))
            layers.append(layer)
        return None

    def reconstruct_route(
        self, layers: list[list[Edge]], rotation: int, spin: str | None, anchor: int
    ) -> Route:
        """Return the route to one state of the last of `layers`, by backtracking through them."""
        steps = []
        for layer in reversed(layers):
            key, source_rotation, source_anchor = self.find_predecessor(layer, rotation, spin, anchor)
            placement = self.piece_masks[rotation].get_placement(anchor)
            steps.append(RouteStep(key.lower(), placement.x, placement.y))
            rotation = source_rotation
            spin = None  # the spin matters only after the last key
            anchor = source_anchor
        return tuple(reversed(steps))

    def find_predecessor(
        self, layer: list[Edge], rotation: int, spin: str | None, anchor: int
    ) -> tuple[str, int, int]:
        """Return (key, source rotation, source anchor) of the first move in `layer` that gives a state."""
        for key, source_rotation, source_anchors, states in layer:
            if contains_state(states, rotation, spin, anchor):
                for source_anchor in split_bits(source_anchors):
                    for next_states in self.apply_key(key, source_rotation, source_anchor):
                        if contains_state(next_states, rotation, spin, anchor):
                            return key, source_rotation, source_anchor
        raise AssertionError(f"No edge leads to rotation {rotation} at anchor {anchor}.")
