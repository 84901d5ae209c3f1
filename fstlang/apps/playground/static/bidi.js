// The order of forms with right-to-left letters, by the same patterns as in the pictures.

import { element, textsIn } from "./dom.js";
import { BIDI } from "./notations.js";

const [PHRASE, TAG, FIRST_WORD] = [`(${BIDI.phrase})`, BIDI.tag, BIDI.firstWord].map((source) => new RegExp(source, "u"));

// In a source: a run of such letters, with the marks, slots, boundaries and markers that a grammar writes inside a word.
const MARKER = `[_^]|%?\\{[^{}\\s${BIDI.letters}]{1,20}\\}`;
export const RIGHT_TO_LEFT = `(?:${MARKER}){0,20}[${BIDI.letters}](?:[${BIDI.letters}\\p{M}\\u200c\\u200d]|${MARKER}|%?>(?=[{${BIDI.letters}]))*`;

export const directionOf = (text) => (FIRST_WORD.test(text) && !TAG.test(text) ? "rtl" : "ltr");

// Keeps each form whole, and `upper : lower` and `a -> b` in that order.
export function isolateWords(root) {
  for (const text of textsIn(root).filter((text) => PHRASE.test(text.data) && !text.parentElement.closest("bdi"))) {
    text.replaceWith(...text.data.split(PHRASE).map((part, at) => (at % 2 ? element("bdi", {}, part) : part)));
  }
  for (const form of root.querySelectorAll("bdi, [dir=auto]")) form.dir = directionOf(form.textContent);
  return root;
}
