// Repairs pasted code. Code from a file, a link or a draft is not changed unasked: its faults are marked, with a button.
import { indentUnit } from "@codemirror/language";
import { EditorState, StateField } from "@codemirror/state";
import { Decoration, EditorView, showPanel } from "@codemirror/view";
import { INDENT_WIDTH, findRepairs, isTabIndented } from "./text_repairs.js";

const REPAIR_MESSAGE = "This code has tabs, special spaces or curly quotes.";
const REPAIRABLE_MARK = Decoration.mark({ class: "cm-repairable" });
const THEME = EditorView.theme({
  ".cm-repairable": { background: "color-mix(in srgb, var(--warning) 14%, #0000)", outline: "1px dotted var(--warning)", outlineOffset: "-2px" },
  ".cm-repair": { display: "flex", gap: ".5rem", alignItems: "center", justifyContent: "space-between", padding: ".25rem .5rem", color: "var(--ink)", font: ".85rem/1.2 system-ui, sans-serif" },
  ".cm-repair .cm-button": { minHeight: "2rem", borderRadius: ".4rem", cursor: "pointer" },
});

const repairsField = StateField.define({
  create: (state) => findRepairs(state.doc.toString()),
  update: (repairs, { docChanged, newDoc }) => (docChanged ? findRepairs(newDoc.toString()) : repairs),
});

// Repair what was pasted. In tab-indented code repair everything, or tabs and spaces would mix.
function repairPaste(transaction) {
  if (!transaction.isUserEvent("input.paste") && !transaction.isUserEvent("input.drop")) return transaction;
  const pastedRanges = [];
  transaction.changes.iterChangedRanges((_from, _to, from, to) => pastedRanges.push({ from, to }));
  const isRepairingAll = isTabIndented(transaction.startState.doc.toString());
  const isPasted = (repair) => pastedRanges.some(({ from, to }) => repair.from >= from && repair.to <= to);
  const changes = findRepairs(transaction.newDoc.toString()).filter((repair) => isRepairingAll || isPasted(repair));
  return [transaction, { changes, sequential: true }];
}

function createRepairPanel(view) {
  const button = Object.assign(document.createElement("button"), { className: "cm-button", textContent: "Repair" });
  button.onclick = () => {
    view.dispatch({ changes: view.state.field(repairsField) });
    view.focus();
  };
  const dom = Object.assign(document.createElement("div"), { className: "cm-repair" });
  dom.append(REPAIR_MESSAGE, button);
  return { dom, top: true };
}

export const whitespaceExtension = [
  THEME,
  repairsField,
  EditorState.transactionFilter.of(repairPaste),
  indentUnit.compute(["doc"], ({ doc }) => (isTabIndented(doc.toString()) ? "\t" : " ".repeat(INDENT_WIDTH))),
  EditorView.decorations.from(repairsField, (repairs) => Decoration.set(repairs.map(({ from, to }) => REPAIRABLE_MARK.range(from, to)))),
  showPanel.from(repairsField, (repairs) => (repairs.length > 0 ? createRepairPanel : null)),
];
