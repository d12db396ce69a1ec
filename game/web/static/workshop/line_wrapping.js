// Wraps long lines on a touch screen or in a narrow window. The rest of a wrapped line hangs under its indentation.
import { countColumn } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { INDENT_WIDTH } from "./text_repairs.js";

const WRAPPING_QUERY = "(any-pointer: coarse), (max-width: 69.99rem)";
const HANGING_COLUMN_COUNT = 2;
const MAX_HANGING_COLUMN_COUNT = 18;

// CodeMirror detects wrapping from the computed style, so a media query can switch it.
const THEME = EditorView.theme({
  [`@media ${WRAPPING_QUERY}`]: {
    ".cm-content": { whiteSpace: "break-spaces", overflowWrap: "anywhere", flexShrink: 1 },
    ".cm-line": { paddingLeft: "calc(6px + var(--hang, 0ch))", textIndent: "calc(-1 * var(--hang, 0ch))" },
  },
});

function createHangingIndents({ doc }) {
  const decorations = [];
  let position = 0;
  for (const text of doc.iterLines()) {
    const [indentation] = text.match(/^\s*/);
    const columnCount = Math.min(countColumn(indentation, INDENT_WIDTH) + HANGING_COLUMN_COUNT, MAX_HANGING_COLUMN_COUNT);
    // A negative text-indent would move the tab stops.
    if (!indentation.includes("\t")) decorations.push(Decoration.line({ attributes: { style: `--hang: ${columnCount}ch` } }).range(position));
    position += text.length + 1;
  }
  return Decoration.set(decorations);
}

export const lineWrappingExtension = [THEME, EditorView.decorations.compute(["doc"], createHangingIndents)];
