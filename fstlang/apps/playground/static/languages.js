// Highlighting, by the modes that the server makes from each notation's lexer.

import { MODES } from "./notations.js";
import { HighlightStyle, StreamLanguage, syntaxHighlighting, tags } from "./vendor/libraries.js";

const TAGS = {
  comment: "comment", keyword: "keyword", declared: "variableName.definition", label: "labelName", function: "labelName",
  text: "string", escape: "string", class: "string", symbol: "tagName", number: "number", operator: "operator",
};
const COLOURS = HighlightStyle.define([
  { tag: tags.comment, color: "#6b7785", fontStyle: "italic" },
  { tag: tags.keyword, color: "#6d28d9", fontWeight: "600" },
  { tag: tags.string, color: "#237032" },
  { tag: tags.tagName, color: "#c2410c" },
  { tag: tags.labelName, color: "#1864ab" },
  { tag: tags.definition(tags.variableName), color: "#1864ab", fontWeight: "600" },
  { tag: tags.number, color: "#0b7285" },
  { tag: tags.operator, color: "#a61e4d" },
]);

const modeOf = (name) => MODES[`.${name.split(".").pop().toLowerCase()}`] ?? MODES[""];

// A function that cuts a line into [text, style] pieces, and brings the stack of states up to the line's end.
export function lexerFor(name) {
  const compiled = (rules) => rules.map(([pattern, ...rest]) => [new RegExp(pattern, "uy"), ...rest]);
  const states = new Map(Object.entries(modeOf(name).states).map(([state, rules]) => [state, compiled(rules)]));
  return (line, stack) => {
    const pieces = [];
    for (let at = 0; ; ) {
      let found;
      const rule = states.get(stack.at(-1)).find(([pattern]) => ((pattern.lastIndex = at), (found = pattern.exec(line))));
      if (!rule) return pieces.filter(([text]) => text);
      const [, styles, next] = rule;
      pieces.push(...(Array.isArray(styles) ? styles.map((style, group) => [found[group + 1], style]) : [[found[0], styles]]));
      at += found[0].length;
      if (next === "#pop") stack.pop();
      else if (next) stack.push(next);
    }
  };
}

export function languageFor(name) {
  const [cut, [open, close]] = [lexerFor(name), modeOf(name).comment];
  const language = StreamLanguage.define({
    languageData: { commentTokens: close ? { block: { open, close } } : { line: open } },
    startState: () => ({ stack: ["root"], pieces: [] }),
    blankLine: (state) => cut("", state.stack),
    token(stream, state) {
      if (stream.sol()) state.pieces = cut(stream.string, state.stack).reverse();
      const [text, style] = state.pieces.pop();
      stream.pos += text.length;
      return TAGS[style] ?? null;
    },
  });
  return [language, syntaxHighlighting(COLOURS)];
}
