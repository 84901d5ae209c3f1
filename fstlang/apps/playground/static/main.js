// The state of the page, and what each control does to it.

import { ask, key } from "./api.js";
import { directionOf } from "./bidi.js";
import { $, download, keepingFocus, recall, remember } from "./dom.js";
import { Drafts } from "./drafts.js";
import { Editor, isOwn } from "./editor.js";
import { showPicture } from "./figure.js";
import { Jobs } from "./jobs.js";
import { present } from "./layout.js";
import { ENDINGS } from "./notations.js";
import { showAnswer, showChoices, showDrafts, showMenus, showProblems } from "./panels.js";
import { lastPartOf, pathOf } from "./places.js";

const TYPING_PAUSE = 120;
const VIEWS_OF_A_TREE = ["Chart", "Full chart", "Rules"]; // besides Tree, they light up the chosen one
const PROMPTS = { transducer: "a word, an analysis, or  analysis -> word", speller: "a word or a sentence" };

let menu = await ask("menu");
const state = { stages: [], use: "", view: "", tree: 0, files: [], messages: [], summary: null, drawn: "", listed: "", wantsExample: false, isExample: false, isStopped: false };
const jobs = new Jobs(question, onReply, onBusy);
const drafts = new Drafts(menu.folder, ({ error, hint }) => notify({ error: `Only this browser has your unsaved text: ${error}`, hint }));
const editor = new Editor($("editor"), drafts, onEdit, showTabs);

function onEdit() {
  showTabs();
  jobs.grammarChanged(TYPING_PAUSE);
}

const filesRead = () => [...new Set([...state.stages, ...state.files])];

// `isExample` says that the page chose the word, and so may replace it.
function setWord(text, isExample = false) {
  if ($("word").value !== text) $("word").value = text;
  $("word").dir = directionOf(text);
  state.isExample = isExample;
}

function rememberPlace() {
  const place = { key, stages: state.stages, use: state.use, text: $("word").value, shown: editor.current };
  for (const scope of ["session", "local"]) remember("last", place, scope);
}

function question() {
  const { stages, use, view, tree } = state;
  rememberPlace();
  return { stages, use, view, tree, edits: editor.edits(stages), text: $("word").value };
}

// Says whether the reply was free of errors.
function notify({ error, hint }) {
  $("notice").hidden = !error;
  $("notice").textContent = [error, hint].filter(Boolean).join("; ");
  return !error;
}

let slowTimer = null;
function onBusy(isBusy) {
  document.body.ariaBusy = isBusy;
  if (isBusy) {
    slowTimer ??= setTimeout(() => Object.assign($("status"), { textContent: "working…", className: "" }), 400);
  } else {
    clearTimeout(slowTimer);
    slowTimer = null;
    const failure = state.isStopped ? "the server has stopped" : !state.summary && "does not compile";
    Object.assign($("status"), { textContent: failure || state.summary.size, className: failure ? "failed" : "" });
  }
}

function onReply(job, reply) {
  const wasStopped = state.isStopped;
  state.isStopped = Boolean(reply.unreachable);
  if (state.isStopped) {
    $("result").classList.add("stale");
    return notify(reply);
  }
  if (wasStopped) {
    notify({});
    if (job !== "compile") jobs.grammarChanged(); // an edit may have gone unanswered
  }
  if (reply.built === false || (reply.error && job === "compile")) return onFailure(reply);
  if (job === "compile") {
    onCompiled(reply);
  } else if (job === "answer") {
    onAnswer(reply.error ? { views: [], answer: reply } : reply);
  } else if (job === "picture") {
    onPicture(reply.error ? { picture: reply } : reply);
  } else {
    const unfinished = { severity: "warning", message: `the tests and checks did not finish: ${reply.error}`, hint: reply.hint };
    report(reply.error ? { messages: [...state.messages, unfinished] } : reply);
  }
  return true;
}

function onFailure(reply) {
  if (state.use && reply.definitions?.length && !reply.definitions.includes(state.use) && reply.messages.every(({ line }) => !line)) {
    state.use = ""; // it was renamed or removed
    jobs.grammarChanged();
    return true;
  }
  // Reading may have stopped early, so the tabs that there are stay.
  Object.assign(state, { summary: null, files: [...new Set([...state.files, ...(reply.files ?? [])])].sort() });
  showTabs();
  loadDrafts(state.files);
  $("result").classList.add("stale");
  report(reply.error ? { messages: [{ severity: "error", message: reply.error, hint: reply.hint }] } : reply);
  return false;
}

function onCompiled(summary) {
  Object.assign(state, { summary, files: summary.files });
  const last = state.use ? [] : [summary.chosen];
  $("use").replaceChildren(
    ...[...new Set([...summary.definitions, summary.chosen])].map((name) => new Option(name, last.includes(name) ? "" : name)),
    ...(state.use ? [new Option("(the default)", "")] : []),
  );
  $("use").value = state.use;
  $("result").dataset.kind = summary.kind;
  $("word").placeholder = `Type ${PROMPTS[summary.kind] ?? "a sentence"}`;
  showChoices($("suggestions"), summary.suggestions, null, tryInput);
  if (state.wantsExample) setWord(summary.suggestions[0] ?? "", true);
  state.wantsExample = false;
  showTabs();
  report(summary);
  loadDrafts(summary.files);
}

// An imported file may have been edited in a tab that has closed.
async function loadDrafts(names) {
  const waiting = names.filter((name) => drafts.abandoned(name) && !editor.isEdited(name));
  await Promise.all(waiting.map((name) => editor.load(name)));
  if (waiting.some(editor.isEdited)) onEdit();
}

function onAnswer({ views, view, answer }) {
  $("result").classList.remove("stale");
  $("result").classList.add("drawing");
  showChoices($("views"), views, view, (view) => change({ view }));
  showAnswer(answer, filesRead(), goTo, (tree) => change({ tree, view: VIEWS_OF_A_TREE.includes(view) ? view : "Tree" }));
}

function onPicture({ view, picture }) {
  $("result").classList.remove("drawing");
  const subject = JSON.stringify([state.stages, state.use, view, state.tree, $("word").value]);
  $("figure").hidden = !picture;
  showPicture(picture ?? {}, subject !== state.drawn, pictureName(view));
  state.drawn = subject;
}

// Such as nouns-Spelling-path-foxes, or syntax-English-tree-2-she_saw_it.
function pictureName(view) {
  const files = state.stages.map((name) => lastPartOf(name).replace(/\.[^.]*$/, ""));
  const isOfTree = $("answer").querySelectorAll(".tree").length > 1 && view !== "Forest";
  const parts = [...new Set(files), state.summary?.chosen, view?.toLowerCase(), isOfTree && state.tree + 1, $("word").value];
  const plain = (part) => [...String(part).trim().replace(/[^\p{L}\p{M}\p{N}+-]+/gu, "_")].slice(0, 60).join("");
  return parts.filter(Boolean).map(plain).join("-");
}

function report(reply) {
  state.messages = reply.messages;
  showProblems(reply, filesRead(), goTo);
  editor.mark(reply.messages);
}

function change(choices, delay = 0) {
  Object.assign(state, choices);
  jobs.inputChanged(delay);
}

function tryInput(text) {
  setWord(text);
  change({ tree: 0 });
}

// Only when they would change, so that a menu does not close under the pointer.
function updateMenus() {
  const parts = [menu, state.stages, drafts.names().sort()];
  if (state.listed !== JSON.stringify(parts)) showMenus(...parts);
  state.listed = JSON.stringify(parts);
}

function showTabs() {
  if (editor.current) keepingFocus($("tabs"), fillTabs);
}

function fillTabs() {
  updateMenus();
  showDrafts(drafts.others(editor.current), restore, discard);
  const names = [...new Set([...state.stages, ...state.files, editor.current])];
  const isPlain = (name) => names.filter((other) => lastPartOf(other) === lastPartOf(name)).length === 1;
  showChoices($("tabs"), names, editor.current, showFile, (name) => (isPlain(name) ? lastPartOf(name) : pathOf(name)));
  for (const tab of [...$("tabs").children]) {
    tab.classList.toggle("edited", editor.isEdited(tab.value));
    if (state.stages.indexOf(tab.value) < 1) continue;
    const onclick = () => open(state.stages.filter((name) => name !== tab.value), "", $("word").value);
    tab.after(Object.assign(document.createElement("button"), { className: "remove", textContent: "×", ariaLabel: `Leave out ${pathOf(tab.value)}`, onclick }));
  }
  if (document.activeElement === $("revert") && !editor.isEdited(editor.current)) editor.focus();
  $("revert").disabled = !editor.isEdited(editor.current);
  $("save").textContent = !menu.folder ? "Download" : isOwn(editor.current) ? "Save" : "Save as…";
}

async function restore(draft) {
  await drafts.refresh(); // its tab may have gone on, or closed
  const fresh = drafts.others(draft.name).find(({ id }) => id === draft.id);
  if (fresh) notify(await editor.restore(fresh));
  showTabs();
}

function discard(draft) {
  drafts.drop(draft);
  showTabs();
}

async function showFile(name) {
  if (!notify(await editor.load(name))) return false;
  editor.show(name);
  editor.mark(state.messages);
  showTabs();
  rememberPlace();
  $("tabs").querySelector("[aria-current=true]").scrollIntoView({ block: "nearest" });
  return true;
}

async function goTo(place) {
  if (!place.file || !(await showFile(place.file))) return;
  present(false);
  if (place.line) editor.reveal(place);
}

// With no text for the word box, it gets an example.
async function open(stages, use = "", text = null, shown = stages[0]) {
  document.body.ariaBusy = true;
  const failure = (await Promise.all(stages.map((name) => editor.load(name)))).find(({ error }) => error);
  if (!failure) {
    Object.assign(state, { stages, use, view: "", tree: 0, files: [], messages: [], wantsExample: text === null });
    setWord(text ?? "");
    $("result").classList.add("stale");
    for (const id of ["suggestions", "messages", "tally", "use"]) $(id).replaceChildren();
    if (!(await showFile(shown))) await showFile(stages[0]);
    document.title = `${pathOf(stages[0])} – fstlang`;
  }
  state.listed = "";
  updateMenus();
  if (state.stages.length) jobs.grammarChanged();
  return notify(failure ?? {});
}

async function save() {
  const name = editor.current;
  if (!menu.folder) return download(lastPartOf(name), editor.textOf(name), "text/plain");
  const reply = isOwn(name) ? await editor.save(name, name) : {};
  if (reply.version) return notify({});
  if ($("save-as").open) return;
  $("save-name").value = isOwn(name) ? name : lastPartOf(name);
  $("save-error").textContent = [reply.error, reply.hint].filter(Boolean).join("; ");
  $("save-as").showModal();
}

$("save-as").onsubmit = async (event) => {
  event.preventDefault();
  if ($("save-confirm").disabled) return;
  $("save-confirm").disabled = true;
  await saveAs(editor.current, completed($("save-name").value, editor.current));
  $("save-confirm").disabled = false;
  if ($("save-as").open) $("save-name").focus();
};

// A folder alone gets the file's name, and a name without a known ending gets the file's ending.
function completed(typed, name) {
  const parts = typed.trim().split(/[/\\]/);
  const last = parts.pop() || lastPartOf(name);
  const ending = ENDINGS.some((ending) => last.toLowerCase().endsWith(ending)) ? "" : name.slice(name.lastIndexOf("."));
  return [...parts.filter((part, at) => part !== "." && (part || !at)), last + ending].join("/");
}

async function saveAs(name, target) {
  const reply = await editor.save(name, target);
  $("save-error").textContent = [reply.error, reply.hint].filter(Boolean).join("; ");
  if (reply.error) return;
  menu = { ...menu, ...(await ask("menu")) };
  await open(state.stages.map((stage) => (stage === name ? target : stage)), state.use, $("word").value, target);
  $("save-as").close();
}

$("save-cancel").onclick = () => $("save-as").close();
$("save").onclick = (event) => event.detail < 2 && save();
$("revert").onclick = async () => notify(await editor.revert(editor.current));
$("menu").onchange = () => open([$("menu").value]);
$("then").onchange = () => open([...state.stages, $("then").value], "", (!state.isExample && $("word").value) || null, $("then").value);
$("use").onchange = () => {
  const isExample = state.summary?.suggestions.includes($("word").value);
  Object.assign(state, { use: $("use").value, wantsExample: isExample });
  jobs.grammarChanged();
};
$("word").oninput = () => {
  setWord($("word").value);
  change({ tree: 0, wantsExample: false }, TYPING_PAUSE / 2);
};
addEventListener("keydown", (event) => {
  // On a layout without Latin letters, the key's place counts. AltGr reports itself as Ctrl and Alt.
  const isS = /^[\x20-\x7e]$/.test(event.key) ? event.key.toLowerCase() === "s" : event.code === "KeyS";
  if (!isS || !(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
  event.preventDefault();
  if (!event.repeat && !$("save-as").open) save();
});
addEventListener("focus", async () => {
  const fresh = await ask("menu");
  if (fresh.error || !state.stages.length) return;
  if (fresh.folder === menu.folder) menu = fresh;
  await followRenamings();
  showTabs();
  await editor.refresh([...new Set([...state.stages, ...state.files, editor.current])]);
  if (state.files.some(isOwn) || !state.summary || state.isStopped) jobs.grammarChanged();
});
addEventListener("beforeunload", (event) => {
  editor.flush();
  if (drafts.isAtRisk()) event.preventDefault();
});

async function followRenamings() {
  editor.flush();
  const before = drafts.ownNames();
  const renamed = await drafts.refresh();
  const moved = before.filter((name) => renamed.has(name) && !drafts.own(name));
  if (!moved.length) return;
  const now = (name) => (moved.includes(name) ? renamed.get(name) : name);
  const shown = now(editor.current);
  for (const name of moved) for (const either of [name, now(name)]) editor.forget(either);
  await open(state.stages.map(now), state.use, $("word").value, shown);
}

// What this tab showed before a reload; or what another one shows, the command named, or was last left unsaved.
async function start() {
  const renamed = await drafts.refresh();
  const now = (name) => renamed.get(name) ?? name;
  await Promise.all(drafts.ownNames().map((name) => editor.load(name)));
  const last = [recall("last", "session"), recall("last")].find((last) => last?.key === key);
  if (last && (await open(last.stages.map(now), last.use, last.text, now(last.shown ?? last.stages[0])))) return;
  if (menu.stages.length && (await open(menu.stages, menu.use))) return;
  const unsaved = drafts.ownNames()[0] ?? drafts.abandoned()?.name;
  if (!(unsaved && (await open([unsaved])))) await open(["shipped:nouns.fstl"]);
}

if (notify(menu)) {
  await start();
  if (!menu.folder) notify({ error: "Only the examples are open here", hint: "for your own files, use the whole address that `fstlang serve` printed" });
}
