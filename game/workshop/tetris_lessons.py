"""The workshop's Tetris course.

The `*_CODE` constants are the fragments from which the starter code is assembled.
"""

from game.core.metrics import LINES, TIME
from game.workshop.course import Course, Goal, Lesson

DIG_GAME_LINK = "tetris/dig?lines=10"
CONSTANT_EVALUATOR_BOT_CODE = '''
def badness(placement):
    """How little you like it."""
    return 0


def bot(turn):
    """Each piece: which of its placements?"""
    best = min(turn.placements, key=badness)
    print(best.piece, "goes to", best.cells)
    return best
'''
HEIGHT_EVALUATOR_CODE = """
def badness(placement):
    stack = placement.after
    return max(stack.heights)
"""
WEIGHTED_EVALUATOR_CODE = """
def badness(placement):
    stack = placement.after
    pairs = zip(stack.heights, stack.heights[1:])
    bumps = sum(abs(left - right) for left, right in pairs)
    return 8 * stack.holes + 2 * sum(stack.heights) + bumps
"""
GREEDY_BOT_CODE = """

def bot(turn):
    return min(turn.placements, key=badness)
"""
LOOKAHEAD_BOT_CODE = '''

def outlook(placement):
    """How bad things would be one piece later, at best."""
    return badness(placement)


def bot(turn):
    likely = sorted(turn.placements, key=badness)[:4]
    return min(likely, key=outlook)
'''
LESSONS = [
    Lesson(
        lesson_id="1",
        title="Keep it low",
        instructions="""
If Python is new to you, start with the Snake workshop’s Basics.

A bot only chooses a placement, and the keys are pressed for it. `min` calls its `key` function, `badness`, on
every placement, and picks the one that gives the least. This bot likes them all alike.

`placement.cells` is four of `(x, y)`, where `y` counts up from the floor.
""",
        task="Make `badness` add up the `y` of the four cells, so that the lowest placement wins.",
        starter_code=CONSTANT_EVALUATOR_BOT_CODE,
        hints=(
            "Start a variable `total` at 0, add to it in a loop, and return it after the loop.",
            "A loop can unpack each tuple as it goes: `for x, y in placement.cells:`.",
        ),
        solution_edit=(
            "    return 0\n",
            "    total = 0\n    for x, y in placement.cells:\n        total = total + y\n    return total\n",
        ),
        game_link="tetris/sprint",
        goal=Goal("Clear 30 lines on average.", LINES, target_mean=30),
    ),
    Lesson(
        lesson_id="2",
        title="Mind the holes",
        instructions="""
To dig, you must not bury the gaps. So judge `placement.after`, the stack that a placement leaves.
`stack.holes` counts its covered cells, and `stack.heights` has the height of each of the ten columns.

`max` gives the largest item, and `sum` adds them all up. `range(9)` gives a loop the indexes 0 to 8.
""",
        task=(
            "Add up points for `stack.holes`, for `sum(stack.heights)`, and for the steps between columns. "
            "Multiply the holes by 3 or more: they matter most."
        ),
        starter_code=HEIGHT_EVALUATOR_CODE + GREEDY_BOT_CODE,
        hints=(
            "The step after column `x` is `abs(stack.heights[x] - stack.heights[x + 1])`. Add up all nine.",
            "Return one sum of the three parts. Start it with `8 * stack.holes`, and try other weights too.",
        ),
        solution_edit=(
            "    return max(stack.heights)\n",
            """\
    heights = stack.heights
    bumps = 0
    for x in range(9):
        bumps = bumps + abs(heights[x] - heights[x + 1])
    return 8 * stack.holes + 2 * sum(heights) + bumps
""",
        ),
        game_link=DIG_GAME_LINK,
        goal=Goal("Finish every game, in 30 seconds on average.", TIME, target_mean=30_000),
    ),
    Lesson(
        lesson_id="3",
        title="Look ahead",
        instructions="""
`placement.following` is where the next piece could then go. Looking that far is slow, so this bot sorts the
placements and looks only at the best four: `[:4]` keeps the first four of a list.

In `badness`, `[1:]` drops the first height, `zip` pairs each height with the next, and `sum(… for …)` adds
up a value for each pair.
""",
        task="Have `outlook` return the least `badness` of those, or a large number if there are none.",
        starter_code=WEIGHTED_EVALUATOR_CODE + LOOKAHEAD_BOT_CODE,
        hints=(
            "Start with `best = 9999`, and loop over `placement.following`.",
            "`min(a, b)` is the smaller of two numbers. Use it to lower `best`. Return that at the end.",
        ),
        solution_edit=(
            "    return badness(placement)\n",
            """\
    best = 9999
    for second in placement.following:
        best = min(best, badness(second))
    return best
""",
        ),
        game_link=DIG_GAME_LINK,
        goal=Goal("Finish every game, in 15 seconds on average.", TIME, target_mean=15_000),
    ),
]
TETRIS_COURSE = Course(
    game_name="tetris",
    default_mode_name="marathon",
    decision_unit="piece",
    lessons=LESSONS,
    new_bot_code=WEIGHTED_EVALUATOR_CODE + GREEDY_BOT_CODE,
)
