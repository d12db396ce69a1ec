"""Sorting that takes O(n log n) time on MicroPython."""

from __future__ import annotations

from heapq import heapify, heappop

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypeVar

    T = TypeVar("T")


def heap_sort(items: Iterable[T]) -> list[T]:
    """Return `items` in ascending order. MicroPython's `sorted` is quadratic on nearly sorted input."""
    heap = list(items)
    heapify(heap)
    return [heappop(heap) for _ in range(len(heap))]
