export const $ = (id) => document.getElementById(id);

// Strings among the children become text, never markup.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const hintOf = ({ hint }) => hint && element("span", { className: "hint" }, hint);

// Runs `change`, which replaces the buttons in `parent`. If one of them had the keyboard's focus, its successor gets it.
export function keepingFocus(parent, change) {
  const buttons = () => [...parent.querySelectorAll("button")];
  const old = document.activeElement;
  const at = buttons().indexOf(old);
  change();
  if (at < 0) return;
  const now = buttons();
  (now.find(({ value }) => value && value === old.value) ?? now[Math.min(at, now.length - 1)] ?? $("word")).focus({ preventScroll: true });
}

export const refill = (parent, ...children) => keepingFocus(parent, () => parent.replaceChildren(...children));

export function textsIn(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  return texts;
}

export const textSize = () => parseFloat(getComputedStyle(document.documentElement).fontSize);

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
