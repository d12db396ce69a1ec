"""`python -m benchmarks PEER`: the page's figures in docs/benchmarks.md."""

import argparse
from functools import partial
from pathlib import Path

from benchmarks import features, input_latency, soak, startup, workshop_startup
from game.site_builder.build import build_site
from game.site_builder.online_servers import NO_SERVERS
from tools.hosting import launch_chromium, serve_files

BENCHMARKS = {
    "workshop-startup": workshop_startup.measure_first_step,
    "peer": input_latency.compare_with_peer,
    "snake-cpu": input_latency.compare_snake_with_build,
    "match": input_latency.compare_match_with_solo,
    "versus-bot": features.measure_versus_bot,
    "slowest-keys": input_latency.measure_slowest_keys,
    "frames": input_latency.measure_missed_frames,
    "replays": features.measure_replays,
    "bots": features.measure_bot_speed,
    "undo": features.measure_undo,
    "snake-steps": features.measure_snake_steps,
    "screens": features.measure_screens,
    "commands": features.measure_commands,
    "soak": soak.run_soak,
    "monkey": soak.run_monkeys,
}


def main() -> None:
    names = ["startup", *BENCHMARKS]
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks", description="Measure the arcade beside its peers."
    )
    parser.add_argument(
        "peer", type=Path, help="the directory of a Tetris page that Space starts and arrows play"
    )
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="the parts to run")
    parser.add_argument("--before", type=Path, help="another build of the site, to compare Snake with")
    parser.add_argument("--scale", type=float, default=1, help="a factor for the size of soak and monkey")
    args = parser.parse_args()
    if not (args.peer / "index.html").is_file():
        parser.error(f"{args.peer} has no index.html. For chvin/react-tetris, name its docs directory.")
    with (
        serve_files(build_site(NO_SERVERS)) as site_server,
        serve_files(args.peer) as peer_server,
        serve_files(args.before or build_site()) as baseline_server,
        launch_chromium() as browser,
    ):
        site_server.is_cross_origin_isolated = baseline_server.is_cross_origin_isolated = (
            peer_server.is_cross_origin_isolated
        ) = True
        benchmarks = BENCHMARKS | {
            "peer": partial(input_latency.compare_with_peer, peer_url=peer_server.url),
            "snake-cpu": partial(input_latency.compare_snake_with_build, before_url=baseline_server.url),
            "soak": partial(soak.run_soak, scale=args.scale),
            "monkey": partial(soak.run_monkeys, scale=args.scale),
        }
        for name in args.only:
            if name == "startup":
                print(startup.format_report(startup.measure_pages(browser)), end="\n\n", flush=True)
            else:
                for row in benchmarks[name](browser, site_server.url):
                    print("| " + " | ".join(row) + " |", flush=True)
        print(f"Chromium {browser.version}")


if __name__ == "__main__":
    main()
