"""static/workshop/text_repairs.js, under Node."""

import json
import subprocess

from game.site_builder.paths import PACKAGE_DIRECTORY, STATIC_DIRECTORY

REPAIR_SCRIPT = """
import { readFileSync } from "node:fs";
const applyRepair = (code, { from, to, insert }) => code.slice(0, from) + insert + code.slice(to);
const repairCode = (code) => findRepairs(code).reduceRight(applyRepair, code);
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(repairCode)));
"""
REPAIRED_CODES = {
    "if x:\n\tif y:\n\t\tz\n  \tw": "if x:\n    if y:\n        z\n    w",
    "if\u00a0x:\n\u00a0\u00a0y\u200b": "if x:\n  y",
    "x = “a\u00a0# b”, ‘it’s’, „c“": 'x = "a\u00a0# b", \'it’s\', "c"',
    "x = \"up”\ny = ‘up'": "x = \"up\"\ny = 'up'",
    "“””a\n\tb”””": '"""a\n\tb"""',
}
INTACT_CODES = [
    "x = '“a”\t\u00a0', \"it’s\"  # “b”\u00a0isn't",
    'x = """\n\t“a”\n"""',
    'x = """never closed\n\t“a”',
    'x = "\\"\u00a0"',
    'x = f"{names["a\u00a0“b”"]}"',
    'x = f"' + "{a}" * 5000,
]


def repair_codes(codes):
    script = (STATIC_DIRECTORY / "workshop/text_repairs.js").read_text("utf-8") + REPAIR_SCRIPT
    command = ["node", "--input-type=module", "--eval", script]
    process = subprocess.run(
        command, input=json.dumps(codes), capture_output=True, encoding="utf-8", check=True
    )
    return json.loads(process.stdout)


def test_characters_outside_strings_are_repaired():
    assert repair_codes(list(REPAIRED_CODES)) == list(REPAIRED_CODES.values())


def test_strings_comments_and_valid_modules_are_unchanged():
    codes = INTACT_CODES + [path.read_text("utf-8") for path in PACKAGE_DIRECTORY.glob("workshop/*.py")]
    assert repair_codes(codes) == codes
