// Keeps a lesson's work in the browser until its owner discards it. The server stores nothing.

import { attachIdentifier } from "geoapp/coursework/identifier.js";
import { download } from "geoapp/files/downloads.js";
import { sendFile } from "geoapp/files/files.js";
import { closest, find, findAll, targetOf } from "geoapp/page/dom.js";
import { BrowserTabs } from "geoapp/work/browser-tabs.js";
import {
  adoptIdentity,
  choose,
  compareWithStored,
  isOwn,
  nextChoice,
  noteName,
  piecesOf,
} from "geoapp/work/current-work.js";
import { Database } from "geoapp/work/database.js";
import { attachHandover } from "geoapp/work/handover.js";
import { followRenames } from "geoapp/work/revisions.js";
import { askToPersist, forgetfulness, takeLeftFile } from "geoapp/work/storage.js";
import { pushPlace, replacePlace, settlePlace } from "geoapp/work/tab-history.js";
import { moveOldWork } from "geoapp/work/upgrade.js";
import { describeTime, Work } from "geoapp/work/work.js";

/** @typedef {"student" | "answer"} Typed What a student types beside the run. */

const RETRY_MS = 5000;
const WANTED = /^#work=(\w+)$/;

/** An embed keeps its work apart from all others, by its address and its place among the frames. */
function slotOfEmbed() {
  if (window.parent === window || !new URLSearchParams(location.search).has("cards")) return "";
  const frames = Array.from({ length: window.parent.length }, (_, k) => window.parent[k]);
  return `${frames.indexOf(window)} ${location.search}${location.hash}`;
}

export class Autosave {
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
  #warned = false; // That the browser forgets.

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
    attachHandover(this, () => ({ database: this.#database, exercise: this.#work.record.exercise }));
    store.on("assigned", async ({ edition, others }) => {
      if (!this.#database) return;
      if (await followRenames(this.#database, [edition], others).catch(() => false)) this.#greet();
    });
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
    app.addEventListener("click", (event) => this.#press(closest(event, "[data-autosave]")?.dataset.autosave));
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
    // A tab that slept has missed what the others told.
    document.addEventListener("visibilitychange", () => this.#checkCounting(), { signal: store.signal });
    const asking = setInterval(askIfHidden, 2000);
    store.signal.addEventListener("abort", () => clearInterval(asking));
  }

  async start() {
    try {
      this.#database = await Database.open(this.site);
      await moveOldWork(this.#database);
    } catch {
      this.#fail();
    }
    await this.#greet();
  }

  /** The work that the address or this place in the history names. Failing that, the piece that counts
   * for an exercise, and on any other page the tab's own work, or else the latest.
   * @param {Database} database @param {string | undefined} wanted */
  async #workToOffer(database, wanted) {
    const exercise = new URLSearchParams(location.search).get("exercise") ?? "";
    const [works, facts] = await Promise.all([database.works(), database.facts()]);
    [this.#student, this.#identity] = [facts.student ?? "", facts.identity];
    const here = works.filter((each) => each.lesson === this.scene.lesson && each.exercise === exercise);
    const pieces = piecesOf(here, exercise, this.#identity);
    const inSlot = here.filter((each) => (each.slot ?? "") === this.#slot && isOwn(each, this.#identity));
    const tabs = this.browserTabs.ownWork().flatMap((id) => inSlot.find((each) => each.id === id) ?? []);
    const record =
      here.find((each) => each.id === wanted) ??
      (exercise && !this.#slot ? pieces : [...tabs, ...inSlot]).at(0);
    if (!record) return null;
    const work = new Work(record, await database.parts(record.id));
    return Object.assign(work, { source: record, counts: record === pieces[0] });
  }

  /** Offer Python the kept work that this page should open with. */
  async #greet(givesUp = false) {
    const address = location.href;
    const listed = WANTED.exec(location.hash)?.[1]; // It was picked from the gallery's list.
    const wanted = listed ?? history.state?.work;
    this.#offered = null;
    try {
      if (this.#database && listed) {
        await choose(this.#database, listed);
        this.browserTabs.tell({ chose: true });
      }
      this.#offered = this.#database && (await this.#workToOffer(this.#database, wanted));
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

  /** The work so far stays as it is, under its own identifier. @param {Identity} identity */
  async #identify(identity) {
    if (this.#identity && this.#identity.variant !== identity.variant) this.#student = "";
    this.#identity = identity;
    if (this.#database) await adoptIdentity(this.#database, identity).catch(() => this.#fail());
    this.browserTabs.tell({ chose: true });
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
    else this.store.apply({ continued: "", replaced: "", passed_link: "", opened: "" });
    this.#work.update(note);
    if (note.begins) this.#showTyped();
    if (note.begins === "new" || !note.begins) this.#write(note);
    else if (note.begins === "continued") this.#write(note, { touched: false });
    else if (!note.refusal) this.#markPlace(); // A reload must ask for the refused work again.
    if (note.chosen) this.#makeCount();
    else if (note.begins) this.#checkCounting();
    if (note.begins) this.#openLeftFile();
  }

  async #openLeftFile() {
    const file = this.#database && (await takeLeftFile(this.#database).catch(() => null));
    if (file) sendFile(this.backend, "open", file, this.scene.max_file_bytes);
  }

  /** @param {Note} note */
  #begin(note) {
    const { begins, refusal, can_wait: canWait, replaces, started_over: startedOver = false } = note;
    const [before, offered] = [this.#offered ?? this.#work, this.#offered];
    const when = offered && describeTime(offered.record.time);
    if (begins === "continued" && offered) this.#work = offered;
    else {
      this.#work = new Work({ startedOver, slot: this.#slot });
      // Another run is no reason to lose a written answer, but another identifier's stays with its owner.
      if (!before.record.variant || before.record.variant === note.about?.variant) {
        const { student, answer } = before.record;
        Object.assign(this.#work.record, { student, answer });
        // Work that only waits to be opened keeps its place.
        if (!canWait) Object.assign(this.#work, { counts: before.counts, source: before.source });
      }
    }
    if (isOwn(this.#work.record, this.#identity)) this.#work.record.student ||= this.#student;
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
      passed_link: note.passed_link ?? "",
    });
  }

  /** @param {Note} note */
  #write(note, { touched = true } = {}) {
    const work = this.#work;
    if (touched) work.touch(note);
    const changes = !note.begins || Object.keys(note.put ?? {}).length + (note.drop?.length ?? 0);
    if (!this.#database) this.#fail();
    else if (touched || (changes && work.record.id)) {
      work.writeTo(this.#database, note).then(
        () => (work.record.id ? this.#succeed(work) : undefined),
        () => {
          work.record.id = null; // The database has missed a note, so the next one writes it all.
          this.#fail();
        },
      );
      if (work.record.id) this.browserTabs.claim(work.record.id);
    }
    this.#markPlace();
  }

  /** The first time that homework is stored, see that it lasts, or say that it may not. @param {Work} work */
  async #succeed(work) {
    this.store.apply({ unkept: false, kept: true });
    if (this.#warned || !work.record.markable) return;
    this.#warned = true;
    askToPersist();
    this.store.apply({ forgetful: await forgetfulness() });
  }

  /** Find out whether this tab still has the piece that counts, and say so on the page if it has not. */
  async #checkCounting() {
    const work = this.#offered ?? this.#work;
    const database = work.record.markable && this.#database;
    const instead = database ? await compareWithStored(database, work).catch(() => null) : undefined;
    if (instead === null || work !== this.#work) return;
    const which = instead?.identifier
      ? `The work under your identifier ${instead.identifier}`
      : instead?.time && `Your work from ${describeTime(instead.time)}`;
    this.store.apply({ superseded: which ? `${which} counts for this exercise. This work does not.` : "" });
  }

  /** Make the work on the page the piece that counts for its exercise. */
  async #makeCount() {
    const [work, database] = [this.#work, this.#database];
    if (!database || !work.record.markable) return;
    try {
      work.record.chosen = nextChoice(await database.works());
      work.record.time ||= Date.now();
      await work.writeTo(database, {});
      await adoptIdentity(database, work.record);
    } catch {
      work.record.id = null;
      return this.#fail();
    }
    if (work.record.id) this.browserTabs.claim(work.record.id);
    this.#markPlace();
    await this.#checkCounting();
  }

  /** Go to the piece that counts, in place of the work on the page. */
  async #showCounting() {
    if (!this.#database) return;
    const [works, { identity }] = await Promise.all([this.#database.works(), this.#database.facts()]);
    const [first] = piecesOf(works, this.#work.record.exercise, identity);
    this.show(first?.id ?? null);
  }

  /** Open other kept work in this page, at a new place in the history. @param {string | null} id */
  show(id) {
    const { exercise = "" } = this.#work.record;
    pushPlace({ work: id }, this.#slot ? undefined : `?${new URLSearchParams({ exercise })}`);
    return this.#greet();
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
    if (work) {
      // From here on, this tab works on a copy. If what it shows was its own, that is stored now.
      const wasOwn = wrote && work === this.#work && this.browserTabs.ownWork().includes(wrote);
      work.record.id = null;
      if (wrote) {
        this.browserTabs.release(wrote);
        work.counts = false;
      }
      if (wasOwn) this.#write({});
    }
    if (wrote || discarded || message.chose) this.#checkCounting();
  }

  /** @param {Typed} name @param {string} text */
  #type(name, text) {
    const { record, parts } = this.#work;
    record[name] = text;
    if (name === "student" && this.#database) noteName(this.#database, record).catch(() => this.#fail());
    if (name === "student") this.#student = text;
    // A name is not work: it starts no piece, and makes none the latest.
    if (name === "answer" ? parts.run : record.id) this.#write({}, { touched: name === "answer" });
  }

  #showTyped() {
    for (const field of /** @type {Control[]} */ (findAll(this.app, "[data-typed]"))) {
      field.value = this.#work.record[/** @type {Typed} */ (field.dataset.typed)];
    }
  }

  /** @param {string} [button] */
  #press(button) {
    if (button === "save") download(this.store, ...this.#work.toFile());
    if (button === "make_count") this.#makeCount();
    if (button === "show_counting") this.#showCounting();
    if (button === "visit") this.backend.send({ do: "visit", value: this.store.values.passed_link });
    if (!this.#refused) return;
    if (button === "save_refused") download(this.store, ...this.#refused.toFile());
    if (button === "retry") {
      pushPlace({ work: this.#refused.record.id });
      this.#greet();
    }
  }
}
