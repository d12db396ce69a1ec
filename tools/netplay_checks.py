"""The properties of simulated online matches, which the tests sample and the benchmark counts."""

from collections import Counter

from game.core.controller import call_locally
from game.core.errors import BadInput
from game.core.game import NEVER
from game.core.recorder import GameRecorder
from game.netplay import status
from tools.simulated_network import FRAME_MS, Network
from tools.simulation import parse_setup, verify_replay

BOT_HANDLING = "das=60&arr=10&sdf=0&guard=0"
MAX_REWRITE_MATCH_MS = 25_000
DROP_INTERVALS_MS = (2500, 300)  # by seed: slow enough to receive garbage, or fast enough to top out
STALL_INTERVAL_MS = 450  # just under the lock delay


def is_consistent(network):
    """Return whether the match finished with identical replays, which verify and add up to its score."""
    host, guest = network.endpoints
    if network.get_statuses() != [status.MATCH_OVER] * 2 or not host.replays or host.replays != guest.replays:
        return False
    try:
        winners = [verify_replay(replay).game.winner for replay in host.replays]
    except BadInput:
        return False
    return [winners.count(0), winners.count(1)] == host.peer.match.get_wins() == guest.peer.match.get_wins()


def generate_weak_inputs(recorder, drop_interval_ms):
    """Yield inputs of seat 1 that drop each piece, but stall one whose lock would top out.

    The rival receives each stalling input after the lock delay, and so mispredicts a top-out.
    """
    time = 0
    direction = "left"
    while True:
        side = recorder.game.side(1).copy()
        side.act(1, "drop")
        if side.outcome:
            time += STALL_INTERVAL_MS
            direction = "left" if direction == "right" else "right"
            actions = (direction, "-" + direction)
        else:
            time += drop_interval_ms
            actions = ("drop",)
        for action in actions:
            yield time, 1, action


def record_attacker_inputs(seed):
    """Return each seat's (time, action) pairs from a game in which a bot attacks, as random keys don't."""
    recorder = GameRecorder(parse_setup(f"tetris/versus?bot=2&skill=7&seed={seed}&{BOT_HANDLING}"))
    controllers = [
        recorder.setup.cabinet.pilot(recorder, 0, call_locally),
        generate_weak_inputs(recorder, DROP_INTERVALS_MS[seed % 2]),
    ]
    next_inputs = [None, None]
    inputs = [[], []]
    while not recorder.game.outcome and recorder.game.time < MAX_REWRITE_MATCH_MS:
        for seat in (0, 1):
            while not next_inputs[seat]:
                next_inputs[seat] = next(controllers[seat])
        time, seat, action = min(next_inputs)
        next_inputs[seat] = None
        recorder.apply_input(time, seat, action)
        if action:
            inputs[seat].append((recorder.game.time, action))
    return inputs


def count_rewrites(seed, round_trip_ms):
    """Play a Tetris round, and count its rollbacks and the rewrites of a player's own playfield.

    A rewrite is a rollback, or the end of the round, that gives another playfield than the game it replaces.
    """
    network = Network("tetris/duel?" + BOT_HANDLING, seed, round_trip_ms, jitter_ms=30, drift_ppm=-2000)
    network.start_round()
    inputs = record_attacker_inputs(seed)
    peers = network.get_peers()
    counts = Counter(rewrites=0)
    while network.time < MAX_REWRITE_MATCH_MS and status.PLAYING in network.get_statuses():
        previous_games = [peer.get_game() for peer in peers]
        # The bot's auto-shift needs each input at its exact game time.
        delays_ms = [
            queue[0][0] - peer.match.engine.get_local_time() for queue, peer in zip(inputs, peers) if queue
        ]
        network.advance(1, max(1, min([FRAME_MS, *delays_ms])))
        for seat, peer in enumerate(peers):
            peer.update()
            game = peer.get_game()
            if game is not previous_games[seat]:
                previous_game = previous_games[seat].copy()
                previous_game.advance(game.time)
                counts["rollbacks"] += 1
                if previous_game.side(seat).playfield.rows != game.side(seat).playfield.rows:
                    counts["rewrites"] += 1
                if game.outcome:
                    counts["top-outs seen"] += 1
                elif previous_game.side(1 - seat).due == NEVER != game.side(1 - seat).due:
                    counts["mispredicted top-outs"] += 1
            while inputs[seat] and inputs[seat][0][0] <= peer.match.engine.get_local_time():
                _, action = inputs[seat].pop(0)
                peer.apply_local_input(action)
    counts["garbage insertions"] = [name for name, _, _ in network.endpoints[0].events].count("rise")
    return counts
