"""pyscript.toml, which tells the plain checkout what to load."""

from game.site_builder.manifest import Interpreter, list_modules
from game.site_builder.paths import PYSCRIPT_CONFIG_PATH, get_relative_path

FUTURE_STUB_PATH = "game/web/future.py"


def format_pyscript_config() -> str:
    """Return the text of pyscript.toml with up-to-date file lists."""
    settings = PYSCRIPT_CONFIG_PATH.read_text("utf-8-sig").partition("[files]")[0]
    lines = ["[files]"]
    for path in map(get_relative_path, list_modules(Interpreter.PAGE).values()):
        destination = "__future__.py" if path == FUTURE_STUB_PATH else path
        lines.append(f'"{path}" = "./{destination}"')
    lines += ["", "# What static/workshop/sandbox.js loads. PyScript ignores this table.", "[sandbox]"]
    lines += [f'"{get_relative_path(path)}" = true' for path in list_modules(Interpreter.SANDBOX).values()]
    return settings + "\n".join(lines) + "\n"
