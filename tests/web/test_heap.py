"""The reserved heap area, on the page's MicroPython."""

import pytest

from tools.micropython import run_micropython

# Allocates 1.6 MB of garbage, collects it, and prints how many different sizes the heap had.
GARBAGE_SOURCE = """
import gc
def get_heap_size():
    return gc.mem_alloc() + gc.mem_free()
def allocate_floats():
    number = 0.5
    for _ in range(100_000):
        number += 1
sizes = [get_heap_size(), 0]
gc.collect()
\fallocate_floats(); sizes[1] = get_heap_size(); gc.collect()
\fprint(len(set(sizes + [get_heap_size()])))
"""


@pytest.mark.parametrize("prelude, is_constant", [("", False), ("import game.web.browser.heap", True)])
def test_no_area_is_added_or_freed_once_the_heap_is_reserved(prelude, is_constant):
    assert (int(run_micropython(prelude + GARBAGE_SOURCE)) == 1) == is_constant
