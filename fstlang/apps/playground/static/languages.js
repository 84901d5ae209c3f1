// Highlighting. Each format is a list of [pattern, style], of which the first to match counts.

import { HighlightStyle, StreamLanguage, syntaxHighlighting, tags } from "./vendor/libraries.js";

const words = (list) => new RegExp(`^(?:${list.replaceAll(" ", "|")})(?![\\p{L}\\p{M}\\p{N}_%-])`, "u");
const atStart = (pattern, style) => [pattern, style, true];
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*/u;
const STRING = [/^"(?:[^"\\]|\\.)*"?/, "string"];
const FLAG = [/^@[PNRDCUE]\.[^@\s]+@/, "meta"];
const TAG = [/^(?:\+[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]*|%?<[\p{L}\p{N}_]+%?>|%\{[^\s{}]+%\})/u, "tagName"];
const ESCAPE = [/^%./u, "string"];
const REST = [[NAME, null], [/^(?:\.[a-zOP#]\.|[-<=>|&~*+?@:;/^$#_\\]+?)/, "operator"]];

const FORMATS = {
  fstl: {
    comment: "//",
    rules: [
      [/^\/\/.*/, "comment"],
      [/^re(?=")/, "string"],
      STRING,
      [/^(?:tags|symbols|flag|import|define|lexicon|morphotactics|rules|twolevel|fst|test|grammar|tagger|chunker|ngram|speller|edits|tokenizer)(?= +[^\s:=])/, "keyword", true],
      atStart(/^(?:start|final|accept|reject|parses|pairs|feature)(?= +[^\s:=])/, "keyword"),
      [/^(?:on|from|as|over|encoding|optional|longest|shortest|rightmost|each|apply|parallel|except)(?= +[^\s:=/])/, "keyword"],
      atStart(/^[\p{L}][\p{L}\p{M}\p{N}_]*(?=:\s)/u, "labelName"),
      [/^[\p{L}][\p{L}\p{N}_]*(?=\()/u, "labelName"],
      [/^(?:< *-?[\d.]+ *>|\[[\d.]+\])/, "number"],
      [/^\[(?:[^\]\\]|\\.)*\]/, "string"],
      TAG,
      ...REST,
    ],
  },
  lexc: {
    comment: "!",
    rules: [[/^!.*/, "comment"], atStart(words("LEXICON Multichar_Symbols Definitions END"), "keyword"), FLAG, TAG, ESCAPE, STRING, [/^[^\s;:%]+(?=\s*;)/, "labelName"], ...REST],
  },
  twolc: {
    comment: "!",
    rules: [[/^!.*/, "comment"], [words("Alphabet Diacritics Rule-variables Sets Definitions Rules where in matched mixed freely and except"), "keyword"], TAG, ESCAPE, [/^"[^"]*"?/, "labelName"], ...REST],
  },
  foma: {
    comment: "#",
    rules: [[/^\.#\./, "operator"], atStart(/^!.*/, "comment"), [/^#.*/, "comment"], atStart(words("define def regex read source load save push pop clear echo set apply print eliminate substitute"), "keyword"), FLAG, ESCAPE, [/^"[^"]*"?/, "string"], [/^\{[^}]*\}/, "string"], ...REST],
  },
  lexd: {
    comment: "#",
    rules: [[/^#.*/, "comment"], atStart(words("PATTERNS PATTERN LEXICON ALIAS"), "keyword"), [/^\\./u, "string"], [/^(?:<[^\s<>]+>|\{[^\s{}]+\})/, "tagName"], [/^\[[^\]]*\]/, "meta"], ...REST],
  },
  cfg: { comment: "#", rules: [[/^#.*/, "comment"], STRING, [/^'[^']*'?/, "string"], [/^\[[^\]]*\]/, "number"], ...REST] },
  table: { comment: "//", rules: [atStart(/^\/\/.*/, "comment"), TAG, [NAME, null]] },
};
const ALIASES = { twol: "twolc", xfst: "foma", xfscript: "foma", regex: "foma", pcfg: "cfg", fcfg: "cfg" };

const COLOURS = HighlightStyle.define([
  { tag: tags.comment, color: "#6b7785", fontStyle: "italic" },
  { tag: tags.keyword, color: "#6d28d9", fontWeight: "600" },
  { tag: tags.string, color: "#237032" },
  { tag: tags.tagName, color: "#c2410c" },
  { tag: tags.labelName, color: "#1864ab" },
  { tag: tags.definition(tags.variableName), color: "#1864ab", fontWeight: "600" },
  { tag: [tags.number, tags.meta], color: "#0b7285" },
  { tag: tags.operator, color: "#a61e4d" },
]);
const DEFINING = /^(?:define|def|lexicon|morphotactics|rules|twolevel|fst|test|grammar|tagger|chunker|ngram|speller|edits|tokenizer|LEXICON|PATTERN)$/;

export function languageFor(name) {
  const ending = name.split(".").pop().toLowerCase();
  const { comment, rules } = FORMATS[ALIASES[ending] ?? ending] ?? FORMATS.table;
  const language = StreamLanguage.define({
    languageData: { commentTokens: { line: comment } },
    startState: () => ({ isFirst: true, expectsName: false }),
    token(stream, state) {
      if (stream.sol()) Object.assign(state, { isFirst: true, expectsName: false });
      if (stream.eatSpace()) return null;
      const { isFirst, expectsName } = state;
      Object.assign(state, { isFirst: false, expectsName: false });
      if (expectsName && stream.match(/^[^\s({=]+/)) return "variableName.definition";
      const rule = rules.find(([pattern, , onlyFirst]) => (isFirst || !onlyFirst) && stream.match(pattern));
      if (!rule) stream.next();
      state.expectsName = rule?.[1] === "keyword" && DEFINING.test(stream.current());
      return rule?.[1] ?? null;
    },
  });
  return [language, syntaxHighlighting(COLOURS)];
}
