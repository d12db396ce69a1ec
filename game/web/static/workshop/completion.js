// Completion and signatures for the bot API. No option is selected until an arrow is pressed, so Enter starts a line.
import {
  acceptCompletion, autocompletion, completionStatus, selectedCompletionIndex, setSelectedCompletion,
} from "@codemirror/autocomplete";
import { globalCompletion, localCompletionSource } from "@codemirror/lang-python";
import { syntaxTree } from "@codemirror/language";
import { EditorView, showTooltip } from "@codemirror/view";
import { createTypeInference } from "./type_inference.js";

const THEME = EditorView.theme({
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "inherit", maxWidth: "min(26rem, 85vw)", minWidth: "min(20rem, 75vw)", maxHeight: "7.5em", color: "var(--ink)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--ink)", color: "var(--panel)" },
  "@media (any-pointer: coarse)": { ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: ".4em" } },
  ".cm-completionDetail": { fontStyle: "normal", opacity: 0.8 },
  ".cm-completionMatchedText": { textDecoration: "none", fontWeight: "700" },
  ".cm-tooltip.cm-completionInfo, .cm-signature": { padding: ".25rem .5rem", font: ".8rem/1.3 system-ui, sans-serif", whiteSpace: "normal" },
  ".cm-signature": { maxWidth: "min(26rem, 75vw)", pointerEvents: "none" },
  ".cm-signature code": { display: "block", color: "var(--ink)", fontFamily: "var(--mono)" },
  ".cm-signature b": { textDecoration: "underline" },
});

// By default the description covers the list or the cursor when the editor is narrow. This puts it under the list.
const positionInfo = () => ({ style: "position: static; width: 0; min-width: 100%; border-width: 1px 0 0" });

const formatDescription = (member) => member.description.replaceAll("`", "");
const createElement = (tagName, properties) => Object.assign(document.createElement(tagName), properties);
const restrictToExplicit = (source) => (context) => (context.explicit ? source(context) : null);

function createOption(member) {
  const parameterText = member.parameters ? `(${member.parameters.join(", ")}) → ` : "";
  return { label: member.name, detail: parameterText + member.type_text, info: formatDescription(member) };
}

function completeMember(context, members) {
  const match = context.matchBefore(/\.\w*/);
  const dot = match && syntaxTree(context.state).resolveInner(match.from + 1, -1);
  if (dot?.name !== "." || dot.parent.name !== "MemberExpression") return null;
  const options = createTypeInference(context.state, members).listMembers(dot.prevSibling).map(createOption);
  // A finished name closes the list, so that the arrows move the cursor again.
  if (!context.explicit && options.some(({ label }) => label === match.text.slice(1))) return null;
  return { from: match.from + 1, options };
}

function renderSignature(member, argumentIndex) {
  const code = createElement("code");
  const parameters = member.parameters.flatMap((parameter, index) => [
    index > 0 ? ", " : "",
    index === argumentIndex ? createElement("b", { textContent: parameter }) : parameter,
  ]);
  code.append(member.name, "(", ...parameters, ") → ", member.type_text);
  const dom = createElement("div", { className: "cm-signature" });
  dom.append(code, formatDescription(member));
  return { dom };
}

// Return a tooltip for the innermost call of an API method that contains the cursor, or null.
function createSignatureTooltip(state, members) {
  const { head, empty } = state.selection.main;
  for (let node = syntaxTree(state).resolveInner(head, -1); node && empty; node = node.parent) {
    if (node.name !== "ArgList" || (head >= node.to && node.lastChild.name === ")")) continue;
    const member = createTypeInference(state, members).findMember(node.prevSibling);
    if (!member?.parameters) continue;
    const argumentIndex = node.getChildren(",").filter((comma) => comma.to <= head).length;
    return { pos: node.from, above: true, create: () => renderSignature(member, argumentIndex) };
  }
  return null;
}

// Insert the selected option, or else the first. Return whether a list was open.
export function acceptOption(view) {
  if (completionStatus(view.state) !== "active") return false;
  if (selectedCompletionIndex(view.state) === null) view.dispatch({ effects: setSelectedCompletion(0) });
  return acceptCompletion(view);
}

// API members are offered after a dot. Python's own names and the bot's variables wait for Ctrl+Space.
export function createCompletionExtension(members) {
  const sources = [
    (context) => completeMember(context, members),
    restrictToExplicit(localCompletionSource),
    restrictToExplicit(globalCompletion),
  ];
  return [
    THEME,
    autocompletion({ override: sources, selectOnOpen: false, icons: false, interactionDelay: 0, positionInfo }),
    showTooltip.compute(["doc", "selection"], (state) => createSignatureTooltip(state, members)),
  ];
}
