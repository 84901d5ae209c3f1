// The editor, and the open files. Each keeps its own undo history.

import { ask } from "./api.js";
import { RIGHT_TO_LEFT } from "./bidi.js";
import { $ } from "./dom.js";
import { languageFor } from "./languages.js";
import { isTable, TableView } from "./table.js";
import * as cm from "./vendor/libraries.js";

const LARGE_TEXT = 100_000; // storing more at each keystroke would slow typing down

const isolated = new cm.MatchDecorator({
  regexp: new RegExp(RIGHT_TO_LEFT, "gu"),
  decoration: cm.Decoration.mark({ class: "right-to-left", bidiIsolate: cm.Direction.RTL }),
});
// Without this, `"ة" -> "ت"` would be displayed with its sides swapped.
const rightToLeftWords = cm.ViewPlugin.define(
  (view) => ({
    marks: isolated.createDeco(view),
    update(update) {
      this.marks = isolated.updateDeco(update, this.marks);
    },
  }),
  {
    provide(plugin) {
      const marks = (view) => view.plugin(plugin)?.marks ?? cm.Decoration.none;
      return [cm.EditorView.outerDecorations.of(marks), cm.EditorView.bidiIsolatedRanges.of(marks)];
    },
  },
);

// The compiler counts columns in NFC, and a file may have its accents apart.
function beforeComposing(line, units) {
  for (const { segment, index } of new Intl.Segmenter().segment(line)) {
    if (units <= 0) return index;
    units -= segment.normalize().length;
  }
  return line.length;
}

export const isOwn = (name) => !/^(shipped|new):/.test(name);

export class Editor {
  #files = new Map(); // by name: the editor's state, and the text and version that are on disk
  current = null;
  #turn = Promise.resolve();

  constructor(parent, drafts, onChange, onDraft) {
    Object.assign(this, { drafts, onChange, onDraft });
    this.view = new cm.EditorView({ parent });
    this.table = new TableView($("table"), (changes) => this.view.dispatch({ changes, userEvent: "input.type" }), (event) => this.#onTableKey(event));
    $("add-row").onclick = () => this.table.addRow();
    $("delete-row").onclick = () => this.table.deleteRow();
    $("find-row").onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.target.ariaInvalid = !this.table.find(event.target.value);
      event.target.focus();
    };
    $("as-text").onclick = () => {
      $("as-text").ariaPressed = $("as-text").ariaPressed !== "true";
      this.#layOut();
    };
  }

  #onTableKey({ key, shiftKey }) {
    if (key === "f") return $("find-row").select(), true;
    const wanted = { z: shiftKey ? "Mod-y" : "Mod-z", y: "Mod-y" }[key.toLowerCase()];
    cm.historyKeymap.find((binding) => wanted && binding.key === wanted)?.run(this.view);
    return Boolean(wanted);
  }

  #layOut() {
    const isGrid = isTable(this.current) && $("as-text").ariaPressed !== "true";
    $("table-tools").hidden = !isTable(this.current);
    $("table").hidden = !isGrid;
    $("editor").hidden = isGrid;
    for (const id of ["find-row", "add-row", "delete-row"]) $(id).disabled = !isGrid;
  }

  #stateOf(name, doc) {
    const extensions = [
      cm.lineNumbers(), cm.lintGutter(), cm.history(), cm.highlightActiveLine(), cm.highlightSpecialChars(),
      cm.highlightSelectionMatches(), cm.bracketMatching(), cm.indentUnit.of(name.endsWith(".tsv") ? "\t" : "    "),
      cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap, ...cm.searchKeymap, cm.indentWithTab]),
      cm.EditorView.contentAttributes.of({ "aria-label": "Source" }),
      cm.EditorView.lineWrapping, languageFor(name), rightToLeftWords,
      cm.EditorView.updateListener.of((update) => {
        if (!this.#files.has(name)) return;
        this.#files.get(name).state = update.state;
        if (update.docChanged && isTable(name)) this.table.update(update.state.doc);
        if (update.docChanged) this.#changed(name);
      }),
    ];
    return cm.EditorState.create({ doc, extensions });
  }

  #changed(name) {
    const file = this.#files.get(name);
    file.text = file.state.doc.toString();
    const keep = () => {
      file.timer = null;
      if (this.isEdited(name)) this.drafts.keep(name, file.text, file.version);
      else this.drafts.drop(this.drafts.own(name));
    };
    clearTimeout(file.timer);
    if (file.text.length < LARGE_TEXT) keep();
    else Object.assign(file, { keep, timer: setTimeout(() => (keep(), this.onDraft()), 500) });
    this.onChange();
  }

  // Hands over the edits of large files now.
  flush() {
    for (const file of [...this.#files.values()].filter(({ timer }) => timer)) {
      clearTimeout(file.timer);
      file.keep();
    }
  }

  // Reading and saving take turns, or an old text could arrive after a newer one was saved.
  #inTurn(work) {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => {});
    return result;
  }

  // A file that is gone still opens for the sake of its draft.
  async #onDisk(name) {
    const reply = await ask("open", { name });
    const hasDraft = this.drafts.own(name) ?? this.drafts.abandoned(name);
    return reply.error && !reply.unreachable && hasDraft ? { text: "", version: null } : reply;
  }

  // The reply, which may be an error. A draft keeps the version that it began from, so that saving sees a conflict.
  async load(name) {
    if (this.#files.has(name)) return {};
    return this.#inTurn(async () => {
      const reply = this.#files.has(name) ? {} : await this.#onDisk(name);
      if (reply.error || this.#files.has(name)) return reply;
      const abandoned = this.drafts.abandoned(name);
      if (abandoned && !this.drafts.own(name)) await this.drafts.take(abandoned);
      if (this.drafts.own(name)?.text === reply.text) this.drafts.drop(this.drafts.own(name));
      const { text, version } = this.drafts.own(name) ?? reply;
      this.#files.set(name, { state: this.#stateOf(name, text), text, version, saved: reply.text });
      return reply;
    });
  }

  // Of a file that has another name now.
  forget(name) {
    this.#files.delete(name);
    if (this.current === name) this.current = null;
  }

  textOf = (name) => this.#files.get(name).text;
  isEdited = (name) => this.#files.has(name) && this.textOf(name) !== this.#files.get(name).saved;

  // Everything unsaved, but for starters that are not in use: one would hide a real file of its name.
  edits(stages) {
    const names = [...this.#files.keys()].filter((name) => stages.includes(name) || !name.startsWith("new:"));
    return Object.fromEntries(names.filter(this.isEdited).map((name) => [name, this.textOf(name)]));
  }

  show(name) {
    if (name === this.current) return;
    if (this.current) this.#files.get(this.current).scroll = this.view.scrollSnapshot();
    this.current = name;
    const { state, scroll } = this.#files.get(name);
    this.view.setState(state);
    this.view.dispatch({ effects: scroll ?? cm.EditorView.scrollIntoView(0) });
    this.#layOut();
    if (isTable(name)) this.table.open(name, state.doc);
  }

  // As an edit, so that it can be undone.
  #replace(name, { text, version }, saved = text) {
    const file = Object.assign(this.#files.get(name), { saved, version });
    const change = { changes: { from: 0, to: file.state.doc.length, insert: text } };
    if (text !== file.text && name === this.current) return this.view.dispatch(change);
    if (text !== file.text) file.state = file.state.update(change).state;
    this.#changed(name);
  }

  revert = (name) => this.#inTurn(() => this.#revert(name));

  async #revert(name) {
    const reply = await this.#onDisk(name);
    if (!reply.error) this.#replace(name, reply);
    return reply;
  }

  // Shows another tab's draft. This tab's own is set aside, not lost.
  restore(draft) {
    return this.#inTurn(async () => {
      this.flush();
      const reply = await this.drafts.take(draft);
      if (!reply.error) this.#replace(draft.name, reply, this.#files.get(draft.name).saved);
      return reply;
    });
  }

  // Takes up what another program or tab has saved, unless there are other edits here.
  refresh(names) {
    return this.#inTurn(async () => {
      for (const name of names.filter((name) => isOwn(name) && this.#files.has(name))) {
        const reply = await ask("open", { name });
        const file = this.#files.get(name);
        if (reply.error || !file || reply.version === file.version) continue;
        if (!this.isEdited(name) || reply.text === file.text) this.#replace(name, reply);
      }
    });
  }

  save(name, target) {
    return this.#inTurn(async () => {
      const file = this.#files.get(name);
      const { text } = file;
      const reply = await ask("save", { name: target, text, version: target === name ? file.version : null });
      if (reply.error) return reply;
      if (target === name) {
        Object.assign(file, { saved: text, version: reply.version });
        this.#changed(name);
      } else {
        this.flush();
        this.forget(target);
        this.drafts.release(target);
        this.#files.set(target, { state: this.#stateOf(target, text), text, version: reply.version, saved: text });
        if ((await this.#revert(name)).error) this.#replace(name, { text: "", version: null });
      }
      return reply;
    });
  }

  #range({ line, column = 0, length = 0, width }) {
    const { doc } = this.view.state;
    const found = doc.line(Math.min(line, doc.lines));
    const isComposed = width !== found.length && width === found.text.normalize().length;
    const at = (units) => found.from + Math.min(isComposed ? beforeComposing(found.text, units) : units, found.length);
    return { from: at(column), to: at(column + length) };
  }

  mark(messages) {
    const own = messages.filter(({ file, line }) => file === this.current && line);
    this.table.mark(own);
    const marks = own.map((found) => ({ ...this.#range(found), severity: found.severity, message: `${found.message}\n${found.hint}`.trim() }));
    this.view.dispatch(cm.setDiagnostics(this.view.state, marks));
  }

  focus() {
    if ($("table").hidden) this.view.focus();
    else this.table.focus(this.table.at?.line ?? 1, this.table.at?.column);
  }

  reveal(place) {
    const { from, to } = this.#range(place);
    if (!$("table").hidden) return this.table.reveal(place.line, from - this.view.state.doc.lineAt(from).from);
    this.view.dispatch({ selection: { anchor: from, head: to }, effects: cm.EditorView.scrollIntoView(from, { y: "center" }) });
    this.view.focus();
  }
}
