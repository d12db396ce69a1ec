"""docs/extending.md, followed in a copy of the project."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tools.hosting import serve_files

ROOT = Path(__file__).parents[2]
MODE_SNIPPET, MAZE_SNIPPET, GAME_SNIPPET, _ = re.findall(
    r"```\w+\n(.*?)```", (ROOT / "docs/extending.md").read_text("utf-8"), re.DOTALL
)


def append_text(path, text):
    path.write_text(path.read_text("utf-8") + text, "utf-8")


def run_command(checkout, *arguments):
    return subprocess.check_output([sys.executable, "-m", "game", *arguments], cwd=checkout, text=True)


def test_mode_maze_and_game_from_the_guide_can_be_played_and_verified(checkout, create_driver):
    append_text(checkout / "game/snake/modes.py", MODE_SNIPPET)
    append_text(checkout / "game/snake/mazes.py", MAZE_SNIPPET)
    (checkout / "game/catch").mkdir()
    (checkout / "game/catch/__init__.py").touch()
    shutil.copy(ROOT / "docs/examples/catch.py", checkout / "game/catch/modes.py")
    append_text(checkout / "game/catalogue.py", GAME_SNIPPET)
    run_command(checkout, "files")
    assert "game/catch/modes.py" in (checkout / "pyscript.toml").read_text("utf-8")
    run_command(checkout, "build", "site")

    with serve_files(checkout / "site") as server:
        driver = create_driver(address=server.url)
        driver.start_game("snake/dash").advance_time(9000)
        driver.expect_state("over")
        assert len(driver.open("snake/maze?maze=ring&size=11x11", "ready").find_cells("wall")) == 16
        driver.open("").click("Play Catch")
        driver.expect_state("ready")
        driver.start_game("catch/classic?seed=1")
        [(column, _)] = driver.find_cells("food")
        driver.press(*["ArrowLeft"] * 4, *["ArrowRight"] * column)
        driver.advance_time(9 * 200 + 1)
        assert driver.get_text("#score") == "1"
        driver.reload("paused")
        driver.press("p")
        driver.advance_time(20_000)
        driver.expect_state("over")
        result = json.loads(
            run_command(checkout, "verify", "--json", driver.page.get_attribute("#replay-link", "href"))
        )
        assert (result["game"], str(result["score"])) == ("catch", driver.get_text("#score"))
        driver.open("records").expect_text("#tables", "Catch")
