// Runs the Python source on standard input under the page's MicroPython build.
// The source can import the game package and tools.simulation.
import fs from "node:fs";
import { loadMicroPython } from "@micropython/micropython-webassembly-pyscript/micropython.mjs";

const PROJECT_URL = new URL("../", import.meta.url);
const STDIN_DESCRIPTOR = 0;
const CHUNK_SEPARATOR = "\f";

const interpreter = await loadMicroPython();
const modulePaths = fs
  .readdirSync(new URL("game", PROJECT_URL), { recursive: true })
  .filter((path) => path.endsWith(".py"))
  .map((path) => "game/" + path.replaceAll("\\", "/"));
for (const path of [...modulePaths, "tools/simulation.py"]) {
  interpreter.FS.mkdirTree("/" + path.slice(0, path.lastIndexOf("/")));
  interpreter.FS.writeFile("/" + path, fs.readFileSync(new URL(path, PROJECT_URL)));
}
interpreter.FS.writeFile("/__future__.py", fs.readFileSync(new URL("game/web/future.py", PROJECT_URL)));

// Each chunk is a separate call, because MicroPython collects garbage only between calls from JavaScript.
for (const chunk of fs.readFileSync(STDIN_DESCRIPTOR, "utf8").split(CHUNK_SEPARATOR)) {
  interpreter.runPython(chunk);
}
