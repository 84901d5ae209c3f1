// A table as a grid of cells. It is only a view: each change is an edit of the file's text, which has the undo history.
// A row is a line, and only the rows in sight exist on the page.

import { directionOf } from "./bidi.js";
import { element, textSize } from "./dom.js";

const ROW_HEIGHT = 1.75; // rem, as style.css has it
const SPARE_ROWS = 10;
const SAMPLED_LINES = 200; // for the separator and the columns' widths
const NOTE = /^(\/\/|# |sep=)/;

export const isTable = (name) => /\.[tc]sv$/i.test(name);

// Where each cell of a line stands. Null for a comment, or for quotes that the line does not close: those stay text.
function cellsOf(line, separator) {
  if (NOTE.test(line)) return null;
  const cell = new RegExp(`( *"(?:[^"]|"")*" *)(?=${separator}|$)|(?! *")[^${separator}]*`, "y");
  const cells = [];
  for (let from = 0; from <= line.length; from = cell.lastIndex + 1) {
    cell.lastIndex = from;
    const found = cell.exec(line);
    if (!found) return null;
    cells.push({ from, to: cell.lastIndex, value: found[1] ? found[1].trim().slice(1, -1).replaceAll('""', '"') : found[0] });
  }
  return cells;
}

function separatorOf(name, lines) {
  const countOf = (sign) => lines.filter((line) => !NOTE.test(line) && line.includes(sign)).length;
  const [commoner] = [",", ";"].sort((a, b) => countOf(b) - countOf(a));
  return countOf("\t") || !(/\.csv$/i.test(name) || 2 * countOf(commoner) > lines.length) ? "\t" : commoner;
}

export class TableView {
  #rows = new Map(); // by line number
  #marks = new Map();
  #doc = null;

  // `edit` is given changes of the text, and `onKey` a key that may be the editor's undo or redo.
  constructor(parent, edit, onKey) {
    Object.assign(this, { parent, edit, onKey });
    this.body = element("div", { className: "rows", role: "grid" });
    parent.append(this.body);
    parent.onscroll = () => this.#draw();
    new ResizeObserver(() => this.#draw()).observe(parent);
    this.body.oninput = ({ target }) => this.#write(target.line, target.column, [[target.value]]);
    this.body.onkeydown = (event) => this.#onKey(event);
    this.body.onpaste = (event) => this.#onPaste(event);
    this.body.addEventListener("focusin", ({ target }) => (this.at = { line: target.line, column: target.column }));
  }

  open(name, doc) {
    Object.assign(this, { name, at: null, shape: "" });
    this.#marks.clear();
    this.update(doc);
    this.parent.scrollTo(0, 0);
  }

  // There is always one more row and one more column, to type into.
  update(doc) {
    this.#doc = doc;
    const lines = [...doc.iterLines(1, Math.min(doc.lines, SAMPLED_LINES) + 1)];
    this.separator = separatorOf(this.name, lines.filter(Boolean));
    const rows = lines.map((line) => cellsOf(line, this.separator) ?? []);
    this.heading = rows.findIndex((cells) => cells.length > 1) + 1;
    const count = Math.max(1, ...rows.map((cells) => cells.length)) + 1;
    if (this.shape !== `${this.separator}${count}`) {
      const widthOf = (at) => Math.min(30, Math.max(6, ...rows.map((cells) => cells[at]?.value.length ?? 0))) + 3;
      this.widths = Array.from({ length: count }, (_, at) => widthOf(at));
      this.shape = `${this.separator}${count}`;
    }
    this.count = doc.lines + Boolean(doc.line(doc.lines).length);
    this.body.ariaRowCount = this.count;
    this.#draw();
  }

  #textOf = (line) => (line <= this.#doc.lines ? this.#doc.line(line).text : "");

  #draw() {
    if (!this.#doc || this.parent.hidden) return;
    this.rowHeight = ROW_HEIGHT * textSize();
    this.body.style.height = `${this.count * this.rowHeight}px`;
    const { scrollTop, clientHeight } = this.parent;
    const first = Math.max(1, Math.floor(scrollTop / this.rowHeight) - SPARE_ROWS);
    const last = Math.ceil((scrollTop + clientHeight) / this.rowHeight) + SPARE_ROWS;
    const inSight = Array.from({ length: last - first + 1 }, (_, at) => first + at);
    const wanted = new Set([this.heading, this.at?.line, ...inSight].filter((line) => line && line <= this.count));
    for (const [line, row] of this.#rows) if (!wanted.has(line)) row.remove(), this.#rows.delete(line);
    for (const line of wanted) this.#drawRow(line, scrollTop);
  }

  #drawRow(line, scrollTop) {
    if (!this.#rows.has(line)) {
      const row = element("div", { role: "row", ariaRowIndex: line }, element("span", { role: "rowheader" }, String(line)));
      this.body.insertBefore(row, [...this.body.children].find((other) => other.ariaRowIndex > line) ?? null);
      this.#rows.set(line, row);
    }
    const [row, text, mark] = [this.#rows.get(line), this.#textOf(line), this.#marks.get(line)];
    const cells = cellsOf(text, this.separator);
    const values = cells ? Array.from({ length: Math.max(this.widths.length, cells.length) }, (_, at) => cells[at]?.value ?? "") : [text];
    while (row.children.length > values.length + 1) row.lastChild.remove();
    values.forEach((value, column) => {
      const made = () => element("input", { role: "gridcell", spellcheck: false, ariaLabel: `Row ${line}, column ${column + 1}`, line, column });
      const input = row.children[column + 1] ?? row.appendChild(made());
      if (input.value !== value) input.value = value;
      input.dir = directionOf(value);
      input.style.width = `${cells ? (this.widths[column] ?? 9) : this.widths.reduce((a, b) => a + b)}ch`;
    });
    row.className = [line === this.heading && "heading", !cells && "note", mark?.severity].filter(Boolean).join(" ");
    row.title = mark ? `${mark.message}\n${mark.hint ?? ""}`.trim() : "";
    row.style.top = `${Math.max((line - 1) * this.rowHeight, line === this.heading ? scrollTop : 0)}px`;
  }

  // Puts a block of values at a cell. The other cells keep their text as it is, quotes and all.
  #write(line, column, block) {
    const { separator } = this;
    const quoted = (value) => (value.includes(separator) || /^ *"/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
    const lines = block.map((values, at) => {
      const text = this.#textOf(line + at);
      const cells = cellsOf(text, separator)?.map(({ from, to }) => text.slice(from, to));
      if (!cells) return values.join(separator);
      values.forEach((value, offset) => (cells[column + offset] = quoted(value)));
      return Array.from(cells, (cell) => cell ?? "").join(separator);
    });
    const doc = this.#doc;
    const from = line > doc.lines ? doc.length : doc.line(line).from;
    const last = Math.min(line + block.length - 1, doc.lines);
    const endsFile = last === doc.lines && (line > doc.lines || !doc.line(last).length);
    this.edit({ from, to: doc.line(last).to, insert: `${line > doc.lines ? "\n" : ""}${lines.join("\n")}${endsFile ? "\n" : ""}` });
  }

  #onPaste(event) {
    const text = event.clipboardData.getData("text/plain").replace(/\r\n?/g, "\n");
    if (!/[\t\n]/.test(text)) return;
    event.preventDefault();
    const rows = text.replace(/\n$/, "").split("\n");
    this.#write(event.target.line, event.target.column, rows.map((row) => cellsOf(row, "\t")?.map(({ value }) => value) ?? row.split("\t")));
  }

  #onKey(event) {
    const { line, column, selectionStart, selectionEnd, value } = event.target;
    const page = Math.floor(this.parent.clientHeight / this.rowHeight) - 2;
    const down = { ArrowDown: 1, Enter: 1, ArrowUp: -1, PageDown: page, PageUp: -page }[event.key];
    const across = { ArrowLeft: selectionEnd === 0 && -1, ArrowRight: selectionStart === value.length && 1 }[event.key];
    if (event.isComposing) return;
    if (event.ctrlKey || event.metaKey) return void (this.onKey(event) && event.preventDefault());
    if (!(down || across) || event.shiftKey) return;
    event.preventDefault();
    this.focus(line + (down || 0), column + (across || 0));
  }

  focus(line, column = 0, isCentred = false) {
    line = Math.max(1, Math.min(line, this.count));
    const [top, { scrollTop, clientHeight }] = [(line - 1) * this.rowHeight, this.parent];
    const inSight = Math.min(top - this.rowHeight, Math.max(scrollTop, top + this.rowHeight - clientHeight));
    this.parent.scrollTop = isCentred ? top - clientHeight / 2 : inSight;
    this.at = { line, column };
    this.#draw();
    const inputs = this.#rows.get(line).querySelectorAll("input");
    const input = inputs[Math.max(0, Math.min(column, inputs.length - 1))];
    input.focus();
    input.select();
  }

  // `offset` counts the characters of the line before the place.
  reveal(line, offset) {
    const cells = cellsOf(this.#textOf(line), this.separator) ?? [];
    this.focus(line, cells.findIndex(({ to }) => offset <= to), true);
  }

  // The next row that holds the text, going round at the end. Says whether there is one.
  find(text) {
    const [lines, start] = [this.#doc.toJSON(), this.at?.line ?? 0];
    const offsetIn = (line) => line.normalize().toLowerCase().indexOf(text.normalize().toLowerCase());
    const later = lines.findIndex((line, at) => at >= start && offsetIn(line) >= 0);
    const found = later < 0 ? lines.findIndex((line) => offsetIn(line) >= 0) : later;
    if (found >= 0) this.reveal(found + 1, offsetIn(lines[found]) + 1);
    return found >= 0;
  }

  addRow() {
    const line = Math.min(this.at?.line ?? this.count, this.#doc.lines);
    if (line < this.count) this.edit({ from: this.#doc.line(line).to, insert: "\n" });
    this.focus(line + 1);
  }

  deleteRow() {
    if (!this.at || this.at.line > this.#doc.lines) return;
    const [{ line, column }, { from, to }] = [this.at, this.#doc.line(this.at.line)];
    this.edit({ from, to: Math.min(to + 1, this.#doc.length) });
    this.focus(line, column);
  }

  mark(messages) {
    this.#marks = new Map(messages.map((found) => [found.line, found]).reverse());
    this.#draw();
  }
}
