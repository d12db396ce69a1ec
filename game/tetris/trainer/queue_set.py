"""A list of piece queues, indexed so that any subset of it is one integer with a bit for each queue."""

from __future__ import annotations

from game.tetris.tetromino import PIECE_TYPES
from game.tetris.trainer.tiling import MULTISET_WEIGHTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class QueueSet:
    """The `queues` of a search for `piece_count` placements. Each starts with the held piece, if any.

    With a hold, placement number `depth` (from 0) takes one of the first `depth + 2` pieces that has not been
    played. So whether a queue can play a piece depends on how many of its type were played, not on the order.
    """

    def __init__(self, queues: Sequence[str], piece_count: int) -> None:
        self.all_queues = (1 << len(queues)) - 1
        # playable[depth][piece_type][played_count]: the queues that can then play one more of that type.
        self.playable: list[dict[str, list[int]]] = []
        # more_than[piece_type][count]: the queues with more than `count` of that type up to `index`.
        more_than = {piece_type: [0] * (piece_count + 1) for piece_type in PIECE_TYPES}
        for index in range(piece_count + 1):
            queues_by_type = {piece_type: 0 for piece_type in PIECE_TYPES}
            for queue_index, queue in enumerate(queues):
                if index < len(queue):
                    queues_by_type[queue[index]] |= 1 << queue_index
            more_than = {
                piece_type: [
                    same_count | (one_fewer & queues_by_type[piece_type])
                    for same_count, one_fewer in zip(subsets, [self.all_queues] + subsets)
                ]
                for piece_type, subsets in more_than.items()
            }
            if index:
                self.playable.append(more_than)
        self.multisets = 0  # the bitset of the multisets that some queue can play in all (see tiling.py)
        for pieces in {"".join(sorted(queue[: piece_count + 1])) for queue in queues}:
            weights = [MULTISET_WEIGHTS[piece_type] for piece_type in pieces]
            for unplayed_weight in weights if len(pieces) > piece_count else [0]:
                self.multisets |= 1 << (sum(weights) - unplayed_weight)
