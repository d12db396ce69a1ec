"""Effects, starting a game, medals and the daily game, in the page."""

import pytest

from tools.page_driver import PHONE
from tools.record_demo import ADVANCE_SCRIPT
from tools.simulation import run_bot_until, start_game, verify_replay

HEAD_CENTER_EXPRESSION = """(box => [box.x + box.width / 2, box.y + box.height / 2])
  (document.querySelector(".face").getBoundingClientRect())"""
LIST_ANIMATED_PROPERTIES = """() => document.getAnimations()
  .flatMap(animation => animation.effect.getKeyframes().flatMap(Object.keys))"""
# Sets `lang` on each flash that it finds, so that none is counted twice.
MARK_NEW_FLASHES = """[...document.querySelectorAll(".flash:not([lang])")]
  .map(flash => flash.lang = "en").length > 0"""
KEYFRAME_METADATA = {"offset", "computedOffset", "easing", "composite"}
COMPOSITOR_PROPERTIES = {"opacity", "transform", "translate", "scale", "rotate", "pointerEvents"}
FAKE_DATE_SCRIPT = "window.today = Date.UTC(2031, 1, 3, 23, 50); Date.now = () => today"


@pytest.fixture
def animated_player(create_driver):
    return create_driver(reduced_motion="no-preference")


def test_snake_head_is_interpolated_and_turns_at_its_step(animated_player):
    animated_player.open("snake/walls?seed=1", "ready").wait_for_effects().press("ArrowUp")
    cell_size_px = animated_player.page.locator("#board td").first.bounding_box()["width"]
    path = []
    for duration_ms in (148, 40, 40, 40):
        animated_player.page.evaluate(ADVANCE_SCRIPT, duration_ms)
        path.append(animated_player.page.evaluate(HEAD_CENTER_EXPRESSION))
    assert [round(x - path[0][0]) for x, _ in path] == [0] * 4
    assert [(path[0][1] - y) / cell_size_px for _, y in path] == pytest.approx([0, 0.26, 0.53, 0.8], abs=0.05)


@pytest.mark.parametrize("link", ["snake/portals?size=8x8", "tetris/marathon?level=9"])
def test_effects_animate_only_compositor_properties_and_limit_flashes(animated_player, link):
    animated_player.start_game(link + "&bot=1&seed=1").wait_for_effects().page.get_by_label(
        "The bot’s speed"
    ).select_option("4")
    properties = set()
    flash_count = 0
    for _ in range(60):
        animated_player.advance_time(50)
        animated_player.page.wait_for_timeout(20)
        properties.update(animated_player.page.evaluate(LIST_ANIMATED_PROPERTIES))
        if animated_player.page.evaluate(MARK_NEW_FLASHES):
            flash_count += 1
    assert {"opacity"} < properties - KEYFRAME_METADATA <= COMPOSITOR_PROPERTIES
    assert flash_count <= 9
    assert (flash_count > 0) == ("tetris" in link)


def test_tetris_shows_sprites_for_drop_clear_and_top_out(animated_player):
    animated_player.start_game("tetris/practice?queue=IO&fumen=v115@9gI8AeI8AeI8AeI8KeAgH").wait_for_effects()

    def collect_sprite_classes(*keys):
        animated_player.advance_time(400)
        animated_player.press(*keys)
        animated_player.advance_time(2)
        return set(
            animated_player.page.locator(".effects i").evaluate_all(
                "sprites => sprites.flatMap(sprite => [...sprite.classList])"
            )
        )

    assert {"trail", "bar", "shard", "ripple", "slow"} <= collect_sprite_classes(
        "x", *["ArrowRight"] * 4, "Space"
    )
    collect_sprite_classes(*["Space"] * 9)
    assert animated_player.page.locator(".frame.danger").count() == 1
    assert "curtain" in collect_sprite_classes(*["Space"] * 9)


@pytest.mark.parametrize("source", ["system", "setting"])
def test_reduced_motion_disables_all_animations(create_driver, source):
    disable_effects = "localStorage['arcade /me/arcade/ setting:effects'] = '1 0'"
    driver = (
        create_driver()
        if source == "system"
        else create_driver(reduced_motion="no-preference", script=disable_effects)
    )
    for link, key in (("snake/classic", "ArrowUp"), ("tetris/classic", "Space")):
        driver.start_game(link).wait_for_effects().press(key)
        driver.advance_time(200)
        assert driver.page.evaluate("document.getAnimations().length") == 0


@pytest.mark.parametrize(
    ("key", "links"),
    [
        ("ArrowLeft", ["snake/walls", "tetris/classic"]),
        ("Space", ["snake/walls", "tetris/classic"]),
        ("s", ["snake/walls"]),
    ],
)
def test_direction_key_or_space_starts_a_game(driver, key, links):
    for link in links:
        driver.open(link, "ready").press(key)
        assert (driver.state, driver.get_text("#score"), driver.page.is_hidden("#dialog")) == (
            "playing",
            "0",
            True,
        )


def test_play_link_opens_the_tile_of_the_last_played_mode(driver):
    driver.open().expect_text("#play-tetris", "Play Classic")
    driver.start_game("tetris/sprint?lines=100&seed=4").open("tetris", "menu")
    driver.page.get_by_label("Options of Sprint").click()
    driver.page.select_option("[name='tetris.sprint.lines']", "20")
    driver.open().expect_text("#play-tetris", "Play SprintLines 20")
    assert driver.page.get_attribute("#play-tetris", "href") == "#tetris/sprint?lines=20"
    assert (
        driver.page.request.get(driver.url + driver.page.get_attribute("text=Python", "href")).body()[:2]
        == b"PK"
    )


@pytest.mark.parametrize(("width", "height"), [(320, 568), (390, 664), (412, 915)])
def test_snake_board_fills_a_phone_screen(create_driver, width, height):
    driver = create_driver(**PHONE | {"viewport": {"width": width, "height": height}}).open()
    driver.click("Play Snake")
    driver.expect_state("ready")
    assert driver.page.locator("#board").bounding_box()["height"] > height * 2 / 3
    assert len(driver.open("snake/classic").get_board()) == 20


def test_expert_figures_show_in_races_or_when_enabled(driver):
    assert [driver.open(link).page.is_visible("#pps") for link in ("tetris/sprint", "tetris/ultra")] == [
        True,
        False,
    ]
    driver.press("Enter", "p")
    driver.click("Expert figures")
    assert driver.page.is_visible("#pps")


def test_medal_is_shown_in_the_result_and_the_mode_list(driver):
    recorder = run_bot_until(start_game("snake/walls?seed=2"), lambda game: game.score == 12)
    driver.start_game("snake/walls?seed=2").replay_inputs(recorder)
    driver.advance_time(5000)
    driver.expect_text("#medal", "Bronze! Silver at 40")
    driver.click("Race your best")
    driver.expect_text("#prompt", "To beat: 12")
    driver.open("snake").expect_text("#walls", "WallsBronze")
    driver.expect_text("#walls", "Best 12")


def test_daily_game_follows_the_utc_date_and_can_be_shared(create_driver):
    driver = create_driver(
        script=FAKE_DATE_SCRIPT, timezone_id="Asia/Tokyo", permissions=["clipboard-read", "clipboard-write"]
    ).open()
    driver.click("Daily game of Snake")
    driver.expect_state("ready")
    assert (driver.page.get_attribute("#day", "datetime"), driver.page.url[-12:]) == (
        "2031-02-03",
        "#daily/snake",
    )
    driver.press("Enter")
    driver.advance_time_in_steps(62_000)
    driver.click("Share")
    driver.expect_text("#message", "Copied")
    shared_text = driver.page.evaluate("navigator.clipboard.readText()")
    assert (
        shared_text.startswith(f"Daily Snake, 2031-02-03: {driver.get_text('#score')}.")
        and "\n" not in shared_text
    )
    assert verify_replay(shared_text).replay.setup["seed"] == 20310203
    driver.open(shared_text.partition("#")[2], "ready").expect_text("h1", "Daily game3 Feb 2031")
    driver.page.evaluate("today += 3600000")
    driver.open("daily/snake", "ready").expect_text("#day", "4 Feb")
    driver.click("Calendar")
    driver.expect_text("#streak", "1 day")
    driver.click("3 Feb 2031, played")
    driver.expect_text("#day", "3 Feb")
    driver.open("daily/snake?day=2031-02-05", "error").expect_text("#message", "opens on that day")
