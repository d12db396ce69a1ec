"""Short programs that the monkey and soak tests run in the workshop and enter in tournaments."""

SNAKE_BOT = """WAYS = ["up", "right", "down", "left"]

def list_free_ways(board):
    return [way for way in WAYS if board.is_free(board.beyond(board.head, way))]

def bot(board):
    cells = [board.head, board.foods[0]]
    board.highlight(cells[1], "red")
    ways = list_free_ways(board)
    print(ways)
    return ways[0] if ways and len(board.body) < 6 else board.heading
"""
STRAIGHT_SNAKE_BOT = "def bot(board):\n    return board.heading\n"
TETRIS_BOT = """def bot(state):
    placements = list(state.placements)
    print(len(placements))
    return placements[0]
"""
RAISING_BOT = "def bot(state):\n    divisor = 0\n    return 1 / divisor\n"
INVALID_SYNTAX_BOT = "def bot(state)\n    return <b>\n"
NONTERMINATING_BOT = "def bot(state):\n    while True:\n        pass\n"
DROP_FILES_SCRIPT = """codesByFilename => {
  const dataTransfer = new DataTransfer();
  for (const [name, code] of Object.entries(codesByFilename)) dataTransfer.items.add(new File([code], name));
  window.tournament?.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
}"""


def drop_bots(page, codes_by_filename):
    """Drop files on the tournament. Unlike `set_input_files`, this leaves no handle that retains nodes."""
    page.evaluate(DROP_FILES_SCRIPT, codes_by_filename)


def create_upload(filename, code):
    """Return a file in the format of Playwright's `set_input_files`."""
    return {"name": filename, "mimeType": "", "buffer": code.encode()}
