// Asks the server one thing at a time, the most urgent first, and drops replies that typing has overtaken.

import { ask } from "./api.js";

const JOBS = ["compile", "answer", "picture", "review"];
const PATIENCE = 700; // ms for which a job in the way may go on; most are over by then

export class Jobs {
  #due = new Set();
  #running = null;
  #timer = null;

  // `fieldsOf` gives the question as it now stands; `onReply` says whether the later jobs still make sense.
  constructor(fieldsOf, onReply, onBusy) {
    Object.assign(this, { fieldsOf, onReply, onBusy });
  }

  grammarChanged = (delay = 0) => this.#want(JOBS, delay);
  inputChanged = (delay = 0) => this.#want(["answer", "picture"], delay);

  #want(jobs, delay) {
    for (const job of jobs) this.#due.add(job);
    const running = this.#running;
    if (running && (this.#due.has(running.job) || running.job === "review")) {
      running.timer ??= setTimeout(() => running.control.abort(), running.began + PATIENCE - performance.now());
    }
    this.onBusy(true);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = null;
      this.#next();
    }, delay);
  }

  async #next() {
    if (this.#running || this.#timer) return;
    const job = JOBS.find((job) => this.#due.has(job));
    if (!job) return this.onBusy(false);
    this.#due.delete(job);
    const { control } = (this.#running = { job, control: new AbortController(), began: performance.now() });
    const reply = await (job === "answer" || job === "picture"
      ? ask("answer", { ...this.fieldsOf(), only: job }, control.signal)
      : ask(job, this.fieldsOf(), control.signal));
    clearTimeout(this.#running.timer);
    this.#running = null;
    if (control.signal.aborted) this.#due.add(job);
    else if (!this.#due.has(job) && !this.onReply(job, reply)) this.#due.clear();
    this.#next();
  }
}
