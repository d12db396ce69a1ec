"""The workshop's Snake course.

The `*_CODE` constants are the fragments from which the starter code is assembled.
"""

from game.core.metrics import STEPS
from game.workshop.basics_lessons import BASICS_LESSONS
from game.workshop.course import Course, Goal, Lesson

GAME_LINK = "snake/walls?size=10x10"
MAX_STEP_COUNT = 1000
STRAIGHT_BOT_CODE = '''
def bot(board):
    """Each step: up, right, down or left?"""
    ahead = board.beyond(board.head, board.heading)
    print("At", board.head, "and next comes", ahead)
    return board.heading
'''
FOOD_BOT_CODE = """
def bot(board):
    x, y = board.head
    food_x, food_y = board.foods[0]
    if food_x > x:
        return "right"
    # What if the food is to the left? Or above, or below?
    return "down"
"""
DISTANCE_CODE = '''
from game.snake.api import DIRECTIONS


def distance(board, direction):
    """How far from the food a step would leave the head."""
    x, y = board.beyond(board.head, direction) or board.head
    food_x, food_y = board.foods[0]
    return abs(x - food_x) + abs(y - food_y)
'''
GREEDY_BOT_CODE = """

def bot(board):
    choices = DIRECTIONS  # some of these crash
    return min(choices, key=lambda way: distance(board, way))
"""
SAFE_MOVES_CODE = """

def bot(board):
    safe = [way for way in DIRECTIONS
            if board.is_free(board.beyond(board.head, way))]
    safe.sort(key=lambda way: distance(board, way))
"""
RETURN_BEST_MOVE_CODE = """    return safe[0] if safe else "up"
"""
FLOOD_FILL_CODE = '''

def room(board, start):
    """The cells that can be reached from this one."""
    found = {start}
    todo = [start]
    while todo:
        cell = todo.pop()
        for way in DIRECTIONS:
            near = board.beyond(cell, way)
            if board.is_free(near) and near not in found:
                found.add(near)
                todo.append(near)
    return found
'''
SORT_PLACEHOLDER_CODE = """    # Sort again, so that the step with the most room is first.
"""
LOOKAHEAD_BOT_CODE = '''

def is_safe(after):
    """Would all be well on this board?"""
    return not after.crashed


def bot(board):
    def cost(way):  # chance keeps it from circling for ever
        return distance(board, way) + 2.5 * random.random()

    for way in sorted(DIRECTIONS, key=cost):
        if is_safe(board.after(way)):
            return way
    return board.heading
'''

LESSONS = [
    Lesson(
        lesson_id="1",
        title="Turn before the wall",
        instructions="""
The numbered lessons build one strong bot, and leave more to you. If Python is new to you, start at
Basics 1.

Press Run, and watch this bot crash. At a wall, `ahead` is `None`, which is Python’s value for “nothing”.
Check for it like this:

    if ahead is None:

The text in triple quotes only describes the function.
""",
        task="At a wall, turn: from right, down; from down, left; and so on round.",
        starter_code=STRAIGHT_BOT_CODE,
        hints=(
            "Put the `if` above the last line. Under it, the answer depends on `board.heading`.",
            'Use a dictionary that starts `{"right": "down",` and has all four headings, or four `if`s.',
        ),
        solution_edit=(
            "    return board.heading\n",
            """\
    if ahead is None:
        right_of = {
            "right": "down",
            "down": "left",
            "left": "up",
            "up": "right",
        }
        return right_of[board.heading]
    return board.heading
""",
        ),
        game_link=GAME_LINK,
        goal=Goal("Last 100 steps in every game.", STEPS, target_mean=100, count_limit=100),
    ),
    Lesson(
        lesson_id="2",
        title="Find the food",
        instructions="""
A cell is `(x, y)`, where `x` grows to the right and `y` downwards. This bot knows only what to do when the
food is to its right.

Yours will still crash when the food is behind it, because a snake can’t reverse. The next lesson fixes that.
""",
        task="Compare the head with the food, and return a way that brings them closer.",
        starter_code=FOOD_BOT_CODE,
        hints=(
            "There are four cases, in any order, and the first is written. Copy its two lines for the rest.",
            "The food is to the left if `food_x < x`, and above if `food_y < y`.",
        ),
        solution_edit=(
            "    # What if the food is to the left? Or above, or below?\n",
            '    if food_x < x:\n        return "left"\n    if food_y < y:\n        return "up"\n',
        ),
        game_link=GAME_LINK,
        goal=Goal(
            "Always head for the food, or score 4 on average.",
            target_mean=4,
            rule_name="approach",
            count_limit=MAX_STEP_COUNT,
        ),
    ),
    Lesson(
        lesson_id="3",
        title="Don’t bite yourself",
        instructions="""
This bot takes the step that ends nearest to the food, even into its own body. It uses some new Python:

`import` fetches `DIRECTIONS`, the four ways. `a or b` is `a`, unless that is `None` or empty; then it is `b`.

`min` picks the item for which the `key` function gives the least. `lambda` writes a function in one line:

    min([-5, 2], key=lambda n: n*n)

That is 2, since 4 is less than 25.
""",
        task="Keep only the choices whose cell passes `board.is_free`. What if none does?",
        starter_code=DISTANCE_CODE + GREEDY_BOT_CODE,
        hints=(
            "Start with an empty list, `choices = []`. Loop over `DIRECTIONS`, and `append` each good way.",
            "A way is good if `board.is_free(board.beyond(board.head, way))`.",
            "`min` of an empty list is an error. If `len(choices) == 0`, return any direction first.",
        ),
        solution_edit=(
            "    choices = DIRECTIONS  # some of these crash\n",
            """\
    choices = []
    for way in DIRECTIONS:
        cell = board.beyond(board.head, way)
        if board.is_free(cell):
            choices.append(way)
    if len(choices) == 0:
        return "up"
""",
        ),
        game_link=GAME_LINK,
        goal=Goal("Score 14 on average.", target_mean=14, count_limit=MAX_STEP_COUNT),
    ),
    Lesson(
        lesson_id="4",
        title="Leave yourself room",
        instructions="""
A safe step can lead into a dead end. `room` searches out from a cell, and returns the set of all that it
reaches. `{start}` is a set of one, `while todo` lasts until that list is empty, and `and` needs both sides
to be true.

`safe` is a comprehension, a loop that builds a list. This one gives `[5]`:

    [n for n in [1, 5] if n > 2]

`sort` puts the least `key` first, and leaves ties in order. `a if test else b` picks one of two values.
""",
        task="Prefer the step whose cell has the most room, and among equals the nearest.",
        starter_code=DISTANCE_CODE
        + FLOOD_FILL_CODE
        + SAFE_MOVES_CODE
        + SORT_PLACEHOLDER_CODE
        + RETURN_BEST_MOVE_CODE,
        hints=(
            "Replace the comment with a second `safe.sort`, whose key measures the room after `way`.",
            "The step’s cell is `board.beyond(board.head, way)`, and its room is `len(room(board, cell))`.",
            "The least key comes first, so put a minus sign before `len` to get the most room first.",
        ),
        solution_edit=(
            SORT_PLACEHOLDER_CODE,
            """\
    safe.sort(key=lambda way: -len(
        room(board, board.beyond(board.head, way))))
""",
        ),
        game_link=GAME_LINK,
        goal=Goal("Score 27 on average.", target_mean=27, count_limit=MAX_STEP_COUNT),
    ),
    Lesson(
        lesson_id="5",
        title="Look ahead",
        instructions="""
`board.after(way)` is the board one step on. This bot takes the first way for which that board `is_safe`. A
snake that can reach its tail always has a way out.

`not` swaps `True` and `False`. `sorted` returns a sorted list, and `random.random()` a chance number from 0
to 1. `cost` is defined inside `bot`, so it can use `board`.
""",
        task=(
            "Have `is_safe` also check that the tail, `after.body[-1]`, is next to one of the cells in "
            "`room(after, after.head)`."
        ),
        starter_code="import random\n" + DISTANCE_CODE + FLOOD_FILL_CODE + LOOKAHEAD_BOT_CODE,
        hints=(
            "First, `return False` if `after.crashed`. Then store the room and the tail in variables.",
            "Loop over `DIRECTIONS`. `after.beyond(tail, way)` is a cell next to the tail.",
            "If that cell is `in` the room, `return True`. After the loop, `return False`.",
        ),
        solution_edit=(
            "    return not after.crashed\n",
            """\
    if after.crashed:
        return False
    cells = room(after, after.head)
    tail = after.body[-1]
    for way in DIRECTIONS:
        if after.beyond(tail, way) in cells:
            return True
    return False
""",
        ),
        game_link=GAME_LINK,
        goal=Goal("Score 45 on average, in 1,000 steps.", target_mean=45, count_limit=MAX_STEP_COUNT),
    ),
]
SNAKE_COURSE = Course(
    game_name="snake",
    default_mode_name="classic",
    decision_unit="step",
    lessons=BASICS_LESSONS + LESSONS,
    new_bot_code=DISTANCE_CODE + SAFE_MOVES_CODE + RETURN_BEST_MOVE_CODE,
)
