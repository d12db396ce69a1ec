"""A closed screen is freed. A reference cycle between JavaScript and Python would retain it."""

VISIT_COUNT = 8
REJECT_PYODIDE_SCRIPT = """var nativeFetch = fetch;
fetch = (url, ...rest) => /pyodide/.test(url) ? Promise.reject() : nativeFetch(url, ...rest)"""
COUNT_RETAINED_SCRIPT = "screenReferences.filter(reference => reference.deref()).length"


def test_closed_tournament_screens_are_freed(create_driver):
    driver = create_driver()
    driver.page.add_init_script(REJECT_PYODIDE_SCRIPT + "; window.screenReferences = []")
    for _ in range(VISIT_COUNT):
        driver.open("tournament/snake", "menu")
        driver.page.evaluate("void screenReferences.push(new WeakRef(tournament))")
    driver.collect_garbage()
    # MicroPython's conservative collector retains a few screens, whereas a cycle would retain every one.
    assert driver.page.evaluate(COUNT_RETAINED_SCRIPT) <= VISIT_COUNT // 2
