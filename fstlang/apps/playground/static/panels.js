// The menus, the list of problems, and the answer under the picture.

import { directionOf, isolateWords } from "./bidi.js";
import { $, element, hintOf, keepingFocus, refill } from "./dom.js";
import { STARTERS } from "./notations.js";
import { linkPlaces, linkTo, pathOf } from "./places.js";

const counted = (count, noun) => (count ? [`${count} ${noun}${count === 1 ? "" : "s"}`] : []);

// `drafted` are the files with unsaved text. Some are no grammars, or gone.
export function showMenus(menu, stages, drafted) {
  const option = (name, text) => new Option(drafted.includes(name) ? `${text} ●` : text, name);
  const group = (label, names, textOf) =>
    names.length ? [element("optgroup", { label }, ...names.map((name) => option(name, textOf(name))))] : [];
  const listed = new Set([...menu.files, ...menu.shipped, ...Object.keys(STARTERS)]);
  const files = [...menu.files, ...stages.filter((name) => !listed.has(name))];
  const groups = () => [
    ...group(menu.more ? "In this folder (not all: name others to `fstlang serve`)" : "In this folder", files, pathOf),
    ...group("Other unsaved text", drafted.filter((name) => !listed.has(name) && !stages.includes(name)), pathOf),
    ...group("Examples", menu.shipped, (name) => pathOf(name).replace(".fstl", "")),
    ...group("Start afresh", Object.keys(STARTERS), (name) => STARTERS[name]),
  ];
  $("menu").replaceChildren(...groups());
  $("menu").value = stages[0];
  $("then").replaceChildren(new Option("then…", "", true, true), ...groups());
  for (const option of $("then").options) option.disabled = stages.includes(option.value);
}

export function showDrafts(drafts, onRestore, onDiscard) {
  const row = (draft) => {
    const when = draft.time ? `, from ${new Date(draft.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}` : "";
    return element(
      "li",
      {},
      element("span", {}, draft.isOpen ? "Another tab has unsaved changes to this file." : `This file has another draft${when}.`),
      element("button", { onclick: () => onRestore(draft) }, draft.isOpen ? "Copy them here" : "Open it"),
      !draft.isOpen && element("button", { onclick: () => confirm("Discard that draft for good?") && onDiscard(draft) }, "Discard"),
    );
  };
  refill($("drafts"), ...drafts.map(row));
}

export function showChoices(parent, choices, current, onPick, textOf = String) {
  refill(
    parent,
    ...choices.map((choice) =>
      element("button", { value: choice, dir: directionOf(textOf(choice)), ariaCurrent: choice === current, onclick: () => onPick(choice) }, textOf(choice)),
    ),
  );
}

export function showProblems({ messages, unlisted = {}, passed = 0, failed = 0 }, files, onPick) {
  const countOf = (kind) => messages.filter(({ severity }) => severity === kind).length + (unlisted[kind] ?? 0);
  const errors = countOf("error");
  const tests = passed + failed;
  const parts = [
    ...counted(Math.max(errors - failed, 0), "error"),
    ...(failed ? [`${failed} of ${counted(tests, "test")} failed`] : []),
    ...counted(countOf("warning"), "warning"),
  ];
  $("tally").className = errors ? "error" : messages.length ? "warning" : "";
  $("tally").textContent = [...(parts.length ? parts : ["✓ No problems"]), ...(tests && !failed ? [`${counted(tests, "test")} passed`] : [])].join(" · ");
  refill(
    $("messages"),
    ...messages.map((found) => {
      const cited = found.line ? `${found.shown}:${found.line}` : found.file && pathOf(found.file);
      const place = cited && element("span", { className: "place" }, found.file ? linkTo(found, cited, onPick) : cited);
      const onclick = () => getSelection().isCollapsed && onPick(found);
      const row = element("li", { className: found.severity, onclick }, place, found.message, hintOf(found));
      return isolateWords(linkPlaces(row, files, onPick));
    }),
  );
  const more = errors + countOf("warning") - messages.length;
  if (more) $("messages").append(element("li", { className: "hint" }, `and ${more} more, which \`fstlang check\` lists`));
}

export const showAnswer = (...parts) => keepingFocus($("answer"), () => fillAnswer(...parts));

function fillAnswer(answer, files, onPlace, onTree) {
  const box = $("answer");
  box.dataset.accepted = answer?.accepted ?? "";
  if (!answer) {
    box.replaceChildren(element("p", { className: "hint" }, "Type in the box above, and the reasons appear here."));
  } else if (answer.html) {
    box.innerHTML = answer.html; // escaped by the server; the page's policy would let no script in it run
  } else {
    const trees = (answer.trees ?? []).map(({ text, notes }, at) =>
      element("button", { className: "tree", ariaPressed: at === answer.tree, onclick: () => onTree(at) }, text, hintOf({ hint: notes.join("\n") })),
    );
    box.replaceChildren(
      element("p", { className: answer.accepted ? "verdict accepted" : "verdict" }, answer.verdict ?? answer.error),
      ...[hintOf(answer) || "", ...(answer.reasons ?? []).map((reason) => element("div", {}, reason)), ...trees],
    );
  }
  isolateWords(linkPlaces(box, files, onPlace));
}
