export const $ = (id) => document.getElementById(id);

// Strings among the children become text, never markup.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const hintOf = ({ hint }) => hint && element("span", { className: "hint" }, hint);

// A run of right-to-left letters, with the marks, slots and boundaries that a grammar writes inside a word.
const LETTER = "\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}";
export const RIGHT_TO_LEFT = `[_^]*[${LETTER}][${LETTER}\\p{M}\\u200c\\u200d_^]*`;

// Keeps `upper : lower` and `a -> b` in that order when both sides are written from right to left.
export function isolateWords(root) {
  const phrase = new RegExp(`(${RIGHT_TO_LEFT}(?: ${RIGHT_TO_LEFT})*)`, "u");
  // An analysis runs from left to right, as in the editor, even if its stem does not.
  for (const form of root.querySelectorAll("bdi")) if (/[A-Za-z]/.test(form.textContent)) form.dir = "ltr";
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts.filter((text) => phrase.test(text.data) && !text.parentElement.closest("bdi"))) {
    text.replaceWith(...text.data.split(phrase).map((part, at) => (at % 2 ? element("bdi", {}, part) : part)));
  }
  return root;
}

export function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

// The browser may forbid storage or be out of it; `remember` says whether it worked. A session is one tab's.
export function remember(name, value, scope = "local") {
  try {
    if (value === null) window[`${scope}Storage`].removeItem(name);
    else window[`${scope}Storage`].setItem(name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function recall(name, scope = "local") {
  try {
    return JSON.parse(window[`${scope}Storage`].getItem(name));
  } catch {
    return null;
  }
}

export function remembered(prefix) {
  try {
    return Object.keys(localStorage).filter((name) => name.startsWith(prefix));
  } catch {
    return [];
  }
}
