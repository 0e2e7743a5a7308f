// Writes the work on the page to the database, without overwriting what another tab has stored.

import { BrowserTabs } from "geoapp/work/browser-tabs.js";
import { adoptIdentity, compareWithStored, nextChoice } from "geoapp/work/current-work.js";
import { askToPersist, forgetfulness } from "geoapp/work/storage.js";
import { replacePlace, settlePlace } from "geoapp/work/tab-history.js";
import { describeTime, Work } from "geoapp/work/work.js";

/** An embed keeps its work apart from all others, by its address and its place among the frames. */
function slotOfEmbed() {
  if (window.parent === window || !new URLSearchParams(location.search).has("cards")) return "";
  const frames = Array.from({ length: window.parent.length }, (_, k) => window.parent[k]);
  return `${frames.indexOf(window)} ${location.search}${location.hash}`;
}

export class WorkWriter {
  /** @type {Database | null} */
  database = null; // Null where the browser allows none.
  work = new Work(); // On the page.
  /** @type {Work | null} */
  offered = null; // The kept work that Python is being asked to open.
  student = "";
  /** @type {Identity | undefined} */
  identity; // The one that the student last gave, on any page of the site.
  slot = slotOfEmbed();
  #warned = false; // That the browser forgets.

  /** @param {string} site @param {Store} store */
  constructor(site, store) {
    this.store = store;
    this.browserTabs = new BrowserTabs(site, (message) => this.#hear(message), store.signal);
  }

  /** @param {Note} note */
  write(note, { touched = true } = {}) {
    const work = this.work;
    if (touched) work.touch(note);
    const changes = !note.begins || Object.keys(note.put ?? {}).length + (note.drop?.length ?? 0);
    if (!this.database) this.fail();
    else if (touched || (changes && work.record.id)) {
      work.writeTo(this.database, note).then(
        () => (work.record.id ? this.#succeed(work) : undefined),
        () => {
          work.record.id = null; // The database has missed a note, so the next one writes it all.
          this.fail();
        },
      );
      if (work.record.id) this.browserTabs.claim(work.record.id);
    }
    this.markPlace();
  }

  /** The first time that homework is stored, see that it lasts, or say that it may not. @param {Work} work */
  async #succeed(work) {
    this.store.apply({ unkept: false, kept: true });
    if (this.#warned || !work.record.markable) return;
    this.#warned = true;
    askToPersist();
    this.store.apply({ forgetful: await forgetfulness() });
  }

  fail() {
    this.store.apply({ unkept: true, kept: false });
  }

  markPlace() {
    const { id, address } = this.work.record;
    if (address === undefined || this.slot) return;
    this.store.apply({ address });
    replacePlace({ work: id }, address);
  }

  /** Find out whether this tab still has the piece that counts, and say so on the page if it has not. */
  async checkCounting() {
    const work = this.offered ?? this.work;
    const database = work.record.markable && this.database;
    const instead = database ? await compareWithStored(database, work).catch(() => null) : undefined;
    if (instead === null || work !== this.work) return;
    const which = instead?.identifier
      ? `The work under your identifier ${instead.identifier}`
      : instead?.time && `Your work from ${describeTime(instead.time)}`;
    this.store.apply({ superseded: which ? `${which} counts for this exercise. This work does not.` : "" });
  }

  /** Make the work on the page the piece that counts for its exercise. */
  async makeCount() {
    const [work, database] = [this.work, this.database];
    if (!database || !work.record.markable) return;
    try {
      work.record.chosen = nextChoice(await database.works());
      work.record.time ||= Date.now();
      await work.writeTo(database, {});
      await adoptIdentity(database, work.record);
    } catch {
      work.record.id = null;
      return this.fail();
    }
    if (work.record.id) this.browserTabs.claim(work.record.id);
    this.markPlace();
    await this.checkCounting();
  }

  /** @param {TabMessage} message */
  #hear(message) {
    const { wrote, holds, discarded, forgot } = message;
    if (forgot) {
      this.database = null;
      replacePlace(null, location.pathname);
      settlePlace();
      return location.reload();
    }
    const id = wrote ?? holds ?? discarded;
    const work = [this.offered, this.work].find((each) => id && each?.record.id === id);
    if (work) {
      // From here on, this tab works on a copy. If what it shows was its own, that is stored now.
      const wasOwn = wrote && work === this.work && this.browserTabs.ownWork().includes(wrote);
      work.record.id = null;
      if (wrote) {
        this.browserTabs.release(wrote);
        work.counts = false;
      }
      if (wasOwn) this.write({});
    }
    if (wrote || discarded || message.chose) this.checkCounting();
  }
}
