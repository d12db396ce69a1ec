"""Right answers to the workshop's lessons, in other styles than each lesson's own solution."""

from __future__ import annotations

from itertools import permutations
from typing import TYPE_CHECKING

from game.core.scheduler import run_to_completion
from game.runner.sandbox_server import SandboxServer
from game.workshop.course import Course, Lesson
from game.workshop.evaluation import Evaluation
from game.workshop.sandbox_client import SandboxClient

if TYPE_CHECKING:
    from game.core.scheduler import Coroutine

WAYS = '("up", "right", "down", "left")'
REVERSED_WAYS = '("left", "down", "right", "up")'
NEXT_CELL = "board.beyond(board.head, way)"
IS_FREE = f"board.is_free({NEXT_CELL})"
UNPACK_CELLS = "(x, y), (fx, fy) = board.head, board.foods[0]"
BUMPINESS = "sum(abs(a - b) for a, b in zip(stack.heights, stack.heights[1:]))"
FOOD_COMPARISONS = (
    "if fx > x: return 'right'",
    "if fx < x: return 'left'",
    "if fy > y: return 'down'",
    "if fy < y: return 'up'",
)


def define_function(signature: str, *lines: str) -> str:
    return f"def {signature}:\n" + "".join(f"    {line}\n" for line in lines)


def define_bot(*lines: str) -> str:
    return define_function("bot(board)", *lines)


def list_food_comparison_orders() -> list[str]:
    """Return an answer to Snake lesson 2 for each of the 24 orders of its comparisons."""
    return [define_bot(UNPACK_CELLS, *lines) for lines in permutations(FOOD_COMPARISONS)]


# By "GAME ID". Each answer is appended to the starter code, so its definitions replace the starter's.
ANSWERS = {
    "snake basics-1": [
        define_bot("return 'up'"),
        define_bot("way = 'up'", "print(way)", "return way"),
        define_bot("return 'up' if board.head[1] else 'left'"),
        "bot = lambda board: 'UP'.lower()",
    ],
    "snake basics-2": [
        define_bot("way='down'", "return way"),
        "way = 'down'",
        define_bot("way = 'up'", "way = 'down'", "return way"),
        define_bot("direction: str = 'down'", "way = direction", "return way"),
    ],
    "snake basics-3": [
        define_bot(
            "if board.is_free(board.beyond(board.head, 'right')) == True: return 'right'", "else: return 'up'"
        ),
        define_bot("if not board.is_free(board.beyond(board.head, 'right')): return 'up'", "return 'right'"),
        define_bot("return 'right' if board.beyond(board.head, 'right') else 'up'"),
        define_bot("way = 'up'", "if board.head[0] < 9: way = 'right'", "return way"),
    ],
    "snake basics-4": [
        define_bot("if 'right' == board.heading: return 'up'", "else: return 'right'"),
        define_bot("if board.heading != 'right': return 'right'", "return 'up'"),
        define_bot("if board.heading == 'up': return 'right'", "return 'up'"),
        define_bot("is_level = board.heading == 'right'", "return 'up' if is_level else 'right'"),
    ],
    "snake basics-5": [
        define_bot("(x, y) = board.head", "if x <= 6: return 'right'", "return 'down'"),
        define_bot("column, row = board.head", "if column == 7: return 'down'", "return 'right'"),
        define_bot("return 'down' if board.head[0] > 6 else 'right'"),
        define_bot("x, _ = board.head", "if 7 > x: return 'right'", "else: return 'down'"),
    ],
    "snake basics-6": [
        define_bot(UNPACK_CELLS, "if fy > y: return 'down'", "if fy < y: return 'up'", "return 'right'"),
        define_bot(UNPACK_CELLS, "if fy == y: return 'right'", "return 'up' if fy < y else 'down'"),
        define_bot(
            "gap = board.foods[-3][1] - board.head[1]",
            "return ['right', 'down', 'up'][(gap > 0) - (gap < 0)]",
        ),
        define_bot(
            "food, *others = board.foods",
            "if food[1] < board.head[1]: return 'up'",
            "elif food[1] > board.head[1]: return 'down'",
            "else: return 'right'",
        ),
    ],
    "snake basics-7": [
        define_bot(
            UNPACK_CELLS,
            f"if {comparison}: return 'right' if fx > x else 'left'",
            "return 'down' if fy > y else 'up'",
        )
        for comparison in (
            "abs(x - fx) > abs(y - fy)",
            "abs(fx - x) >= abs(fy - y)",
            "(fx - x) * (fx - x) > (fy - y) ** 2",
            "max(x, fx) - min(x, fx) > max(y - fy, fy - y)",
        )
    ],
    "snake basics-8": [
        define_bot(f"for way in {REVERSED_WAYS}:", f"    if {IS_FREE}: return way", "return 'up'"),
        define_bot(
            "choice = 'up'", f"for way in {WAYS}:", f"    if {IS_FREE}: choice = way", "return choice"
        ),
        define_bot(f"for way in {WAYS}:", f"    if {IS_FREE}: break", "return way"),
        "import random\n"
        + define_bot(f"return random.choice([way for way in {WAYS} if {IS_FREE}] or ['up'])"),
    ],
    "snake basics-9": [
        define_function("distance(a, b)", "return abs(a[0] - b[0]) + abs(a[1] - b[1])"),
        define_function(
            "distance(p, q)", "x, y = p", "u, v = q", "gap = abs(v - y)", "return gap + abs(u - x)"
        ),
        define_function("distance(a, b)", "return sum(abs(p - q) for p, q in zip(a, b))"),
        "import math\ndistance = lambda a, b: math.dist(a, b)",
    ],
    "snake basics-10": [
        define_bot("return dict(right='up', up='left', left='down', down='right')[board.heading]"),
        "TURNS = {'down': 'right', 'left': 'down', 'up': 'left', 'right': 'up'}\n"
        + define_bot("return TURNS.get(board.heading)"),
        define_bot(
            "turns = {'right': 'up', 'up': 'left'}",
            "turns['left'] = 'down'",
            "turns['down'] = 'right'",
            "return turns[board.heading]",
        ),
        define_bot(f"ways = {WAYS}", "return {ways[i]: ways[i - 1] for i in range(4)}[board.heading]"),
    ],
    "snake basics-11": [
        define_bot(
            "visited.add(board.head)",
            f"for way in {ways}:",
            f"    if {condition}: return way",
            f"return {fallback}",
        )
        for ways, condition, fallback in (
            (WAYS, f"{IS_FREE} and {NEXT_CELL} not in visited", "'up'"),
            (REVERSED_WAYS, f"not {NEXT_CELL} in visited and {IS_FREE}", "board.heading"),
            (WAYS, f"{NEXT_CELL} not in visited | {{None, *board.body}}", "'left'"),
            (
                WAYS,
                f"{IS_FREE} and visited.isdisjoint([{NEXT_CELL}])",
                f"max({WAYS}, key=lambda way: {IS_FREE})",
            ),
        )
    ],
    "snake basics-12": [
        define_function("count_free(board, way)", *lines)
        for lines in (
            (
                "n, cell = 0, board.head",
                "while board.is_free(cell := board.beyond(cell, way)): n += 1",
                "return n",
            ),
            (
                "n, cell = 0, board.head",
                "while True:",
                "    cell = board.beyond(cell, way)",
                "    if not board.is_free(cell): return n",
                "    n += 1",
            ),
            (
                f"cells = [{NEXT_CELL}]",
                "while board.is_free(cells[-1]): cells.append(board.beyond(cells[-1], way))",
                "return len(cells) - 1",
            ),
            (
                f"n, cell = 0, {NEXT_CELL}",
                "while cell is not None and cell not in board.body: cell, n = board.beyond(cell, way), n + 1",
                "return n",
            ),
        )
    ],
    "snake basics-13": [
        *[
            define_bot(
                "queue = [board.foods[0]]",
                "for cell in queue:",
                f"    for way in {ways}:",
                f"        if {NEXT_CELL} == cell: return way",
                "        near = board.beyond(cell, way)",
                "        if near not in queue and board.is_free(near): queue += [near]",
                "return board.heading",
            )
            for ways in (WAYS, REVERSED_WAYS)
        ],
        define_bot(
            "first_ways, queue = {}, [board.head]",
            "while queue:",
            "    cell = queue.pop(0)",
            "    for way in WAYS:",
            "        near = board.beyond(cell, way)",
            "        if board.is_free(near) and near not in first_ways:",
            "            first_ways[near] = first_ways.get(cell, way)",
            "            queue.append(near)",
            "return first_ways.get(board.foods[0], 'up')",
        ),
        define_bot(
            "frontier, seen = {board.foods[0]}, set()",
            "while frontier:",
            "    for way in WAYS:",
            f"        if {NEXT_CELL} in frontier: return way",
            "    seen |= frontier",
            "    cells = {board.beyond(cell, way) for cell in frontier for way in WAYS}",
            "    frontier = set(filter(board.is_free, cells - seen))",
            "return 'up'",
        ),
    ],
    "snake 1": [
        define_bot(
            "if board.beyond(board.head, board.heading): return board.heading",
            f"return {turn}",
        )
        for turn in (
            "dict(right='down', down='left', left='up', up='right')[board.heading]",
            "{'right': 'up', 'up': 'left', 'left': 'down', 'down': 'right'}[board.heading]",
            f"{WAYS}[({WAYS}.index(board.heading) + 1) % 4]",
            f"[way for way in {WAYS} if {IS_FREE}][0]",
        )
    ],
    "snake 2": [
        define_bot(
            UNPACK_CELLS, "return 'left' if fx < x else 'right' if fx > x else 'up' if fy < y else 'down'"
        ),
        define_bot(
            UNPACK_CELLS, "if fy != y: return 'up' if fy < y else 'down'", "return ['left', 'right'][fx > x]"
        ),
        define_bot(
            UNPACK_CELLS,
            "gaps = {'up': y - fy, 'down': fy - y, 'left': x - fx, 'right': fx - x}",
            "return max(gaps, key=gaps.get)",
        ),
        "import math\n"
        + define_bot(
            f"ways = [way for way in {WAYS} if {IS_FREE}] or ['up']",
            f"return min(ways, key=lambda way: math.dist({NEXT_CELL} or board.head, board.foods[0]))",
        ),
    ],
    "snake 3": [
        *[
            define_bot(
                f"choices = [way for way in {ways} if {IS_FREE}] or DIRECTIONS",
                "return min(choices, key=lambda way: distance(board, way))",
            )
            for ways in (REVERSED_WAYS, '("up", "down", "left", "right")', '("left", "right", "up", "down")')
        ],
        define_bot(f"return min(DIRECTIONS, key=lambda way: (not {IS_FREE}, distance(board, way)))"),
    ],
    "snake 4": [
        define_bot(f"safe = [way for way in {ways} if {IS_FREE}]", f"return {choice} if safe else 'up'")
        for ways, choice in (
            (WAYS, f"min(safe, key=lambda way: (-len(room(board, {NEXT_CELL})), distance(board, way)))"),
            (
                REVERSED_WAYS,
                f"max(safe, key=lambda way: (len(room(board, {NEXT_CELL})), -distance(board, way)))",
            ),
            (
                WAYS,
                f"sorted(safe, key=lambda way: 99*len(room(board, {NEXT_CELL})) - distance(board, way))[-1]",
            ),
            (WAYS, f"min((-len(room(board, {NEXT_CELL})), distance(board, way), way) for way in safe)[2]"),
        )
    ],
    "snake 5": [
        define_function("is_safe(after)", "if after.crashed: return False", "tail = after.body[-1]", *lines)
        for lines in (
            ("return room(after, after.head) & {after.beyond(tail, way) for way in DIRECTIONS}",),
            ("return any(abs(x - tail[0]) + abs(y - tail[1]) == 1 for x, y in room(after, after.head))",),
            ("return tail in [after.beyond(c, w) for c in room(after, after.head) for w in DIRECTIONS]",),
            (
                "x, y = tail",
                "return not room(after, after.head).isdisjoint([(x-1,y), (x+1,y), (x,y-1), (x,y+1)])",
            ),
        )
    ],
    "tetris 1": [
        define_function("badness(placement)", *lines)
        for lines in (
            ("return sum(y for x, y in placement.cells)",),
            ("a, b, c, d = placement.cells", "return a[1] + b[1] + c[1] + d[1]"),
            ("total = 0", "for cell in placement.cells: total += cell[1]", "return total"),
            ("xs, ys = zip(*placement.cells)", "return sum(ys) / 4"),
        )
    ],
    "tetris 2": [
        define_function(
            "badness(placement)", "stack = placement.after", f"bumps = {BUMPINESS}", f"return {total}"
        )
        for total in (
            "4 * stack.holes + sum(stack.heights) + bumps / 2",
            "10 * stack.holes + sum(stack.heights) + bumps",
            "sum([stack.holes * 5, sum(stack.heights), bumps])",
            "3 * stack.holes + sum(stack.heights) + bumps",
        )
    ],
    "tetris 3": [
        define_function("outlook(placement)", *lines)
        for lines in (
            ("return min(map(badness, placement.following), default=9999)",),
            (
                "if not placement.following: return 10**6",
                "return badness(min(placement.following, key=badness))",
            ),
            ("return min([badness(second) for second in placement.following] + [float('inf')])",),
            (
                "scores = sorted(badness(second) for second in placement.following)",
                "return scores[0] if scores else 1000",
            ),
        )
    ],
}


def list_right_answers(course: Course, lesson: Lesson) -> list[str]:
    """Return the solution of `lesson`, and then the other right answers."""
    answers = ANSWERS[f"{course.name} {lesson.id}"]
    return [lesson.solution_code] + [lesson.starter_code + "\n\n" + answer for answer in answers]


def evaluate_answer(lesson: Lesson, code: str) -> Evaluation:
    """Return the finished Test of `code`, with the sandbox's server in this process."""
    server = SandboxServer()

    def send_request(request: str) -> Coroutine[str]:
        yield from ()
        return server.handle_request(request)

    evaluation = Evaluation(code, lesson.create_setup(), lesson, {})
    run_to_completion(evaluation.play_user_games(SandboxClient(send_request), lambda: None))
    return evaluation
