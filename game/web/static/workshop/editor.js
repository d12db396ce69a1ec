// The workshop's code editor. The build bundles this module with CodeMirror (see site_builder/script_bundler.py).
import * as commands from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorState, Prec, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, tooltips } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { acceptOption, createCompletionExtension } from "./completion.js";
import { createDebuggerExtension } from "./debugger_extension.js";
import { lineWrappingExtension } from "./line_wrapping.js";
import { createLinter } from "./linting.js";
import "./menus.js";
import { whitespaceExtension } from "./whitespace.js";

EditorView.EDIT_CONTEXT = false; // Chromium never frees an EditContext, nor the screen that contains it

const formatTint = (colorName, percent) => `color-mix(in srgb, var(--${colorName}) ${percent}%, #0000)`;

// CodeMirror never removes a theme's rules, so these are created once.
const THEME = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "inherit" },
  ".cm-gutters, .cm-panels, .cm-tooltip": { background: "var(--panel)", color: "var(--soft)", borderColor: "var(--line)" },
  ".cm-cursor": { borderColor: "var(--ink)" },
  ".cm-activeLine, .cm-activeLineGutter": { background: formatTint("ink", 4) },
  ".cm-selectionBackground": { background: formatTint("accent", 25) + " !important" },
  ".cm-button, .cm-textfield, .cm-panel.cm-search label": { background: "none", color: "var(--ink)", fontSize: ".8rem" },
  ".cm-line.faulty": { background: formatTint("warning", 14), boxShadow: "inset 3px 0 var(--warning)" },
});
const HIGHLIGHT_STYLE = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool], color: "var(--keyword)" },
  { tag: tags.literal, color: "var(--warning)" },
  { tag: [tags.string, tags.escape], color: "var(--green)" },
  { tag: tags.comment, color: "var(--soft)" },
]);

// Marks the line that raised an error, until the next edit.
const setErrorLine = StateEffect.define();
const errorLineField = StateField.define({
  create: () => Decoration.none,
  update: (decorations, { effects, docChanged }) =>
    effects.find((effect) => effect.is(setErrorLine))?.value ?? (docChanged ? Decoration.none : decorations),
  provide: (field) => EditorView.decorations.from(field),
});

// Unlike `file.text()`, this decodes UTF-16 too, and rejects binary files.
async function readTextFile(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  if (text.includes("\0")) throw new TypeError("The file contains a NUL character, so it isn’t text.");
  return text;
}

// The listener gets "edit" after each change, "run" for Ctrl+Enter, and "overflow" for an edit past `maxLength`.
// `apiJson` describes the bot API, for completion.
arcade.editor = async (maxLength, apiJson) => {
  let view = null;
  let listener = null;

  function handleKeydown({ key, ctrlKey, metaKey, shiftKey }) {
    if (key === "Enter" && (ctrlKey || metaKey)) {
      listener("run");
      return true;
    }
    // After Escape, CodeMirror doesn't pass Tab to its handlers, so focus moves on.
    return key === "Tab" && (shiftKey ? commands.indentLess(view) : acceptOption(view) || commands.indentMore(view));
  }

  function checkLength({ newDoc, startState }) {
    const isAllowed = newDoc.length <= Math.max(maxLength, startState.doc.length);
    if (!isAllowed) listener("overflow");
    return isAllowed;
  }

  const debuggerExtension = createDebuggerExtension(() => view);
  const linter = createLinter();
  const extensions = [
    debuggerExtension.extension,
    basicSetup,
    python(),
    whitespaceExtension,
    lineWrappingExtension,
    createCompletionExtension(JSON.parse(apiJson)),
    linter.extension,
    tooltips({ tooltipSpace: ({ dom }) => dom.getBoundingClientRect() }),
    errorLineField,
    THEME,
    syntaxHighlighting(HIGHLIGHT_STYLE),
    EditorView.contentAttributes.of({ "aria-label": "Your bot’s code. To leave, press Escape and then Tab.", tabindex: "0" }),
    EditorView.updateListener.of((update) => update.docChanged && queueMicrotask(() => listener("edit"))),
    EditorState.changeFilter.of(checkLength),
    Prec.highest(EditorView.domEventHandlers({ keydown: handleKeydown })),
  ];

  return {
    // In a shadow root, CodeMirror uses constructed stylesheets, which the content security policy allows.
    mount(container, newListener) {
      view = new EditorView({ parent: container.attachShadow({ mode: "open" }) });
      listener = newListener;
    },
    setText: (doc) => view.setState(EditorState.create({ doc, extensions })), // clears the undo history
    // Neither a NUL nor a lone surrogate can be passed to Python.
    getText: () => view.state.doc.toString().replace(/[\0\p{Surrogate}]/gu, "\ufffd"),
    runCommand(name) {
      commands[name](view);
      view.focus();
    },
    // A `lineNumber` outside the document clears the mark.
    markErrorLine(lineNumber) {
      const { doc } = view.state;
      if (lineNumber < 1 || lineNumber > doc.lines) return view.dispatch({ effects: setErrorLine.of(Decoration.none) });
      const position = doc.line(lineNumber).from;
      const decorations = Decoration.set(Decoration.line({ class: "faulty" }).range(position));
      view.dispatch({ effects: [setErrorLine.of(decorations), EditorView.scrollIntoView(position)] });
    },
    readTextFile,
    enableLinting: () => linter.enable(),
    debugger: debuggerExtension.controls,
    // Python references this object, which references Python's listener. Neither garbage collector sees that cycle.
    close() {
      linter.close();
      view?.destroy();
      view = null;
      listener = () => {};
    },
  };
};
