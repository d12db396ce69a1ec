"""The menus' tiles and unfinished games, and what a match shows before and between its games."""

from playwright.sync_api import expect

from tools.saved_game_fixtures import store_saved_games

LIST_CLIPPED_SELECTS = """() => [...document.querySelectorAll("select")].filter(select => {
  const style = getComputedStyle(select), context = document.createElement("canvas").getContext("2d");
  context.font = `${style.fontSize} ${style.fontFamily}`;
  const width = select.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
  return [...select.options].some(option => context.measureText(option.text).width > width + 1);
}).map(select => select.name)"""


def test_unfinished_games_are_paged_and_can_be_discarded(driver):
    page = driver.page
    store_saved_games(driver.open("settings").page, 31)
    assert page.evaluate(LIST_CLIPPED_SELECTS) == []
    links = page.locator("[data-do=continue]")
    driver.open("")
    assert links.first.get_attribute("data-save").endswith("030-1")
    driver.click("All unfinished games")
    expect(links).to_have_count(30)
    page.select_option("#saved-page", label="31–31 of 31")
    assert links.get_attribute("data-save").endswith("000-1")
    driver.click("Discard Tetris Marathon")
    driver.press("Enter")  # the focus is on Undo
    driver.click("Discard Tetris Marathon")
    driver.reload("menu")
    expect(links).to_have_count(30)
    expect(page.locator("#saved-page")).to_have_count(0)


def test_series_shows_the_seats_and_survives_a_reload(create_driver):
    driver = create_driver(viewport={"width": 1366, "height": 650}).open("tetris")
    driver.page.get_by_label("Options of Duel").click()
    driver.page.select_option("[name='tetris.duel.first_to']", "2")
    driver.page.click("#duel a")
    driver.expect_text("#seat-1", "Player 1Right playfield")
    driver.expect_text("#seat-2", "Hard dropV")
    for expected_headline in ("Player 2 wins!", "Player 2 wins the series!"):
        driver.press("Enter")
        driver.advance_time(2000)
        driver.top_out()
        driver.expect_text("#dialog-title", expected_headline)
        driver.reload("ready")
        is_decided = "series" in expected_headline
        driver.expect_text(
            "#series", "Tied 0–0 First to 2" if is_decided else "Player 2 leads 1–0 First to 2"
        )
    driver.start_game("snake/walls?bot=1").click("Take over")
    driver.expect_text("h1", "Played by a bot, then a player")
