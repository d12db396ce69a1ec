"""Runs npm's tetris-fumen as the reference implementation, and generates page specifications for it."""

import json
import subprocess
from pathlib import Path

from game.tetris.playfield import GARBAGE, WIDTH
from game.tetris.trainer.fumen import COLORS, FIELD_ROW_COUNT

PROJECT_ROOT = Path(__file__).parents[3]
ORACLE_SCRIPT = """
const { decoder, encoder, Field } = require("tetris-fumen");
const inputs = JSON.parse(require("fs").readFileSync(0, "utf8"));
const createPage = ({ field, garbageRow, ...properties }) =>
  field === undefined ? properties : { field: Field.create(field, garbageRow), ...properties };
const getCells = page => page.mino().positions().sort((a, b) => a.x - b.x || a.y - b.y);
console.log(JSON.stringify(inputs.map(input => {
  const code = Array.isArray(input) ? encoder.encode(input.map(createPage)) : input;
  return [code, decoder.decode(code).map(page => [
    page.field.str({ reduced: false, separator: "", garbage: false }).padStart(230, "_"),
    page.operation ? getCells(page).map(({ x, y }) => [x, y]) : [],
    page.comment,
  ])];
})));
"""
SYMBOLS_BY_CELL = {"": "_", GARBAGE: "X"}


def run_oracle(inputs):
    """Return [code, pages] for each of `inputs`, which is a code or a list of page specifications.

    Each returned page is [field, piece cells, comment].
    """
    command = ["node", "-e", ORACLE_SCRIPT]
    return json.loads(subprocess.check_output(command, input=json.dumps(inputs).encode(), cwd=PROJECT_ROOT))


def encode_with_oracle(*page_specs):
    [(code, _)] = run_oracle([list(page_specs)])
    return code


def decode_with_oracle(code):
    [(_, pages)] = run_oracle([code])
    return pages


def format_cells(rows):
    """Return `rows` as one string in tetris-fumen's symbols."""
    return "".join(SYMBOLS_BY_CELL.get(cell, cell.upper()) for row in rows for cell in row)


def format_field(rows):
    """Return the result of `format_cells`, padded to the height of a fumen field."""
    return format_cells(rows).rjust(FIELD_ROW_COUNT * WIDTH, "_")


def create_piece_spec(piece_type, x, y=0):
    """Return the specification of a page with one piece, in its spawn rotation."""
    return {"operation": {"type": piece_type, "rotation": "spawn", "x": x, "y": y}}


def create_random_page_spec(random_generator, pieces):
    """Return a page with random flags, field, comment and a piece from `pieces`."""
    flags = {flag: random_generator.random() < 0.2 for flag in ("rise", "mirror")}
    page_spec = {"flags": flags | {"lock": random_generator.random() < 0.9}}
    if random_generator.random() < 0.3:
        density = random_generator.choice((0.2, 0.9, 1))
        cells = []
        for _ in range(WIDTH * random_generator.randrange(1, 25)):
            color = random_generator.choice(COLORS[1:])
            cells.append(color if random_generator.random() < density else "")
        page_spec |= {"field": format_cells([cells[WIDTH:]]), "garbageRow": format_cells([cells[:WIDTH]])}
    if random_generator.random() < 0.8:
        page_spec["operation"] = {
            "rotation": random_generator.choice(["spawn", "right", "reverse", "left"]),
            "x": random_generator.randint(2, 7),
            "y": random_generator.randint(2, 20),
            "type": random_generator.choice(pieces),
        }
    if random_generator.random() < 0.2:
        quiz = f"#Q=[{random_generator.choice(['', pieces[0]])}]({pieces[1]}){pieces[2:]}"
        comments = ["", "é😀 <b>100%u テト", "%41", quiz, quiz, quiz + ";done"]
        page_spec["comment"] = random_generator.choice(comments)
    return page_spec
