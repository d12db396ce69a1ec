"""Opens each screen in turn, with the longest values and labels that it can show."""

from tools.fuzzing import STORED_DIRECTORY
from tools.simulation import run_bot_until, start_game


def read_stored_replay(name):
    return (STORED_DIRECTORY / f"{name}.txt").read_text().strip()


def visit_every_screen(driver):
    """Put the page of `player` into each screen and state, and yield the name of each."""
    driver.open()
    yield "first menu"
    driver.start_game("tetris/marathon?seed=1&level=20&lines=0").press("c", "Space", "r")
    yield "tetris"
    driver.press("p")
    yield "paused"
    for _ in range(2):
        driver.press("r")
        driver.advance_time(300)
        driver.top_out()
    yield "result"
    driver.open("").open("tetris/marathon?seed=1&level=20&lines=0", "ready")
    yield "ready"
    driver.start_game("tetris/dig?lines=10&seed=1").replay_inputs(
        run_bot_until(start_game("tetris/dig?lines=10"), lambda game: False)
    )
    yield "race result"
    driver.open("daily/snake?day=2024-01-02", "ready")
    yield "daily"
    driver.start_game("snake/classic?bonus=1&size=5x60&speed=fast&foods=5")
    yield "narrow"
    driver.start_game("snake/duel?bonus=1&size=60x30")
    yield "countdown"
    driver.start_game("snake/duel?bot=1").press("ArrowDown")
    driver.advance_time(5000)
    yield "duel result"
    driver.start_game("tetris/versus?skill=10").advance_time(1600)
    driver.press("c", "Space")
    yield "versus"
    driver.top_out()
    yield "match result"
    driver.start_game("tetris/duel").press("p")
    yield "duel paused"
    driver.press("p")
    yield "duel"
    driver.start_game("snake/classic?bot=1")
    yield "bot"
    driver.press("p")
    yield "bot paused"
    driver.start_game("tetris/practice?drill=1&queue=L").press("x", "x", "x", *["ArrowRight"] * 5, "Space")
    yield "practice"
    driver.click("Paint cells")
    yield "painting"
    driver.click("Done painting")
    driver.click("Queue, fumen")
    yield "position"
    driver.open("challenge/" + read_stored_replay("tetris-sprint"), "ready")
    yield "challenge"
    driver.press("Enter")
    driver.advance_time(1600)
    driver.top_out()
    yield "challenge result"
    driver.open("replay/" + read_stored_replay("tetris-dig"), "playing").page.fill("#seek", "17700")
    driver.expect_state("over")
    yield "replay"
    driver.open("online/snake", "menu")
    yield "online invitation"
    driver.open("online/tetris?room=" + "0" * 32, "menu")
    yield "online join"
    driver.open("tournament/snake?mode=duel").click("Our bot")
    yield "tournament"
    for route in ("", "snake", "tetris", "records", "calendar/tetris", "settings", "pong"):
        driver.open(route).page.evaluate(
            "document.querySelectorAll('details').forEach(details => details.open = true)"
        )
        yield route or "menu"
