// Underlines what runner/lint_server.py finds. That runs in a second sandbox, so it and a bot never wait for each other.
import { linter } from "@codemirror/lint";
import { EditorView } from "@codemirror/view";

const PYFLAKES_ASSET_NAME = "workshop/pyflakes.zip";
// The plain checkout has no copy of pyflakes, so it downloads the release that pyproject.toml pins.
const PYFLAKES_WHEEL_URL = "https://files.pythonhosted.org/packages/d4/d7/f1b7db88d8e4417c5d47adad627a93547f44bdc9028372dbd2313f34a855/pyflakes-3.2.0-py2.py3-none-any.whl";
const LINT_DELAY_MS = 500;
const RETRY_DELAY_MS = 30_000;

const formatUnderline = (colorName) => ({
  background: "none", textDecoration: `underline wavy var(--${colorName})`, textDecorationSkipInk: "none", textUnderlineOffset: ".2em",
});
// The default underline is a data: image in a fixed color.
const THEME = EditorView.theme({
  ".cm-lintRange-error": formatUnderline("warning"),
  ".cm-lintRange-warning": formatUnderline("soft"),
  ".cm-diagnostic": { maxWidth: "26rem", color: "var(--ink)", font: ".85rem/1.3 system-ui, sans-serif" },
  ".cm-panel.cm-panel-lint ul [aria-selected]": { background: "var(--line)", color: "var(--ink)" },
});

async function downloadPyflakes() {
  const url = arcade.assetUrls[PYFLAKES_ASSET_NAME] ?? PYFLAKES_WHEEL_URL;
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} returned status ${response.status}.`);
  return { "pyflakes.zip": await response.arrayBuffer() };
}

function convertDiagnostic(doc, { line_number: lineNumber, start, end, severity, message }) {
  const line = doc.line(lineNumber);
  return { from: line.from + start, to: line.from + end, severity, message };
}

// The sandbox starts once the code has been edited and `enable` has been called, so reading and running cost nothing.
export function createLinter() {
  const sandbox = arcade.sandbox(document.createElement("progress"), "linter", downloadPyflakes);
  let enable = null;
  const enabledPromise = new Promise((resolve) => { enable = resolve; });
  let lastRequest = enabledPromise;
  let hasEdit = false;
  let isClosed = false;
  let retryTimeMs = 0;

  async function requestDiagnostics(view, doc) {
    if (isClosed || doc !== view.state.doc || performance.now() < retryTimeMs) return [];
    try {
      return JSON.parse(await sandbox.sendRequest(doc.toString())).map((diagnostic) => convertDiagnostic(doc, diagnostic));
    } catch {
      retryTimeMs = performance.now() + RETRY_DELAY_MS; // Run still reports errors
      return [];
    }
  }

  // Requests run one at a time, and one whose text is outdated by its turn is skipped.
  function lintDocument(view) {
    if (!hasEdit) return [];
    const { doc } = view.state;
    lastRequest = lastRequest.then(() => requestDiagnostics(view, doc));
    return lastRequest;
  }

  return {
    extension: [
      THEME,
      EditorView.updateListener.of(({ docChanged }) => { hasEdit ||= docChanged; }),
      linter(lintDocument, { delay: LINT_DELAY_MS }),
    ],
    enable,
    close() {
      isClosed = true;
      sandbox.close();
    },
  };
}
