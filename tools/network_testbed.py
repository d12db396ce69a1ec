"""A private network for online play, on Linux: a namespace with no way out, its hosts and its servers."""

import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from game.site_builder.paths import NODE_MODULES_DIRECTORY, PROJECT_DIRECTORY

# With a PID namespace, every server and browser ends when the command does.
UNSHARE_COMMAND = ("unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc")
INSIDE_VARIABLE = "ARCADE_TESTBED"
HUB_ADDRESS = "10.77.0.1"  # of the servers
PEER_SERVER_PORT = 9000
TURN_PORT = 3478
PEER_SERVER_URL = f"http://{HUB_ADDRESS}:{PEER_SERVER_PORT}/"
TURN_SERVER_URL = f"turn:arcade:secret@{HUB_ADDRESS}:{TURN_PORT}"
STARTUP_TIMEOUT_S = 60
POLL_INTERVAL_S = 0.05
PEER_SERVER_SCRIPT = f"require('peer').PeerServer({{host: '{HUB_ADDRESS}', port: {PEER_SERVER_PORT}}})"


class Host(NamedTuple):
    """A network namespace. `command_prefix` runs a command in it."""

    command_prefix: tuple[str, ...] = ()


HUB = Host()


def find_namespace_obstacle() -> str:
    """Return why this user can't create the testbed, or "" if they can."""
    for program in ("unshare", "ip"):
        if not shutil.which(program):
            return f"{program} is not installed, so no network namespace can be made"
    command = [*UNSHARE_COMMAND, *shlex.split("ip link add name probe0 type veth peer name probe1")]
    process = subprocess.run(command, capture_output=True, text=True)
    return f"no network namespace can be made: {process.stderr.strip()}" if process.returncode else ""


def run_in_namespace(arguments: list[str], **options: object) -> subprocess.CompletedProcess:
    """Run Python with `arguments` in new namespaces. `options` are those of `subprocess.run`."""
    environment = os.environ | {INSIDE_VARIABLE: "1", "PYTHONPATH": str(PROJECT_DIRECTORY)}
    command = [*UNSHARE_COMMAND, sys.executable, *arguments]
    return subprocess.run(command, env=environment, cwd=PROJECT_DIRECTORY, **options)


def is_in_namespace() -> bool:
    return INSIDE_VARIABLE in os.environ


def run_command(command: str, host: Host = HUB) -> None:
    subprocess.run([*host.command_prefix, *shlex.split(command)], check=True, stdout=subprocess.DEVNULL)


def wait_until(predicate, description: str, timeout_s: float = STARTUP_TIMEOUT_S):
    """Return the first true result of `predicate()`, or raise TimeoutError."""
    deadline = time.monotonic() + timeout_s
    while not (result := predicate()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Timed out after {timeout_s} s waiting for {description}.")
        time.sleep(POLL_INTERVAL_S)
    return result


def is_listening(address: str, port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex((address, port)) == 0


class Testbed:
    """The hub namespace, which has the servers and routes between the hosts that `add_host` creates."""

    def __init__(self, exit_stack: ExitStack) -> None:
        if not is_in_namespace() or [name for _, name in socket.if_nameindex() if name.startswith("e")]:
            raise RuntimeError("A Testbed needs the empty namespace of `run_in_namespace`.")
        self.exit_stack = exit_stack
        self.directory = Path(exit_stack.enter_context(tempfile.TemporaryDirectory()))
        self.host_count = 0
        # Browsers gather candidates only on an interface with a default route. Both of its ends are inside.
        run_command("ip link set lo up")
        run_command("ip link add name hub0 type veth peer name hub1")
        run_command(f"ip address add {HUB_ADDRESS}/24 dev hub0")
        run_command("ip link set hub0 up")
        run_command("ip link set hub1 up")
        run_command("ip route add default dev hub0")

    def start_process(self, command: list[str], **options: object) -> subprocess.Popen:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
        self.exit_stack.callback(process.wait)
        self.exit_stack.callback(process.kill)
        return process

    def start_peer_server(self) -> subprocess.Popen:
        process = self.start_process(["node", "-e", PEER_SERVER_SCRIPT], cwd=NODE_MODULES_DIRECTORY.parent)
        wait_until(lambda: is_listening(HUB_ADDRESS, PEER_SERVER_PORT), "the signaling server")
        return process

    def start_turn_server(self) -> None:
        options = f"""-n --listening-ip={HUB_ADDRESS} --relay-ip={HUB_ADDRESS} --listening-port={TURN_PORT}
            --lt-cred-mech --user=arcade:secret --realm=arcade --no-tls --no-dtls --no-cli --log-file=stdout
            --pidfile={self.directory}/turn.pid --db={self.directory}/turn.db"""
        self.start_process(["turnserver", *options.split()])
        wait_until(lambda: is_listening(HUB_ADDRESS, TURN_PORT), "coturn")

    def set_forwarding(self, is_enabled: bool) -> None:
        """Set whether hosts can reach each other. They always reach the hub."""
        Path("/proc/sys/net/ipv4/ip_forward").write_text("1" if is_enabled else "0")

    def add_host(self, delay_ms: int) -> Host:
        """Create a host whose link to the hub delays each direction by `delay_ms`."""
        self.host_count += 1
        subnet = f"10.77.{self.host_count}"
        near_tap = f"near{self.host_count}"
        far_tap = f"far{self.host_count}"
        holder = self.start_process(["unshare", "--net", "sleep", "infinity"])
        namespace_path = f"/proc/{holder.pid}/ns/net"
        wait_until(lambda: os.readlink(namespace_path) != os.readlink("/proc/self/ns/net"), "a namespace")
        host = Host(("nsenter", f"--net={namespace_path}"))

        switch_directory = self.directory / far_tap
        for tap in (near_tap, far_tap):
            run_command(f"ip tuntap add {tap} mode tap")
            run_command(f"ip link set {tap} up")
        switch_command = ["vde_switch", "--hub", "--tap", far_tap, "--sock", str(switch_directory)]
        self.start_process(switch_command, stdin=subprocess.PIPE)
        wait_until(lambda: (switch_directory / "ctl").exists() and has_carrier(far_tap), "vde_switch")
        filter_command = ["wirefilter", "-v", f"{switch_directory}:tap://{near_tap}", "-d", str(delay_ms)]
        self.start_process(filter_command, stdin=subprocess.PIPE)
        wait_until(lambda: has_carrier(near_tap), "wirefilter")

        run_command(f"ip address add {subnet}.1/24 dev {near_tap}")
        run_command(f"ip link set {far_tap} netns {holder.pid}")
        run_command("ip link set lo up", host)
        run_command(f"ip address add {subnet}.2/24 dev {far_tap}", host)
        run_command(f"ip link set {far_tap} up", host)
        run_command(f"ip route add default via {subnet}.1", host)
        return host

    def create_launcher(self, host: Host, executable: str) -> str:
        """Return the path of a script that runs `executable` in `host`."""
        path = self.directory / f"launch-{len(list(self.directory.iterdir()))}"
        path.write_text(f'#!/bin/sh\nexec {shlex.join([*host.command_prefix, executable])} "$@"\n')
        path.chmod(0o700)
        return str(path)


def has_carrier(interface: str) -> bool:
    return "LOWER_UP" in subprocess.check_output(["ip", "link", "show", interface], text=True)


@contextmanager
def create_testbed() -> Iterator[Testbed]:
    with ExitStack() as exit_stack:
        yield Testbed(exit_stack)
