"""Online play in real browsers, in network namespaces: `python -m benchmarks.online [--only PART ...]`.

It needs Linux, and Debian's iproute2, vde-switch, vde-wirefilter, coturn and firefox-esr.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from itertools import cycle, islice
from statistics import quantiles

from benchmarks.input_latency import FRAME_GAP_SCRIPT, MOVE_KEYS
from benchmarks.page_profiler import LATENCY_SCRIPT, PageProfiler, ResultRow, format_time_ratio
from benchmarks.soak import MONKEY_SEED, format_resource_usage
from game.netplay import status
from tools.monkey import format_view_counts
from tools.network_testbed import (
    TURN_SERVER_URL,
    create_testbed,
    find_namespace_obstacle,
    is_in_namespace,
    run_command,
    run_in_namespace,
)
from tools.online_players import (
    ChromiumPlayer,
    FirefoxPlayer,
    OnlineTestbed,
    create_invitation,
    finish_round,
    join_match,
    play_tetris_round,
    read_shared_replay,
    start_round,
)
from tools.page_driver import FAKE_CLOCK_SCRIPT
from tools.screen_monkeys import run_online_monkeys
from tools.simulation import verify_replay

MEASURED_ROUND_TRIP_MS = 150
RELAY_LINK_DELAY_MS = 40  # for each direction of each player's link
KEY_RATE = 5  # presses a second
ROUND_DURATION_S = 15  # under gravity alone, neither player tops out this soon
CPU_SLOWDOWN = 4
FRAME_RATE = 60
MONKEY_ACTIONS_PER_ROUND = 1000
SOAK_MATCH_COUNT = 2  # in each connection: a match and its rematch
# Keeps every RTCPeerConnection, so that its statistics can be read.
TRACK_CONNECTIONS_SCRIPT = """window.connections = [];
window.RTCPeerConnection = new Proxy(RTCPeerConnection, {
  construct: (type, parameters) => connections[connections.length] = new type(...parameters) });"""
CANDIDATE_TYPES_SCRIPT = """connections.findLast(connection => connection.connectionState === "connected")
  .getStats().then(stats => {
    const transport = [...stats.values()].find(entry => entry.type === "transport");
    const pair = stats.get(transport.selectedCandidatePairId);
    return [pair.localCandidateId, pair.remoteCandidateId].map(id => stats.get(id).candidateType);
  })"""
# The remote player's keys, sent from inside its page so that they overlap the measured player's.
REMOTE_KEYS_SCRIPT = """([codes, periodMs]) => {
  let index = 0;
  setInterval(() => {
    const code = codes[index++ % codes.length];
    const send = type => document.dispatchEvent(new KeyboardEvent(type, { code, key: code }));
    send("keydown");
    setTimeout(send, 40, "keyup");
  }, periodMs);
}"""


def play_both_games(url: str, host, guest) -> str:
    """Play a Tetris match to 2 with a reload of each player, start its rematch, and play a Snake round."""
    join_match(guest, create_invitation(host, url + "#online/tetris?first_to=2"))
    start_round(host, guest)
    play_tetris_round(host, guest, [guest, host])
    start_round(host, guest)
    latency = host.get_property("#latency", "textContent")
    assert verify_replay(finish_round(host, guest)).game.winner == 1
    guest.wait_for("#dialog", "You win the match")
    start_round(host, guest)
    host.press("p")
    host.wait_for("#dialog", "Paused")
    host.click("[data-do=leave]")
    guest.wait_for(f"[data-failure={status.HOST_LEFT}]")
    assert verify_replay(guest.get_property("#replay-link", "href")).game.outcome == "abandoned"

    join_match(host, create_invitation(guest, url + "#online/snake?speed=slow"))
    start_round(host, guest)
    host.press("ArrowUp")
    assert verify_replay(read_shared_replay(host, guest)).game.winner == 0
    return f"identical, verified replays of 2 Tetris rounds and 1 of Snake; {latency} on screen"


def prove_chromium(online: OnlineTestbed, _: int) -> Iterator[ResultRow]:
    """Also cut the guest's link and freeze its page in mid-round, and then stop the signaling server."""
    testbed = online.testbed
    testbed.set_forwarding(True)
    guest_host = testbed.add_host(1)
    host = ChromiumPlayer(online.launch_chromium())
    guest = ChromiumPlayer(online.launch_chromium(guest_host))
    url = online.serve_site().url
    yield "Chromium with Chromium", play_both_games(url, host, guest)

    join_match(guest, create_invitation(host, url + "#online/tetris"))
    start_round(host, guest)
    run_command("ip link set near1 down")
    for player in (host, guest):
        player.wait_for("#dialog", "Reconnecting")
    time.sleep(40)  # until ICE has failed
    run_command("ip link set near1 up")
    for player in (host, guest):
        player.wait_for_state("playing")
    devtools = guest.page.context.new_cdp_session(guest.page)
    devtools.send("Debugger.enable")
    devtools.send("Debugger.pause")
    host.wait_for("#dialog", "Reconnecting")
    time.sleep(5)
    devtools.send("Debugger.resume")
    for player in (host, guest):
        player.wait_for_state("playing")
    verify_replay(finish_round(host, guest))
    yield "… after 40 s without a link, and 7 s with a suspended page", "identical, verified replays"

    online.peer_server.kill()
    host.click("[data-do=leave]")
    host.click("#invite")
    host.wait_for(f"[data-failure={status.SIGNALING_UNREACHABLE}]")
    yield "… without the signaling server", host.get_property("h2", "textContent")


def prove_firefox(online: OnlineTestbed, _: int) -> Iterator[ResultRow]:
    host = ChromiumPlayer(online.launch_chromium())
    guest = FirefoxPlayer(online.testbed)
    yield f"Chromium with Firefox {guest.version}", play_both_games(online.serve_site().url, host, guest)


def prove_relay(online: OnlineTestbed, _: int) -> Iterator[ResultRow]:
    testbed = online.testbed
    testbed.set_forwarding(False)
    testbed.start_turn_server()
    host, guest = [
        ChromiumPlayer(online.launch_chromium(testbed.add_host(RELAY_LINK_DELAY_MS))) for _ in range(2)
    ]
    join_match(guest, create_invitation(host, online.serve_site().url + "#online/tetris"))
    for player in (host, guest):
        player.wait_for(f"[data-failure={status.NO_ROUTE}]")
    yield "Separate networks without TURN", guest.get_property("h2", "textContent")

    host.page.add_init_script(TRACK_CONNECTIONS_SCRIPT)
    result = play_both_games(online.serve_site(TURN_SERVER_URL).url, host, guest)
    candidate_types = host.evaluate(CANDIDATE_TYPES_SCRIPT)
    assert "relay" in candidate_types, candidate_types
    yield f"Through coturn, {4 * RELAY_LINK_DELAY_MS} ms added to the round trip", result


def create_profiled_player(
    browser, url: str, script: str = LATENCY_SCRIPT, **device: object
) -> tuple[ChromiumPlayer, PageProfiler]:
    player = ChromiumPlayer(browser, service_workers="block", **device)
    player.page.add_init_script(script)
    return player, PageProfiler(player.page, url)


def measure_round(profiler: PageProfiler, slowdown: int) -> tuple[list[float], list[int], float]:
    """Return the key latencies, the frame gaps in frames, and the main thread's CPU ms a second."""
    profiler.devtools.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    profiler.page.evaluate("window.gaps &&= []")
    profiler.drain_latencies_ms()
    start_metrics = profiler.get_metrics()
    profiler.press_keys_at_rate(islice(cycle(MOVE_KEYS), ROUND_DURATION_S * KEY_RATE), KEY_RATE)
    end_metrics = profiler.get_metrics()
    gaps = [max(1, round(gap * FRAME_RATE / 1000)) for gap in profiler.page.evaluate("window.gaps ?? []")]
    profiler.devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    if profiler.state != "playing":
        raise RuntimeError(f"The game is {profiler.state} at the end of a measurement.")
    busy_s, elapsed_s = (end_metrics[name] - start_metrics[name] for name in ("TaskDuration", "Timestamp"))
    return profiler.drain_latencies_ms(), gaps, 1000 * busy_s / elapsed_s


def compare_with_solo(online: OnlineTestbed, round_count: int, slowdown: int) -> tuple[list, list]:
    """Return the results of `measure_round` in online and solo games, which alternate in one browser."""
    online.testbed.set_forwarding(True)
    remote_host = online.testbed.add_host(MEASURED_ROUND_TRIP_MS // 2)
    server = online.serve_site(address="127.0.0.1")  # a secure context, which has the precise timer
    server.is_cross_origin_isolated = True
    browser = online.launch_chromium()
    host, online_profiler = create_profiled_player(browser, server.url)
    _, solo_profiler = create_profiled_player(browser, server.url)
    guest = ChromiumPlayer(online.launch_chromium(remote_host), viewport={"width": 400, "height": 400})
    link = create_invitation(host, server.url + "#online/tetris")
    join_match(guest, link.replace(server.url, online.serve_site().url))
    guest.page.evaluate(REMOTE_KEYS_SCRIPT, [["KeyX", "KeyZ"], 1000 // KEY_RATE])
    solo_profiler.open("tetris/marathon", "ready")
    for profiler in (online_profiler, solo_profiler) if slowdown > 1 else ():
        profiler.page.evaluate(FRAME_GAP_SCRIPT)
    online_results = []
    solo_results = []
    for _ in range(round_count):
        start_round(host, guest)
        online_results.append(measure_round(online_profiler, slowdown))
        print(f"Latency on screen: {host.get_property('#latency', 'textContent')}", file=sys.stderr)
        finish_round(host, guest)
        solo_profiler.press("r")
        solo_results.append(measure_round(solo_profiler, slowdown))
        solo_profiler.press("p")
    return online_results, solo_results


def measure_latency(online: OnlineTestbed, round_count: int) -> Iterator[ResultRow]:
    all_results = compare_with_solo(online, round_count, 1)
    online_ms, solo_ms = (
        quantiles([latency for latencies, _, _ in results for latency in latencies], n=20)
        for results in all_results
    )
    for name, index in (("median", 9), ("95th percentile", 18)):
        yield f"Key to changed cells ÷ solo: {name}", format_time_ratio(online_ms[index], solo_ms[index])
    online_cpu_ms, solo_cpu_ms = (sum(ms for _, _, ms in results) / round_count for results in all_results)
    yield "Main thread’s CPU time a second ÷ solo", format_time_ratio(online_cpu_ms, solo_cpu_ms)


def measure_frames(online: OnlineTestbed, round_count: int) -> Iterator[ResultRow]:
    for name, results in zip(("online", "solo"), compare_with_solo(online, round_count, CPU_SLOWDOWN)):
        gaps = [gap for _, round_gaps, _ in results for gap in round_gaps]
        yield (
            f"Frames missed {name}, CPU slowed {CPU_SLOWDOWN}×",
            f"{1 - len(gaps) / sum(gaps):.1%} of {sum(gaps)}",
        )


def create_tracked_players(online: OnlineTestbed) -> list[tuple[ChromiumPlayer, PageProfiler]]:
    """Return two players whose pages count their timers."""
    browser = online.launch_chromium()
    url = online.serve_site(address="127.0.0.1").url  # a secure context, which has the clipboard
    script = f"({FAKE_CLOCK_SCRIPT})(false)"
    return [create_profiled_player(browser, url, script, has_touch=True) for _ in range(2)]


def run_monkeys(online: OnlineTestbed, round_count: int) -> Iterator[ResultRow]:
    profilers = [profiler for _, profiler in create_tracked_players(online)]
    action_count = round_count * MONKEY_ACTIONS_PER_ROUND
    view_counts, result_count = run_online_monkeys(profilers, MONKEY_SEED, action_count)
    yield "Monkey: online", f"{format_view_counts(view_counts)}; {result_count} identical, verified results"


def run_soak(online: OnlineTestbed, round_count: int) -> Iterator[ResultRow]:
    """Yield both players' resource usage after each of three batches of `round_count` connections."""
    (host, host_profiler), (guest, guest_profiler) = create_tracked_players(online)
    url = host_profiler.url
    for batch_number in range(1, 4):
        for _ in range(round_count):
            join_match(guest, create_invitation(host, url + "#online/tetris?first_to=1"))
            for _ in range(SOAK_MATCH_COUNT):
                start_round(host, guest)
                finish_round(host, guest)
            for profiler in (host_profiler, guest_profiler):
                assert (
                    profiler.get_metrics()["RTCPeerConnections"] > 0
                )  # so a later 0 means that it was freed
                profiler.open("", "menu")
        connection_count = batch_number * round_count
        for role, profiler in (("Host", host_profiler), ("Guest", guest_profiler)):
            assert not profiler.errors, profiler.errors
            yield (
                f"{role} after {connection_count} connections, each with a rematch",
                format_resource_usage(profiler),
            )


PARTS = {
    "chromium": prove_chromium,
    "firefox": prove_firefox,
    "relay": prove_relay,
    "latency": measure_latency,
    "frames": measure_frames,
    "monkey": run_monkeys,
    "soak": run_soak,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.online", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    parser.add_argument(
        "--rounds",
        type=int,
        default=6,
        help=f"measured rounds of {ROUND_DURATION_S} s, thousands of monkey actions, or connections a batch",
    )
    arguments = parser.parse_args()
    if is_in_namespace():
        (name,) = arguments.only
        with create_testbed() as testbed:
            for row in PARTS[name](OnlineTestbed(testbed), arguments.rounds):
                print("| " + " | ".join(row) + " |", flush=True)
        return 0
    if obstacle := find_namespace_obstacle():
        parser.error(obstacle)
    command = ["-m", "benchmarks.online", "--rounds", str(arguments.rounds), "--only"]
    return max(run_in_namespace([*command, name]).returncode for name in arguments.only)


if __name__ == "__main__":
    sys.exit(main())
