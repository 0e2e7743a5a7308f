// Keeps a lesson's work in the browser until its owner discards it. The server stores nothing.

import { BrowserTabs } from "geoapp/browser-tabs.js";
import { Database } from "geoapp/database.js";
import { closest, find, findAll, targetOf } from "geoapp/dom.js";
import { download } from "geoapp/downloads.js";
import { attachIdentifier } from "geoapp/identifier.js";
import { pushPlace, replacePlace, settlePlace } from "geoapp/places.js";
import { moveOldWork } from "geoapp/upgrade.js";
import { describeTime, Work } from "geoapp/work.js";

/** @typedef {"student" | "answer"} Typed What a student types beside the run. */

const RETRY_MS = 5000;
const WANTED = /^#work=(\w+)$/;

/** An embed keeps its work apart from all others, by its address and its place among the frames. */
function slotOfEmbed() {
  if (window.parent === window || !new URLSearchParams(location.search).has("cards")) return "";
  const frames = Array.from({ length: window.parent.length }, (_, k) => window.parent[k]);
  return `${frames.indexOf(window)} ${location.search}${location.hash}`;
}

export class Keeping {
  /** @type {Database | null} */
  #database = null; // Null where the browser allows none.
  #work = new Work(); // On the page.
  /** @type {Work | null} */
  #offered = null; // The kept work that Python is being asked to open.
  /** @type {Work | null} */
  #refused = null; // Kept work that it could not open.
  #student = "";
  /** @type {Identity | undefined} */
  #identity; // The one that the student last gave, on any page of the site.
  #slot = slotOfEmbed();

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
    this.browserTabs = new BrowserTabs(this.site, (message) => this.#hear(message), store.signal);

    store.on("keep", (notes) => {
      for (const note of notes) this.#take(note);
    });
    store.on("handover", (note) => this.#handOver(note));
    store.on("cancelled", (name) => name === "hello" && this.#greet(true));
    attachIdentifier(app, store);
    store.on("identified", (identity) => this.#identify(identity));
    for (const key of /** @type {const} */ (["passed", "finished"])) {
      store.on(key, (name) => name && this.#database?.note(`passed/${name}`, true).catch(() => this.#fail()));
    }
    for (const key of /** @type {const} */ (["exercise", "step_text"]))
      store.on(key, () => this.#showTyped());
    app.addEventListener("input", (event) => {
      const { dataset, value } = targetOf(event);
      if (dataset.typed) this.#type(/** @type {Typed} */ (dataset.typed), value);
    });
    app.addEventListener("click", (event) => this.#press(closest(event, "[data-keeping]")?.dataset.keeping));
    window.addEventListener("popstate", () => this.#travel(), { signal: store.signal });

    let knocking = 0;
    store.on("full", () => {
      find(document, "#waiting").className = "full";
      clearTimeout(knocking);
      knocking = setTimeout(() => this.#greet(), RETRY_MS);
    });
    // A hidden tab gets no frames, but its training goes on.
    const askIfHidden = () =>
      document.hidden && store.values.running && !store.values.lost && backend.transmit({ do: "keep" });
    document.addEventListener("visibilitychange", askIfHidden, { signal: store.signal });
    const asking = setInterval(askIfHidden, 2000);
    store.signal.addEventListener("abort", () => clearInterval(asking));
  }

  async start() {
    try {
      this.#database = await Database.open(this.site);
      await moveOldWork(this.#database);
      const facts = await this.#database.facts();
      this.#student = facts.student ?? "";
      this.#identity = facts.identity;
    } catch {
      this.#fail();
    }
    await this.#greet();
  }

  /** Offer Python the work that this place in the history had, or the tab's, or the latest. */
  async #greet(givesUp = false) {
    const address = location.href;
    const wanted = WANTED.exec(location.hash)?.[1] ?? history.state?.work;
    const exercise = new URLSearchParams(location.search).get("exercise") ?? "";
    this.#offered = null;
    try {
      const here = ((await this.#database?.works()) ?? []).filter(
        (each) =>
          each.lesson === this.scene.lesson &&
          each.exercise === exercise &&
          (each.id === wanted || ((each.slot ?? "") === this.#slot && this.#isOwn(each))),
      );
      const record =
        [wanted, ...this.browserTabs.ownWork()]
          .map((id) => here.find((each) => each.id === id))
          .find(Boolean) ?? here[0];
      if (record && this.#database) this.#offered = new Work(record, await this.#database.parts(record.id));
    } catch {
      this.#fail();
    }
    const id = this.#offered?.record.id;
    if (id && !this.store.signal.aborted) this.browserTabs.tell({ asks: id });
    this.backend.send(
      {
        do: "hello",
        address,
        identifier: this.#offered?.record.identifier ?? this.#identity?.identifier,
        kept: givesUp ? Boolean(id) : this.#offered?.parts,
        gives_up: givesUp,
        asked_for: Boolean(id && (id === wanted || this.#slot)),
      },
      "Bringing your work back",
    );
  }

  /** Work on another identifier's variant opens only when it is asked for. @param {StoredRecord} record */
  #isOwn({ variant }) {
    return !variant || !this.#identity || variant === this.#identity.variant;
  }

  /** The work so far stays as it is, under its own identifier. @param {Identity} identity */
  #identify(identity) {
    this.#identity = identity;
    this.#database?.note("identity", identity).catch(() => this.#fail());
    const { exercise = "", variant } = this.#work.record;
    if (variant && variant !== identity.variant && !this.#slot) {
      pushPlace(null, `?${new URLSearchParams({ exercise })}`);
    }
    this.#greet();
  }

  /** Back, Forward or a new # within this page. A link to a heading changes nothing. */
  #travel() {
    if (
      history.state?.work
        ? history.state.work !== this.#work.record.id
        : history.state || location.hash.includes("=")
    )
      this.#greet();
    else this.#markPlace();
  }

  /** @param {Note} note */
  #take(note) {
    if (note.begins) this.#begin(note);
    else this.store.apply({ continued: "", replaced: "" });
    this.#work.update(note);
    if (note.begins) this.#showTyped();
    if (note.begins === "new" || !note.begins) this.#write(note);
    else if (note.begins === "continued") this.#write(note, { touched: false });
    else if (!note.refusal) this.#markPlace(); // A reload must ask for the refused work again.
  }

  /** @param {Note} note */
  #begin(note) {
    const { begins, refusal, can_wait: canWait, replaces, started_over: startedOver = false } = note;
    const [before, offered] = [this.#offered ?? this.#work, this.#offered];
    const when = offered && describeTime(offered.record.time);
    // Another run is no reason to lose a written answer.
    const { student, answer } = before.record;
    this.#work =
      begins === "continued" && offered
        ? offered
        : new Work({ student: student || this.#student, answer, startedOver, slot: this.#slot });
    this.#work.record.student ||= this.#student;
    this.#refused = refusal ? offered : null;
    this.#offered = null;
    const isWork = offered && !offered.record.startedOver;
    this.store.apply({
      continued: begins === "continued" && isWork ? `Continuing your work from ${when}.` : "",
      replaced:
        replaces && isWork ? `This link is new work. What you did ${when} is in the gallery’s list.` : "",
      refusal: refusal
        ? `Your work from ${when} cannot be opened ${canWait ? "yet" : "here"}. ${refusal}\nIt stays in the gallery’s list.`
        : "",
      can_wait: canWait ?? false,
    });
  }

  /** @param {Note} note */
  #write(note, { touched = true } = {}) {
    const work = this.#work;
    if (touched) {
      work.record.time = Date.now();
      work.record.startedOver &&= Boolean(note.begins);
    }
    const changes = Object.keys(note.put ?? {}).length + (note.drop?.length ?? 0);
    if (!this.#database) this.#fail();
    else if (touched || (changes && work.record.id)) {
      work.writeTo(this.#database, note).then(
        () => work.record.id && this.store.apply({ unkept: false, kept: true }),
        () => {
          work.record.id = null; // The database has missed a note, so the next one writes it all.
          this.#fail();
        },
      );
      if (work.record.id) this.browserTabs.claim(work.record.id);
    }
    this.#markPlace();
  }

  #fail() {
    this.store.apply({ unkept: true, kept: false });
  }

  #markPlace() {
    const { id, address } = this.#work.record;
    if (address === undefined || this.#slot) return;
    this.store.apply({ address });
    replacePlace({ work: id }, address);
  }

  /** @param {TabMessage} message */
  #hear(message) {
    const { wrote, holds, discarded, forgot } = message;
    if (forgot) {
      this.#database = null;
      replacePlace(null, location.pathname);
      settlePlace();
      return location.reload();
    }
    const id = wrote ?? holds ?? discarded;
    const work = [this.#offered, this.#work].find((each) => id && each?.record.id === id);
    if (!work) return;
    // From here on, this tab works on a copy. If what it shows was its own, that is stored now.
    const wasOwn = wrote && work === this.#work && this.browserTabs.ownWork().includes(wrote);
    work.record.id = null;
    if (wrote) this.browserTabs.release(wrote);
    if (wasOwn) this.#write({});
  }

  /** @param {Typed} name @param {string} text */
  #type(name, text) {
    this.#work.record[name] = text;
    if (name === "student") this.#database?.note("student", (this.#student = text)).catch(() => this.#fail());
    if (this.#work.parts.run) this.#write({});
  }

  #showTyped() {
    for (const field of /** @type {Control[]} */ (findAll(this.app, "[data-typed]"))) {
      field.value = this.#work.record[/** @type {Typed} */ (field.dataset.typed)];
    }
  }

  /** @param {string} [button] */
  #press(button) {
    if (button === "save") download(this.store, ...this.#work.toFile());
    if (!this.#refused) return;
    if (button === "save_refused") download(this.store, ...this.#refused.toFile());
    if (button === "retry") {
      pushPlace({ work: this.#refused.record.id });
      this.#greet();
    }
  }

  /** A file was opened that belongs to another lesson, or to an exercise. @param {Note} note */
  async #handOver(note) {
    const work = new Work({ time: Date.now() });
    work.update(note);
    const { lesson, address, title } = work.record;
    try {
      if (!this.#database) throw new Error("This browser keeps nothing.");
      await work.writeTo(this.#database, note);
    } catch {
      return this.store.apply({
        notice: `That file belongs to “${title || lesson}”. Go there, and open it again.`,
        mood: "trouble",
      });
    }
    this.go(`${this.scene.links[lesson ?? ""]}${address}#work=${work.record.id}`);
  }
}
