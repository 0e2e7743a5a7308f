// One piece of work: what the gallery lists of it, and the parts that Python has sent.

import { chosenAt, nextChoice } from "geoapp/work/current-work.js";

const newId = () => [...crypto.getRandomValues(new Uint32Array(2))].map((n) => n.toString(36)).join("");

export class Work {
  /** Whether a change to it will count for its exercise. It will not once another tab has gone on. */
  counts = false;
  /** The stored record that it was read from or last written as, even if it has since become a copy.
   * @type {WorkRecord | null} */
  source = null;

  /** With no id, it is not in the database yet, or what is there belongs to another tab.
   * @param {Partial<WorkRecord>} record @param {Parts} parts */
  constructor(record = {}, parts = {}) {
    /** @type {WorkRecord} */
    this.record = { id: null, student: "", answer: "", time: 0, ...record };
    this.parts = parts;
  }

  /** Whether this is a stored piece as that now stands, or has gone on from it. @param {WorkRecord} stored */
  follows(stored) {
    return stored.id === this.source?.id && stored.time === this.source.time;
  }

  /** Take in a note from `WorkSender` in shell/work/autosave.py.
   * @param {Note} note */
  update(note) {
    const { put = {}, drop = [], about, student = this.record.student, answer = this.record.answer } = note;
    Object.assign(this.parts, put);
    for (const name of drop) delete this.parts[name];
    Object.assign(this.record, about, { student, answer });
  }

  /** The student has changed it just now. @param {Note} note */
  touch(note) {
    const { record, counts, source } = this;
    if (counts || !record.markable) record.chosen = nextChoice(source ? [source] : []);
    else record.chosen = record.id ? chosenAt(record) : 0; // A new copy goes behind every other piece.
    record.time = Date.now();
    record.startedOver &&= Boolean(note.begins);
  }

  /** Write what a note has changed or, under a new id, everything.
   * @param {Database} database @param {Note} note */
  async writeTo(database, note) {
    const isNew = !this.record.id;
    const record = Object.assign(this.record, { id: this.record.id ?? newId() });
    const written = { ...record };
    await (isNew ? database.put(written, this.parts) : database.put(written, note.put ?? {}, note.drop));
    this.source = written;
  }

  /** Its name and content as a saved run, or in an exercise as a hand-in. This needs no Python.
   * @returns {[name: string, content: string]} */
  toFile() {
    const { lesson, exercise } = this.record;
    const fields = exercise ? this.toHandIn() : this.#run("run");
    return [`${exercise || lesson}-epoch-${fields.epoch}.json`, JSON.stringify(fields)];
  }

  /** The fields that hand_ins.py writes. The parts under "handing" are from shell/work/status.py.
   * @returns {Record<string, unknown>} */
  toHandIn() {
    const { exercise, student, answer, identifier } = this.record;
    const { replies, asked, standing, handing } = this.parts;
    const cover = { exercise, student, answer, replies, asked, identifier };
    const run = this.#run(handing ? "handing" : "run");
    if (!standing) return { ...cover, ...run };
    const names = Object.keys(this.parts).filter((name) => name.startsWith("handing/"));
    const steps = Object.fromEntries(names.map((name) => [name.split("/")[1], this.#run(name)]));
    const isTour = this.parts.tour || names.length;
    return { ...cover, ...run, ...(isTour ? { steps, predictions: standing.predictions } : {}) };
  }

  /** One of its runs, with the table and the curve that are parts of their own.
   * @param {string} part @returns {Record<string, unknown>} */
  #run(part) {
    const { own = {}, ...run } = /** @type {Parts["run"]} */ (this.parts[part]) ?? {};
    for (const [kind, name] of Object.entries(own)) run[kind] = this.parts[name];
    const rows = Object.keys(this.parts).filter((name) => name.startsWith("curve/"));
    if (rows.length) {
      run.curve ??= rows.map((name) => /** @type {number[]} */ (this.parts[name])).sort(([a], [b]) => a - b);
    }
    return run;
  }
}

/** Such as “today at 14:05”, or “3 Feb at 09:30”.
 * @param {number} time */
export function describeTime(time) {
  const [then, now] = [new Date(time), new Date()];
  const daysAgo = Math.round((now.setHours(0, 0, 0, 0) - new Date(time).setHours(0, 0, 0, 0)) / 86_400_000);
  const year = then.getFullYear() === now.getFullYear() ? undefined : "numeric";
  const day =
    ["today", "yesterday"][daysAgo] ??
    then.toLocaleDateString("en-GB", { day: "numeric", month: "short", year });
  return `${day} at ${then.toLocaleTimeString(undefined, { hour: "numeric", minute: "2-digit" })}`;
}
