"""The Snake lessons for someone who has never programmed. Each adds one idea to those before it.

Lines of an example are at most 34 characters long, which is the width of the lesson panel.
"""

from game.workshop.course import Goal, Lesson

WALLS_LINK = "snake/walls?size=10x10"

RETURN_LESSON = Lesson(
    lesson_id="basics-1",
    title="Return a value",
    instructions="""
You will steer the snake by writing Python, in the editor. Press Run to see what the code there does now.

`def bot(board):` starts a function, a named piece of code. Before each step, the game runs the lines
under it that are indented, that is, start with spaces. `return` gives the game your answer:

    return "down"

Text in quotes is a string. The game knows four: `"up"`, `"down"`, `"left"` and `"right"`.
""",
    task="Change the string, so that the snake goes to the top. It will crash there, which is fine for now.",
    starter_code="""
def bot(board):
    return "right"
""",
    hints=(
        "Click in the editor, on line 2. Only the word between the quotes has to change.",
        "Delete `right` and type `up`, in small letters. Keep both quotes, and the spaces before `return`.",
    ),
    solution_edit=('"right"', '"up"'),
    game_link=WALLS_LINK,
    goal=Goal("Go up at every step.", rule_name="up", count_limit=20),
)

VARIABLE_LESSON = Lesson(
    lesson_id="basics-2",
    title="Variables",
    instructions="""
A variable is a name for a value. `=` stores the value, and later lines use the name, without quotes:

    animal = "snake"
    print(animal)

`print` shows a value in the console, under the editor: here, `snake`. Lines run from top to bottom.
Python skips a comment, which starts with `#`.

Press Run. You get an error, because `way` has no value yet. Errors break nothing.
""",
    task='On the empty line, store the string `"down"` in a variable named `way`.',
    starter_code="""
def bot(board):
    # Create the variable on the next line.
    \n    print(way)
    return way
""",
    hints=(
        "The name goes on the left of `=`, and the value on the right.",
        'Copy `animal = "snake"` with another name and string. It must start exactly above `print`.',
    ),
    solution_edit=("    # Create the variable on the next line.\n    \n", '    way = "down"\n'),
    game_link=WALLS_LINK,
    goal=Goal("Go down, using a variable.", rule_name="down", syntax_name="variable", count_limit=20),
)

IF_LESSON = Lesson(
    lesson_id="basics-3",
    title="Decide with if",
    instructions="""
`board` answers questions about the game: after the dot comes the question, with any details in parentheses.
Line 2 gets the square, or cell, to the right of the head. Line 3 asks whether it is free, which is `True` or
`False`.

`if` runs the lines indented under it only when a value is `True`:

    if is_hungry:
        return "left"
    return "down"

A `return` ends the function at once, so `"down"` is the answer only when `is_hungry` is `False`.
""",
    task='Under the comment, add an `if` that returns `"right"` when `right_is_free` is `True`.',
    starter_code="""
def bot(board):
    cell = board.beyond(board.head, "right")
    right_is_free = board.is_free(cell)
    print(right_is_free)
    # Add your if here.
    return "up"
""",
    hints=(
        "You need two new lines above the last one. Click at the end of the comment, and press Enter.",
        "The first is `if`, the variable’s name and a colon. The second is a `return`, indented further.",
    ),
    solution_edit=("    # Add your if here.\n", '    if right_is_free:\n        return "right"\n'),
    game_link=WALLS_LINK,
    goal=Goal("Go right as far as the wall, then up.", rule_name="right_until_blocked", count_limit=20),
)

COMPARISON_LESSON = Lesson(
    lesson_id="basics-4",
    title="Comparisons",
    instructions="""
A comparison gives `True` or `False`, so an `if` can use it. `==` asks whether two values are equal. It has
two signs, because one `=` stores a value.

    if animal == "snake":
        print("Hiss")
    else:
        print("Hello")

The `else` part is optional, and runs when the answer is `False`. `!=` means “not equal”. For numbers, `<` is
“less than” and `>` is “greater than”.

`board.heading` is the direction of the last step, such as `"right"`.
""",
    task='If the heading is `"right"`, return `"up"`. Otherwise, keep returning `"right"`.',
    starter_code="""
def bot(board):
    print(board.heading)
    # Add your if here.
    return "right"
""",
    hints=(
        "As in the last lesson, add an `if` with its own `return`, above the last line.",
        'Between `if` and the colon, compare `board.heading` with `"right"`, using `==`.',
    ),
    solution_edit=("    # Add your if here.\n", '    if board.heading == "right":\n        return "up"\n'),
    game_link=WALLS_LINK,
    goal=Goal("Climb a staircase: up, right, up, right.", rule_name="staircase", count_limit=20),
)

TUPLE_LESSON = Lesson(
    lesson_id="basics-5",
    title="Tuples",
    instructions="""
A tuple groups values in parentheses. A cell is a tuple of two numbers, `(x, y)`. `x` is the column, from 0
at the left. `y` is the row, from 0 at the top.

Two names before `=` unpack a tuple. Here, `width` becomes 4 and `height` 9. Numbers have no quotes.

    size = (4, 9)
    width, height = size

`board.head` is the head’s cell. Press Step a few times to watch it change.
""",
    task='Unpack `board.head` into `x` and `y`. If `x` is less than 7, return `"right"`.',
    starter_code="""
def bot(board):
    print(board.head)
    # Unpack the head here, and then add an if.
    return "down"
""",
    hints=(
        "Unpack as the example does, with `x, y` on the left of `=` and `board.head` on the right.",
        "On the next line, start an `if` with the comparison `x < 7`. Put a `return` under it.",
    ),
    solution_edit=(
        "    # Unpack the head here, and then add an if.\n",
        '    x, y = board.head\n    if x < 7:\n        return "right"\n',
    ),
    game_link=WALLS_LINK,
    goal=Goal("Go right to column 7, then down.", rule_name="down_in_column_7", count_limit=20),
)

LIST_LESSON = Lesson(
    lesson_id="basics-6",
    title="Lists",
    instructions="""
A list holds any number of items, in square brackets. An index picks one item, counting from 0:

    pets = ["cat", "dog", "eel"]
    print(pets[0])   # cat
    print(pets[2])   # eel
    print(pets[-1])  # the last

`board.foods` is a list of the cells with food. This bot goes to the row of `food`, and then along it. Here
the edges wrap round; press Stop to end a run.
""",
    task="Line 3 aims at a fixed cell. Replace `(0, 0)` with the first item of `board.foods`.",
    starter_code="""
def bot(board):
    print(board.foods)
    food = (0, 0)
    food_x, food_y = food
    x, y = board.head
    if food_y < y:
        return "up"
    if food_y > y:
        return "down"
    return "right"
""",
    hints=(
        "The first item of a list has the index 0, not 1.",
        "Write it like `pets[0]`, with `board.foods` as the list.",
    ),
    solution_edit=("(0, 0)", "board.foods[0]"),
    game_link="snake/classic?size=10x10&foods=3",
    goal=Goal("Always steer for the first food’s row.", rule_name="food_row", count_limit=40),
)

ARITHMETIC_LESSON = Lesson(
    lesson_id="basics-7",
    title="Arithmetic",
    instructions="""
Python calculates with `+`, `-`, `*` (times) and `/` (divided by). `abs` removes a minus sign, so it gives
the gap between two numbers, whichever is larger:

    print(2 - 6)       # -4
    print(abs(2 - 6))  # 4

This bot should move sideways when the food is more columns away than rows, and otherwise up or down. It can
still crash, because a snake can’t reverse.
""",
    task="On line 4, replace `0` with the gap between `food_x` and `x`. On line 5, do the same for `y`.",
    starter_code="""
def bot(board):
    x, y = board.head
    food_x, food_y = board.foods[0]
    gap_x = 0
    gap_y = 0
    print(gap_x, gap_y)
    if gap_x > gap_y:
        if food_x > x:
            return "right"
        return "left"
    if food_y > y:
        return "down"
    return "up"
""",
    hints=(
        "Subtract one variable from the other. With the food to the left, `food_x - x` is negative.",
        "Put the subtraction inside `abs( )`. Then do the same with `food_y` and `y`.",
    ),
    solution_edit=("gap_x = 0\n    gap_y = 0", "gap_x = abs(food_x - x)\n    gap_y = abs(food_y - y)"),
    game_link=WALLS_LINK,
    goal=Goal("Always close the larger gap to the food.", rule_name="larger_gap", count_limit=40),
)

FOR_LESSON = Lesson(
    lesson_id="basics-8",
    title="Repeat with for",
    instructions="""
A `for` loop runs its indented lines once for each item of a list. Each time, its variable holds the next
item:

    for pet in ["cat", "dog"]:
        print(pet)

That prints `cat`, then `dog`. A `return` inside a loop ends the loop too. Step line shows each line as it
runs.

This bot tries only one way. To indent several lines, select them and press Tab.
""",
    task="Replace line 3 with a loop that gives `way` each item of `ways`. Indent lines 4 to 6 under it.",
    starter_code="""
def bot(board):
    ways = ["up", "right", "down", "left"]
    way = "up"
    cell = board.beyond(board.head, way)
    if board.is_free(cell):
        return way
    return "up"  # only if no way is free
""",
    hints=(
        "The loop’s line has `for`, the variable, `in`, the list and a colon.",
        "After `for way in ways:`, the next three lines each need four more spaces.",
        "Leave the last line as it is. Inside the loop, it would return before the second way is tried.",
    ),
    solution_edit=(
        """\
    way = "up"
    cell = board.beyond(board.head, way)
    if board.is_free(cell):
        return way
""",
        """\
    for way in ways:
        cell = board.beyond(board.head, way)
        if board.is_free(cell):
            return way
""",
    ),
    game_link=WALLS_LINK,
    goal=Goal(
        "Always find a free way, with a loop.", rule_name="safe_move", syntax_name="for", count_limit=40
    ),
)

FUNCTION_LESSON = Lesson(
    lesson_id="basics-9",
    title="Your own functions",
    instructions="""
`def` defines a function. The names in its parentheses are parameters: variables that get their values when
the function is called, that is, used.

    def area(width, height):
        return width * height

This call gives `width` the value 2, and `height` 5:

    print(area(2, 5))  # 10

This bot takes a free step that brings the food nearer. It calls `distance`, which doesn’t exist yet.
""",
    task="At the top, define `distance(a, b)` for two cells. Return their gap in `x` plus their gap in `y`.",
    starter_code="""
# Define distance here.


def bot(board):
    food = board.foods[0]
    now = distance(board.head, food)
    choice = "up"
    for way in ["up", "right", "down", "left"]:
        cell = board.beyond(board.head, way)
        if board.is_free(cell):
            choice = way
            if distance(cell, food) < now:
                return way
    return choice
""",
    hints=(
        "Start with `def distance(a, b):`, at the left edge. The lines under it are indented.",
        "`a` and `b` are tuples. Unpack each: `ax, ay = a`, and likewise for `b`.",
        "The gap in `x` is `abs(ax - bx)`. Add the gap in `y`, and `return` the sum.",
    ),
    solution_edit=(
        "# Define distance here.\n",
        "def distance(a, b):\n    ax, ay = a\n    bx, by = b\n    return abs(ax - bx) + abs(ay - by)\n",
    ),
    game_link=WALLS_LINK,
    goal=Goal(
        "Approach the food safely, using your function.",
        rule_name="safe_approach",
        syntax_name="function",
        count_limit=40,
    ),
)

DICTIONARY_LESSON = Lesson(
    lesson_id="basics-10",
    title="Dictionaries",
    instructions="""
A dictionary is a table for looking things up. In its braces, each key has a colon and then a value. Square
brackets give a key’s value:

    legs = {"cat": 4, "hen": 2}
    print(legs["hen"])  # 2

A key that isn’t there is a `KeyError`. One dictionary can replace many `if`s. `left_of` should say where a
left turn leads from each heading. The snake will circle until you press Stop.
""",
    task="Add the two missing keys to `left_of`. Then return its value for `board.heading`.",
    starter_code="""
def bot(board):
    left_of = {
        "right": "up",
        "up": "left",
    }
    return board.heading
""",
    hints=(
        'The missing keys are `"left"` and `"down"`. Give each its own line, ending with a comma.',
        "The snake goes round: right, up, left, down, and right again.",
        "A key can come from a variable. Put `board.heading` in square brackets after `left_of`.",
    ),
    solution_edit=(
        "    }\n    return board.heading",
        '        "left": "down",\n        "down": "right",\n    }\n    return left_of[board.heading]',
    ),
    game_link=WALLS_LINK,
    goal=Goal(
        "Turn left at every step, using a dictionary.",
        rule_name="left_turn",
        syntax_name="dictionary",
        count_limit=12,
    ),
)

SET_LESSON = Lesson(
    lesson_id="basics-11",
    title="Sets",
    instructions="""
A set remembers which values it has been given. `add` puts one in, and `in` or `not in` asks about one:

    met = set()
    met.add("cat")
    print("cat" in met)      # True
    print("dog" not in met)  # True

`visited` is created outside `bot`, so it lasts from step to step. `board.highlight` colors its cells.
""",
    task="Add `board.head` to `visited` at each step. Return a way only if its cell is not in `visited`.",
    starter_code="""
visited = set()


def bot(board):
    # Add the head to the set here.
    board.highlight(visited, "skyblue")
    for way in ["up", "right", "down", "left"]:
        cell = board.beyond(board.head, way)
        if board.is_free(cell):
            return way
    return "up"
""",
    hints=(
        'Write the first part like `met.add("cat")`. Press Run: the snake should leave a trail.',
        "Under the `if`, add a second one that asks `cell not in visited`. Indent `return way` under that.",
    ),
    solution_edit=(
        """\
    # Add the head to the set here.
    board.highlight(visited, "skyblue")
    for way in ["up", "right", "down", "left"]:
        cell = board.beyond(board.head, way)
        if board.is_free(cell):
""",
        """\
    visited.add(board.head)
    board.highlight(visited, "skyblue")
    for way in ["up", "right", "down", "left"]:
        cell = board.beyond(board.head, way)
        if board.is_free(cell):
            if cell not in visited:
    """,
    ),
    game_link=WALLS_LINK,
    goal=Goal(
        "Go to a new cell whenever one is free, using a set.",
        rule_name="unvisited_cell",
        syntax_name="set",
        count_limit=40,
    ),
)

WHILE_LESSON = Lesson(
    lesson_id="basics-12",
    title="Repeat with while",
    instructions="""
`while` is an `if` that repeats: after its lines have run, it checks again. This prints 0, 1 and 2:

    n = 0
    while n < 3:
        print(n)
        n = n + 1

Something in the loop must change what it checks, or it never ends. `count_free` should count the free cells
in a straight line, but it looks at only one.
""",
    task="Change the `if` on line 4 to `while`. Inside the loop, also move `cell` one step further.",
    starter_code="""
def count_free(board, way):
    count = 0
    cell = board.beyond(board.head, way)
    if board.is_free(cell):
        count = count + 1
    return count


def bot(board):
    best = "up"
    for way in ["right", "down", "left"]:
        count = count_free(board, way)
        if count > count_free(board, best):
            best = way
    return best
""",
    hints=(
        "If your bot is stopped after 3 seconds, the loop is checking the same `cell` for ever.",
        "`board.beyond(cell, way)` is the next cell. Store it in `cell`, in line with `count = count + 1`.",
    ),
    solution_edit=(
        "    if board.is_free(cell):\n        count = count + 1\n",
        "    while board.is_free(cell):\n        count = count + 1\n        cell = board.beyond(cell, way)\n",
    ),
    game_link=WALLS_LINK,
    goal=Goal(
        "Always take the longest free line, using while.",
        rule_name="longest_line",
        syntax_name="while",
        count_limit=20,
    ),
)

SEARCH_LESSON = Lesson(
    lesson_id="basics-13",
    title="Breadth-first search",
    instructions="""
To find a shortest path, spread out from the food like a ripple, until you touch the head. A list serves as
the queue of cells to look at. `append` joins its end, and `pop(0)` takes from its front:

    queue = ["a"]
    queue.append("b")
    print(queue.pop(0))  # a

So nearer cells always come first. `len` counts a list’s items. The ripple also passes through the open sides
of this maze. When your bot works, press Step and see what each search reached, in blue.
""",
    task="At the comment: if `near` is free and not in `seen`, add it to `seen` and append it to `queue`.",
    starter_code="""
WAYS = ["up", "right", "down", "left"]


def bot(board):
    food = board.foods[0]
    seen = set()
    seen.add(food)
    queue = [food]
    while len(queue) > 0:
        cell = queue.pop(0)
        board.highlight(cell, "skyblue")
        for way in WAYS:
            if board.beyond(board.head, way) == cell:
                return way  # the search is at the head
        for way in WAYS:
            near = board.beyond(cell, way)
            # Spread to near here.
    return board.heading  # there is no path
""",
    hints=(
        "You need the two `if`s of the lesson on sets: `board.is_free(near)`, and `near not in seen`.",
        "Under both go two lines: `seen.add(near)`, and one like it that appends to `queue`.",
        "Without `seen`, cells would join the queue again and again, and the search might never end.",
    ),
    solution_edit=(
        "            # Spread to near here.\n",
        """\
            if board.is_free(near):
                if near not in seen:
                    seen.add(near)
                    queue.append(near)
""",
    ),
    game_link="snake/maze?maze=slalom&size=11x11",
    goal=Goal("Always take a shortest path to the food.", rule_name="shortest_path", count_limit=25),
)

BASICS_LESSONS = [
    RETURN_LESSON,
    VARIABLE_LESSON,
    IF_LESSON,
    COMPARISON_LESSON,
    TUPLE_LESSON,
    LIST_LESSON,
    ARITHMETIC_LESSON,
    FOR_LESSON,
    FUNCTION_LESSON,
    DICTIONARY_LESSON,
    SET_LESSON,
    WHILE_LESSON,
    SEARCH_LESSON,
]
