// Finds the characters that word processors and web pages put into code, and that Python rejects or misreads.
// Comments and the contents of strings are left as they are. Pure text processing, with no imports.

export const INDENT_WIDTH = 4;

const createStringPatterns = (quote) => [
  String.raw`${quote}{3}(?:\\[^]|[^\\])*?(?:${quote}{3}|$(?![^]))`,
  // A replacement field of an f-string may contain the string's own quote.
  String.raw`(?<=\b(?:[fF][rR]?|[rR][fF]))${quote}(?:\\[^]|\{\{|\{(?!\{)(?:[^{}\n]|\{[^{}\n]*\})*\}|[^${quote}\\\n{])*${quote}`,
  String.raw`${quote}(?:\\[^]|[^${quote}\\\n])*${quote}`,
];
const SPACES = String.raw`\u00a0\u2000-\u200a\u202f\u205f\u3000`;
const TOKEN_PATTERN = new RegExp([
  "#.*",
  ...createStringPatterns('"'),
  ...createStringPatterns("'"),
  "(?<tripleQuoted>[“”„]{3}[^]*?[“”]{3})",
  String.raw`(?<doubleQuoted>[“”„"][^“”"\n]*[“”"])`,
  String.raw`(?<singleQuoted>[‘’‚'](?:[^‘’'\n]|’(?=\p{L}))*[‘’'])`, // before a letter, ’ is an apostrophe
  `["'].*`, // an unterminated string
  String.raw`(?<indentation>^[ \t${SPACES}]+)`,
  String.raw`(?<space>[\t${SPACES}])`,
  String.raw`(?<invisible>[\u00ad\u200b\u2060\ufeff])`,
].join("|"), "gmu");

function findIndentationRepairs(indentation, start) {
  const repairs = [];
  let column = 0;
  [...indentation].forEach((character, index) => {
    const width = character === "\t" ? INDENT_WIDTH - (column % INDENT_WIDTH) : 1;
    if (character !== " ") repairs.push({ from: start + index, to: start + index + 1, insert: " ".repeat(width) });
    column += width;
  });
  return repairs;
}

function findQuoteRepairs(literal, start, quotes) {
  return [0, literal.length - quotes.length]
    .filter((index) => !literal.startsWith(quotes, index))
    .map((index) => ({ from: start + index, to: start + index + quotes.length, insert: quotes }));
}

// Return the changes `{ from, to, insert }` that repair `code`, in order.
export function findRepairs(code) {
  return [...code.matchAll(TOKEN_PATTERN)].flatMap(({ 0: text, index, groups }) => {
    if (groups.indentation) return findIndentationRepairs(text, index);
    if (groups.tripleQuoted) return findQuoteRepairs(text, index, '"""');
    if (groups.doubleQuoted) return findQuoteRepairs(text, index, '"');
    if (groups.singleQuoted) return findQuoteRepairs(text, index, "'");
    if (groups.space) return [{ from: index, to: index + 1, insert: " " }];
    return groups.invisible ? [{ from: index, to: index + 1, insert: "" }] : [];
  });
}

// Return whether the first block of `code` is indented with a tab.
export const isTabIndented = (code) => code.match(/^[^#\n]*: *(?:#.*)?\n(?:[ \t]*\n)*([ \t])[ \t]*\S/m)?.[1] === "\t";
