"""The `build` command: write the self-contained site into a directory."""

import argparse
from pathlib import Path

from game.site_builder.build import write_site
from game.site_builder.online_servers import DEFAULT_ICE_SERVER, DEFAULT_PEER_SERVER, parse_online_servers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("directory", metavar="DIR", type=Path, help="a directory; other files in it are kept")
    parser.add_argument(
        "--peer-server",
        metavar="URL",
        default=DEFAULT_PEER_SERVER,
        help=f"the signaling server of online play, or none; default {DEFAULT_PEER_SERVER}",
    )
    parser.add_argument(
        "--ice-server",
        metavar="URL",
        action="append",
        default=[],
        help=f"stun:HOST:PORT, turn:USER:PASSWORD@HOST:PORT or none; can repeat; "
        f"default {DEFAULT_ICE_SERVER}",
    )


def run(arguments: argparse.Namespace) -> int:
    write_site(arguments.directory, parse_online_servers(arguments.peer_server, arguments.ice_server))
    print(f"The site is in {arguments.directory}. Put that directory on any static host.")
    return 0
