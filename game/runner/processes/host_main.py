"""The entry point of a host's process. It reads its settings, and then a request from each line."""

import json
import os

from game.runner.adapters.base import import_adapter
from game.runner.bot_host import BotHost
from game.runner.processes.child_streams import detach_parent_pipes
from game.runner.processes.file_guard import install_file_guard
from game.runner.processes.memory_limit import OUT_OF_MEMORY_EXIT_CODE, limit_memory


def main() -> None:
    reader, writer = detach_parent_pipes()
    try:
        settings = json.loads(reader.readline() or "null")
        if settings is None:  # the worker has exited
            return
        import_adapter(settings["game_name"])  # now, so that it doesn't count against the bot's timeout
        install_file_guard(settings["private_paths"], settings["own_paths"])
        if settings["memory_limit_bytes"]:
            limit_memory(settings["memory_limit_bytes"])
        host = BotHost()
        writer.write(b"ready\n")
        writer.flush()
        for line in reader:
            writer.write(host.handle_request(line.decode()).encode() + b"\n")
            writer.flush()
    except MemoryError:
        os._exit(OUT_OF_MEMORY_EXIT_CODE)
    except BrokenPipeError:
        pass
    os._exit(0)  # a bot's threads must not keep the process alive
