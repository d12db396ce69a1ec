// The debugger's part of the editor: a gutter of breakpoints, the current line, and their keys.
import { Prec, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter, keymap, lineNumbers } from "@codemirror/view";

const THEME = EditorView.theme({
  ".cm-breakpoints .cm-gutterElement": { display: "grid", placeItems: "start center", width: "1.1em", paddingLeft: ".25em" },
  ".cm-breakpoints .cm-gutterElement, .cm-lineNumbers": { cursor: "pointer" },
  ".cm-breakpoints .cm-gutterElement::before": {
    content: '""', width: ".8em", height: ".8em", marginTop: ".35em", borderRadius: "50%",
    background: "var(--warning)", opacity: 0, forcedColorAdjust: "none",
  },
  "@media (hover: hover)": { ".cm-breakpoints .cm-gutterElement:hover:not(.breakpoint)::before": { opacity: 0.35 } },
  ".cm-breakpoints .cm-gutterElement.breakpoint::before": { opacity: 1 },
  ".cm-line.current-line": {
    background: "color-mix(in srgb, var(--o) 14%, #0000)", boxShadow: "inset 3px 0 var(--bonus)",
    outline: "1px solid #0000", outlineOffset: "-1px", // visible with forced colors
  },
});
const BREAKPOINT_MARKER = new (class extends GutterMarker { elementClass = "breakpoint"; })();
const CURRENT_LINE_DECORATION = Decoration.line({ class: "current-line" });
const SCROLL_MARGIN_PX = 40;

const createMarkers = (lineStarts) => RangeSet.of([...new Set(lineStarts)].map((from) => BREAKPOINT_MARKER.range(from)), true);

// The start of each line that has a breakpoint. A breakpoint moves with its line, and is deleted with it.
const toggleBreakpoint = StateEffect.define();
const breakpointField = StateField.define({
  create: () => [],
  update(lineStarts, { changes, docChanged, effects, startState, newDoc }) {
    if (docChanged) {
      const remainingLines = lineStarts.map((from) => startState.doc.lineAt(from)).filter((line) => !isDeleted(line, changes));
      const textStarts = remainingLines.map(({ from, text }) => from + text.length - text.trimStart().length);
      lineStarts = [...new Set(textStarts.map((position) => newDoc.lineAt(changes.mapPos(position, 1)).from))];
    }
    for (const { value } of effects.filter((effect) => effect.is(toggleBreakpoint))) {
      lineStarts = lineStarts.includes(value) ? lineStarts.filter((from) => from !== value) : [...lineStarts, value];
    }
    return lineStarts;
  },
});

// Return whether one of `changes` removes all of `line` and an adjacent line break.
function isDeleted(line, changes) {
  let isRemoved = false;
  changes.iterChangedRanges((from, to) => {
    isRemoved ||= from <= line.from && to >= line.to && to - from > line.length;
  });
  return isRemoved;
}

// Marks the line at which the bot is stopped, until the next edit.
const setCurrentLine = StateEffect.define();
const currentLineField = StateField.define({
  create: () => Decoration.none,
  update: (decorations, { effects, docChanged }) =>
    effects.find((effect) => effect.is(setCurrentLine))?.value ?? (docChanged ? Decoration.none : decorations),
  provide: (field) => EditorView.decorations.from(field),
});

// Return the `extension` for the editor that `getView()` returns, and the `controls` for widgets/debugger_panel.py.
// The listener gets "breakpoints" when one is toggled, and "step_line" for F10.
export function createDebuggerExtension(getView) {
  let listener = null;

  function toggleBreakpointAt(view, position) {
    const { from, number } = view.state.doc.lineAt(position);
    const action = view.state.field(breakpointField).includes(from) ? "removed from" : "set on";
    view.dispatch({ effects: [toggleBreakpoint.of(from), EditorView.announce.of(`Breakpoint ${action} line ${number}.`)] });
    listener?.("breakpoints");
    return true;
  }

  function handleStepKey() {
    listener?.("step_line");
    return true;
  }

  const domEventHandlers = { mousedown: (view, line, event) => event.button === 0 && toggleBreakpointAt(view, line.from) };
  const handleToggleKey = (view) => toggleBreakpointAt(view, view.state.selection.main.head);
  const extension = [
    breakpointField,
    currentLineField,
    THEME,
    Prec.high(gutter({
      class: "cm-breakpoints",
      renderEmptyElements: true,
      markers: (view) => createMarkers(view.state.field(breakpointField)),
      domEventHandlers,
    })),
    lineNumbers({ domEventHandlers }),
    keymap.of([
      { key: "F9", run: handleToggleKey },
      { key: "Mod-b", run: handleToggleKey },
      { key: "F10", run: handleStepKey },
    ]),
  ];

  const controls = {
    setListener(newListener) {
      listener = newListener;
    },
    // Return the line numbers, separated by spaces.
    getBreakpoints() {
      const { state } = getView();
      return state.field(breakpointField).map((from) => state.doc.lineAt(from).number).join(" ");
    },
    // A `lineNumber` outside the document clears the mark. Only the editor scrolls, never the page.
    markCurrentLine(lineNumber) {
      const view = getView();
      if (lineNumber < 1 || lineNumber > view.state.doc.lines) return view.dispatch({ effects: setCurrentLine.of(Decoration.none) });
      const position = view.state.doc.line(lineNumber).from;
      view.dispatch({ effects: setCurrentLine.of(Decoration.set(CURRENT_LINE_DECORATION.range(position))) });
      const { top, bottom } = view.lineBlockAt(position);
      const scroller = view.scrollDOM;
      const minScrollTop = bottom + SCROLL_MARGIN_PX - scroller.clientHeight;
      scroller.scrollTop = Math.min(top - SCROLL_MARGIN_PX, Math.max(scroller.scrollTop, minScrollTop));
    },
  };
  return { extension, controls };
}
