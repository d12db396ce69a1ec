"""Connects a referee to host processes, and enforces the timeout.

One host runs at a time, so a worker occupies one core, and no entrant's timeout includes a rival's time.
"""

import threading
import time
from collections.abc import Iterator

from game.runner.processes.host_process import HostProcess, HostSettings
from game.runner.protocol import TIME_SLICE_SECONDS
from game.runner.records import FinishedGame
from game.runner.referee import Referee, SendRequest, StartHost, StopHost

WATCHDOG_INTERVAL_SECONDS = 0.05
TIMEOUT_ADVICE = " --timeout allows more."


class ProcessTransport:
    def __init__(self, referee: Referee, settings: HostSettings) -> None:
        self.referee = referee
        self.entrants = referee.entrants
        self.settings = settings
        self.timeout_seconds = referee.request_timeout_seconds
        self.hosts: dict[int, HostProcess] = {}
        self.hosts_lock = threading.Lock()
        self.requests: dict[int, str] = {}  # not yet sent, by entrant index
        self.resume_times: dict[int, float] = {}  # before which a slow entrant yields to the others
        self.busy_host: HostProcess | None = None
        self.request_count = 0
        threading.Thread(target=self.run_watchdog, daemon=True).start()

    def run_referee(self) -> Iterator[FinishedGame]:
        """Yield each game as it finishes, until the referee has no more."""
        while not self.referee.is_finished:
            for event in self.referee.advance():
                match event:
                    case SendRequest(entrant_index, text):
                        self.requests[entrant_index] = text
                    case StartHost(entrant_index):
                        with self.hosts_lock:
                            self.hosts[entrant_index] = HostProcess(
                                self.settings, self.entrants[entrant_index]
                            )
                        self.hosts[entrant_index].wait_until_ready()
                    case StopHost(entrant_index):
                        with self.hosts_lock:
                            host = self.hosts.pop(entrant_index)
                            host.stop()
                        host.close_pipes()
                    case _:
                        yield event
            current_time = time.monotonic()
            due_indices = [
                index for index in self.requests if self.resume_times.get(index, 0) <= current_time
            ]
            for entrant_index in due_indices or list(self.requests)[:1]:
                if self.send_request(entrant_index):
                    break  # report finished games before waiting for another slow entrant

    def send_request(self, entrant_index: int) -> bool:
        """Send an entrant's request, pass the outcome to the referee, and return whether it was slow."""
        host = self.hosts[entrant_index]
        start_time = time.monotonic()
        self.request_count += 1
        self.busy_host = host
        response_text = host.exchange_lines(self.requests.pop(entrant_index))
        exit_description = host.describe_exit() if response_text is None else ""
        self.busy_host = None
        end_time = time.monotonic()
        if host.has_timed_out:
            self.referee.handle_timeout(entrant_index, TIMEOUT_ADVICE)
        elif response_text is None:
            self.referee.handle_crash(entrant_index, exit_description)
        else:
            self.referee.handle_response(entrant_index, response_text)
        is_slow = end_time - start_time > TIME_SLICE_SECONDS
        if is_slow:
            self.resume_times[entrant_index] = end_time + (end_time - start_time)
        return is_slow

    def run_watchdog(self) -> None:
        """Kill a host that exceeds the timeout. Counting intervals omits any time spent suspended."""
        request_count = 0
        elapsed_seconds = 0.0
        while True:
            time.sleep(WATCHDOG_INTERVAL_SECONDS)
            host = self.busy_host
            if host is None or request_count != self.request_count:
                request_count = self.request_count
                elapsed_seconds = 0
            elif host.process.poll() is not None:
                host.kill()  # a child of the dead process may still hold the pipe open
            elif (elapsed_seconds := elapsed_seconds + WATCHDOG_INTERVAL_SECONDS) >= self.timeout_seconds:
                host.has_timed_out = True
                host.kill()

    def shut_down(self) -> None:
        """Stop every host, from any thread. The lock stays held, so no other host can start."""
        self.hosts_lock.acquire()
        for host in self.hosts.values():
            host.kill()
        for host in self.hosts.values():
            host.stop()
