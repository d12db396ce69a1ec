// Infers which class of the bot API an expression has, from the editor's syntax tree.
// A type is `{ className, isCollection }`, or null if it is not from the API.
import { syntaxTree } from "@codemirror/language";

const MAX_INFERENCE_DEPTH = 20;
const ITEM_FUNCTION_PATTERN = /^(min|max|next|(random\.)?choice)$/; // these return an item of their first argument
const COLLECTION_FUNCTION_PATTERN = /^(sorted|list|tuple|set|reversed|iter)$/;
const COLLECTION_TYPE_PATTERN = /^(list|tuple)\[/;
const COMPREHENSION_PATTERN = /ComprehensionExpression$/;

const getItemType = (type) => (type?.isCollection ? { className: type.className, isCollection: false } : null);

// `members` is as from `format_completion_data` in workshop/api_reference.py.
export function createTypeInference(state, members) {
  const classNames = [...new Set(members.map((member) => member.class_name))].filter(Boolean);
  const getText = (node) => state.sliceDoc(node.from, node.to);
  const getFirstArgument = (argumentList) => argumentList?.firstChild?.nextSibling;

  function parseType(typeText) {
    const className = typeText.match(/\w+/g).find((name) => classNames.includes(name));
    return className ? { className, isCollection: COLLECTION_TYPE_PATTERN.test(typeText) } : null;
  }

  // `placement` and `best_placement` are taken for a Placement.
  function guessTypeFromName(name) {
    const className = classNames.find((candidate) => name.split("_").includes(candidate.toLowerCase()));
    return className ? { className, isCollection: false } : null;
  }

  function listMembers(node, depth = 0) {
    const type = inferType(node, depth + 1);
    return type && !type.isCollection ? members.filter((member) => member.class_name === type.className) : [];
  }

  // Return the member that `node` names, such as `board.after`.
  function findMember(node, depth = 0) {
    if (node?.name !== "MemberExpression" || node.lastChild.name !== "PropertyName") return undefined;
    return listMembers(node.firstChild, depth).find((member) => member.name === getText(node.lastChild));
  }

  // Return the type that `target`, a variable's name, is bound to. It is undefined if `target` is no binding.
  function inferBoundType(target, depth) {
    const { parent, nextSibling, prevSibling } = target;
    if (nextSibling?.name === "AssignOp" && ["AssignStatement", "NamedExpression"].includes(parent.name)) {
      return inferType(parent.lastChild, depth);
    }
    if (prevSibling?.name === "for" && nextSibling?.name === "in") return getItemType(inferType(nextSibling.nextSibling, depth));
    if (parent.name !== "ParamList") return undefined;
    const definition = parent.parent;
    if (definition.name === "LambdaExpression") {
      return definition.parent.name === "ArgList" ? getItemType(inferType(getFirstArgument(definition.parent), depth)) : null;
    }
    if (nextSibling?.name === "TypeDef") return parseType(getText(nextSibling) + " _");
    return getText(parent.prevSibling) === "bot" ? guessTypeFromName(members[0].parameters[0]) : null;
  }

  // Use the last binding before `node`. A comprehension's variable is bound after its use.
  function inferVariableType(node, depth) {
    const name = getText(node);
    const candidates = [];
    let statement = node;
    while (statement.parent.parent) statement = statement.parent;
    const enter = (candidate) => {
      const isSameName = candidate.name === "VariableName" && getText(candidate) === name;
      if (isSameName && candidate.from !== node.from) candidates.push(candidate.node);
    };
    syntaxTree(state).iterate({ from: statement.from, to: node.from, enter });
    for (let ancestor = node.parent; ancestor; ancestor = ancestor.parent) {
      if (COMPREHENSION_PATTERN.test(ancestor.name) || ancestor.name === "ArgList") {
        ancestor.getChildren("VariableName").filter((child) => child.prevSibling?.name === "for").forEach((child) => enter(child));
      }
    }
    for (const candidate of candidates.reverse()) {
      const isOwnAssignment = candidate.parent.name === "AssignStatement" && candidate.parent.to >= node.to;
      const type = isOwnAssignment ? undefined : inferBoundType(candidate, depth);
      if (type !== undefined) return type ?? guessTypeFromName(name);
    }
    return guessTypeFromName(name);
  }

  function inferCallType({ firstChild: callee, lastChild: argumentList }, depth) {
    const functionName = getText(callee);
    if (ITEM_FUNCTION_PATTERN.test(functionName)) return getItemType(inferType(getFirstArgument(argumentList), depth));
    if (COLLECTION_FUNCTION_PATTERN.test(functionName)) return inferType(getFirstArgument(argumentList), depth);
    const method = findMember(callee, depth);
    return method?.parameters ? parseType(method.type_text) : null;
  }

  function inferType(node, parentDepth) {
    const depth = parentDepth + 1;
    if (depth > MAX_INFERENCE_DEPTH) return null;
    switch (node?.name) {
      case "VariableName":
        return inferVariableType(node, depth);
      case "CallExpression":
        return inferCallType(node, depth);
      case "ParenthesizedExpression":
        return inferType(node.firstChild.nextSibling, depth);
      case "MemberExpression": {
        if (node.getChild("[")) {
          const collectionType = inferType(node.firstChild, depth);
          return node.getChild(":") ? collectionType : getItemType(collectionType);
        }
        const property = findMember(node, depth);
        return property && !property.parameters ? parseType(property.type_text) : null;
      }
      default:
        return null;
    }
  }

  return { listMembers, findMember };
}
