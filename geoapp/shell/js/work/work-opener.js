// Chooses the kept work that a page opens with, offers it to Python, and takes in the answer.

import { adoptIdentity, choose, isOwn, piecesOf } from "geoapp/work/current-work.js";
import { pushPlace } from "geoapp/work/tab-history.js";
import { describeTime, Work } from "geoapp/work/work.js";

const WANTED = /^#work=(\w+)$/;

export class WorkOpener {
  /** @type {Work | null} */
  refused = null; // Kept work that Python could not open.

  /** @param {import("geoapp/work/work-writer.js").WorkWriter} writer
   * @param {string} lesson @param {LiveBackend} backend */
  constructor(writer, lesson, backend) {
    this.writer = writer;
    this.store = writer.store;
    this.lesson = lesson;
    this.backend = backend;
  }

  /** The work that the address or this place in the history names. Failing that, the piece that counts
   * for an exercise, and on any other page the tab's own work, or else the latest.
   * @param {Database} database @param {string | undefined} wanted */
  async #workToOffer(database, wanted) {
    const { writer } = this;
    const exercise = new URLSearchParams(location.search).get("exercise") ?? "";
    const [works, facts] = await Promise.all([database.works(), database.facts()]);
    [writer.student, writer.identity] = [facts.student ?? "", facts.identity];
    const here = works.filter((each) => each.lesson === this.lesson && each.exercise === exercise);
    const pieces = piecesOf(here, exercise, writer.identity);
    const inSlot = here.filter((each) => (each.slot ?? "") === writer.slot && isOwn(each, writer.identity));
    const tabs = writer.browserTabs.ownWork().flatMap((id) => inSlot.find((each) => each.id === id) ?? []);
    const record =
      here.find((each) => each.id === wanted) ??
      (exercise && !writer.slot ? pieces : [...tabs, ...inSlot]).at(0);
    if (!record) return null;
    const work = new Work(record, await database.parts(record.id));
    return Object.assign(work, { source: record, counts: record === pieces[0] });
  }

  /** Offer Python the kept work that this page should open with. */
  async greet(givesUp = false) {
    const { writer } = this;
    const address = location.href;
    const listed = WANTED.exec(location.hash)?.[1]; // It was picked from the gallery's list.
    const wanted = listed ?? history.state?.work;
    writer.offered = null;
    try {
      if (writer.database && listed) {
        await choose(writer.database, listed);
        writer.browserTabs.tell({ chose: true });
      }
      writer.offered = writer.database && (await this.#workToOffer(writer.database, wanted));
    } catch {
      writer.fail();
    }
    const id = writer.offered?.record.id;
    if (id && !this.store.signal.aborted) writer.browserTabs.tell({ asks: id });
    this.backend.send(
      {
        do: "hello",
        address,
        identifier: writer.offered?.record.identifier ?? writer.identity?.identifier,
        kept: givesUp ? Boolean(id) : writer.offered?.parts,
        gives_up: givesUp,
        asked_for: Boolean(id && (id === wanted || writer.slot)),
      },
      "Bringing your work back",
    );
  }

  /** @param {Note} note */
  begin(note) {
    const { writer } = this;
    const { begins, refusal, can_wait: canWait, replaces, started_over: startedOver = false } = note;
    const [before, offered] = [writer.offered ?? writer.work, writer.offered];
    const when = offered && describeTime(offered.record.time);
    if (begins === "continued" && offered) writer.work = offered;
    else {
      writer.work = new Work({ startedOver, slot: writer.slot });
      // Another run is no reason to lose a written answer, but another identifier's stays with its owner.
      if (!before.record.variant || before.record.variant === note.about?.variant) {
        const { student, answer } = before.record;
        Object.assign(writer.work.record, { student, answer });
        // Work that only waits to be opened keeps its place.
        if (!canWait) Object.assign(writer.work, { counts: before.counts, source: before.source });
      }
    }
    if (isOwn(writer.work.record, writer.identity)) writer.work.record.student ||= writer.student;
    this.refused = refusal ? offered : null;
    writer.offered = null;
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

  /** The work so far stays as it is, under its own identifier. @param {Identity} identity */
  async identify(identity) {
    const { writer } = this;
    if (writer.identity && writer.identity.variant !== identity.variant) writer.student = "";
    writer.identity = identity;
    if (writer.database) await adoptIdentity(writer.database, identity).catch(() => writer.fail());
    writer.browserTabs.tell({ chose: true });
    const { exercise = "", variant } = writer.work.record;
    if (variant && variant !== identity.variant && !writer.slot) {
      pushPlace(null, `?${new URLSearchParams({ exercise })}`);
    }
    this.greet();
  }

  /** Back, Forward or a new # within this page. A link to a heading changes nothing. */
  travel() {
    if (
      history.state?.work
        ? history.state.work !== this.writer.work.record.id
        : history.state || location.hash.includes("=")
    )
      this.greet();
    else this.writer.markPlace();
  }

  /** Go to the piece that counts, in place of the work on the page. */
  async showCounting() {
    const { writer } = this;
    if (!writer.database) return;
    const [works, { identity }] = await Promise.all([writer.database.works(), writer.database.facts()]);
    const [first] = piecesOf(works, writer.work.record.exercise, identity);
    this.show(first?.id ?? null);
  }

  /** Open other kept work in this page, at a new place in the history. @param {string | null} id */
  show(id) {
    const { exercise = "" } = this.writer.work.record;
    pushPlace({ work: id }, this.writer.slot ? undefined : `?${new URLSearchParams({ exercise })}`);
    return this.greet();
  }
}
