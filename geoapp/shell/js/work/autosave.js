// Keeps a lesson's work in the browser until its owner discards it. The server stores nothing.
// This module passes the page's events on to a `WorkWriter` and a `WorkOpener`.

import { attachIdentifier } from "geoapp/coursework/identifier.js";
import { download } from "geoapp/files/downloads.js";
import { closest, find, findAll, targetOf } from "geoapp/page/dom.js";
import { noteName } from "geoapp/work/current-work.js";
import { Database } from "geoapp/work/database.js";
import { attachHandover } from "geoapp/work/handover.js";
import { followRenames } from "geoapp/work/revisions.js";
import { pushPlace } from "geoapp/work/tab-history.js";
import { moveOldWork } from "geoapp/work/upgrade.js";
import { WorkOpener } from "geoapp/work/work-opener.js";
import { WorkWriter } from "geoapp/work/work-writer.js";

/** @typedef {"student" | "answer"} Typed What a student types beside the run. */

const RETRY_MS = 5000;

export class Autosave {
  /** `go(address)` opens another page of the site.
   * @param {HTMLElement} app @param {Scene} scene @param {Store} store @param {LiveBackend} backend
   * @param {(address: string) => void} go */
  constructor(app, scene, store, backend, go = (address) => location.assign(address)) {
    this.app = app;
    this.scene = scene;
    this.store = store;
    this.backend = backend;
    this.go = go;
    this.site = new URL(scene.links[""], location.href).pathname;
    this.writer = new WorkWriter(this.site, store);
    this.opener = new WorkOpener(this.writer, scene.lesson, backend);

    store.on("keep", (notes) => {
      for (const note of notes) this.#take(note);
    });
    attachHandover(this);
    store.on("assigned", async ({ edition, others }) => {
      if (!this.writer.database) return;
      if (await followRenames(this.writer.database, [edition], others).catch(() => false))
        this.opener.greet();
    });
    store.on("cancelled", (name) => name === "hello" && this.opener.greet(true));
    attachIdentifier(app, store);
    store.on("identified", (identity) => this.opener.identify(identity));
    for (const key of /** @type {const} */ (["passed", "finished"])) {
      store.on(
        key,
        (name) => name && this.writer.database?.note(`passed/${name}`, true).catch(() => this.writer.fail()),
      );
    }
    for (const key of /** @type {const} */ (["exercise", "step_text"]))
      store.on(key, () => this.#showTyped());
    app.addEventListener("input", (event) => {
      const { dataset, value } = targetOf(event);
      if (dataset.typed) this.#type(/** @type {Typed} */ (dataset.typed), value);
    });
    app.addEventListener("click", (event) =>
      this.#press(closest(event, "[data-autosave]")?.dataset.autosave),
    );
    window.addEventListener("popstate", () => this.opener.travel(), { signal: store.signal });

    let knocking = 0;
    store.on("full", () => {
      find(document, "#waiting").className = "full";
      clearTimeout(knocking);
      knocking = setTimeout(() => this.opener.greet(), RETRY_MS);
    });
    // A hidden tab gets no frames, but its training goes on.
    const askIfHidden = () =>
      document.hidden && store.values.running && !store.values.lost && backend.transmit({ do: "keep" });
    document.addEventListener("visibilitychange", askIfHidden, { signal: store.signal });
    // A tab that slept has missed what the others told.
    document.addEventListener("visibilitychange", () => this.writer.checkCounting(), {
      signal: store.signal,
    });
    const asking = setInterval(askIfHidden, 2000);
    store.signal.addEventListener("abort", () => clearInterval(asking));
  }

  async start() {
    try {
      this.writer.database = await Database.open(this.site);
      await moveOldWork(this.writer.database);
    } catch {
      this.writer.fail();
    }
    await this.opener.greet();
  }

  /** @param {Note} note */
  #take(note) {
    if (note.begins) this.opener.begin(note);
    else this.store.apply({ continued: "", replaced: "", passed_link: "", opened: "" });
    this.writer.work.update(note);
    if (note.begins) this.#showTyped();
    if (note.begins === "new" || !note.begins) this.writer.write(note);
    else if (note.begins === "continued") this.writer.write(note, { touched: false });
    else if (!note.refusal) this.writer.markPlace(); // A reload must ask for the refused work again.
    if (note.chosen) this.writer.makeCount();
    else if (note.begins) this.writer.checkCounting();
  }

  /** @param {Typed} name @param {string} text */
  #type(name, text) {
    const { record, parts } = this.writer.work;
    record[name] = text;
    if (name === "student" && this.writer.database)
      noteName(this.writer.database, record).catch(() => this.writer.fail());
    if (name === "student") this.writer.student = text;
    // A name is not work: it starts no piece, and makes none the latest.
    if (name === "answer" ? parts.run : record.id) this.writer.write({}, { touched: name === "answer" });
  }

  #showTyped() {
    for (const field of /** @type {Control[]} */ (findAll(this.app, "[data-typed]"))) {
      field.value = this.writer.work.record[/** @type {Typed} */ (field.dataset.typed)];
    }
  }

  /** @param {string} [button] */
  #press(button) {
    if (button === "save") download(this.store, ...this.writer.work.toFile());
    if (button === "make_count") this.writer.makeCount();
    if (button === "show_counting") this.opener.showCounting();
    if (button === "visit") this.backend.send({ do: "visit", value: this.store.values.passed_link });
    if (!this.opener.refused) return;
    if (button === "save_refused") download(this.store, ...this.opener.refused.toFile());
    if (button === "retry") {
      pushPlace({ work: this.opener.refused.record.id });
      this.opener.greet();
    }
  }
}
