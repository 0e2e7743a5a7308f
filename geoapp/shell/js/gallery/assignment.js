// The gallery's assignment: how far each exercise has come, and handing them all in as one file.
// What is met, and what a hand-in holds, was worked out by shell/work/status.py while the student worked.

import { download } from "geoapp/files/downloads.js";
import { find, findAll } from "geoapp/page/dom.js";
import { piecesOf } from "geoapp/work/current-work.js";
import { changesSince } from "geoapp/work/revisions.js";
import { Work } from "geoapp/work/work.js";

const OTHER_WORK = "You have other work on this under “Your recent work”. Open it to hand that in instead.";
const CHANGED =
  "It has changed since you worked on it, and is marked as it is now. Open it to check your work.";

/** @typedef {object} Entry One exercise.
 * @property {HTMLElement} link
 * @property {Work} [work] What would be handed in.
 * @property {number} [others] How many more pieces of work the student has on it.
 * @property {string} summary
 * @property {string[]} missing
 * @property {number} share */

/** @param {number} n @param {string} noun */
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

/** @param {string[]} names */
const someOf = ([first, ...rest]) => (rest.length ? `${first}, and ${rest.length} more` : first);

/** @param {string} tag @param {string} textContent */
const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

/** How far the work that counts for an exercise has come.
 * @param {HTMLElement} link @param {StoredRecord[]} records @param {Identity | undefined} identity
 * @param {Database} database @returns {Promise<Entry>} */
async function entryFor(link, records, identity, database) {
  const [record, ...others] = piecesOf(records, link.dataset.assigned, identity);
  const work = record && new Work(record, await database.parts(record.id));
  const standing = work?.parts.standing;
  if (!standing || ("varies" in link.dataset && !record.variant)) {
    const other = records.find((each) => each.exercise === link.dataset.assigned)?.identifier;
    const summary = work ? "Open it once more" : other ? `Begun only as ${other}` : "Not begun";
    return { link, summary, missing: [`${summary}. It is left out of the file.`], share: 0 };
  }
  const { unmet, unanswered } = standing;
  const changes = changesSince(work.parts, JSON.parse(link.dataset.edition ?? ""));
  const unwritten = "asks" in link.dataset && !work.record.answer.trim() ? ["The written answer"] : [];
  const open = [...unanswered, ...unwritten];
  const left = [
    unmet.length && `${count(unmet.length, "goal")} to meet`,
    open.length && `${count(open.length, "question")} to answer`,
  ];
  const missing = [
    ...unmet.map((goal) => `Not met: ${goal}`),
    ...open.map((question) => `Not answered: ${question}`),
  ];
  let summary = left.filter(Boolean).join(", ") || "Ready to hand in";
  const share = 1 - (missing.length + (changes?.length ?? 0)) / Math.max(Number(link.dataset.parts), 1);
  if (changes) {
    const rest = missing.splice(0).map((line) => `${line}, before the change`);
    missing.push(CHANGED, ...changes.map((name) => `New or changed: ${name}`), ...rest);
    summary = `Changed since you worked on it${changes.length ? `: ${someOf(changes)}` : ""}`;
  }
  return { link, work, others: others.filter((each) => !each.startedOver).length, summary, missing, share };
}

/** Unfold the assignment that the address names, as with #week3, or else the one last worked on.
 * @param {HTMLElement[]} sections @param {StoredRecord[]} records The latest first. */
export function unfoldOne(sections, records) {
  const named = sections.find(
    ({ dataset }) => new URL(`#${dataset.name}`, location.href).hash === location.hash,
  );
  const [latest] = records.flatMap(({ exercise }) =>
    sections.filter((each) => each.querySelector(`[data-assigned="${CSS.escape(exercise)}"]`)),
  );
  (named ?? latest ?? sections[0])?.toggleAttribute("open", true);
}

export class Assignment {
  /** @type {Entry[]} */
  #entries = [];
  #student = "";

  /** `refresh()` has `show` called with what the browser holds now. `store` shows a file that
   * could not be downloaded.
   * @param {HTMLElement} section @param {Database} database @param {() => Promise<void>} refresh
   * @param {Pick<Store, "apply">} store */
  constructor(section, database, refresh, store) {
    this.store = store;
    this.section = section;
    this.database = database;
    this.dialog = find(section, "dialog", HTMLDialogElement);
    this.name = find(section, "input", HTMLInputElement);
    this.fault = find(this.dialog, "[role=alert]");
    const button = find(section, "[data-hand-in-all]", HTMLButtonElement);
    button.disabled = false;
    button.addEventListener("click", () => refresh().then(() => this.#review()));
    find(section, "[data-back]").addEventListener("click", () => this.dialog.close());
    find(section, "[data-download]").addEventListener("click", () => this.#handIn());
    this.name.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault(); // It would press the button that gets the focus back.
      this.#handIn();
    });
    this.name.addEventListener("input", () => (this.fault.textContent = ""));
  }

  /** @param {{ student?: string, identity?: Identity }} facts @param {StoredRecord[]} records The latest first. */
  async show({ student, identity }, records) {
    const links = findAll(this.section, "[data-assigned]");
    this.#entries = await Promise.all(links.map((link) => entryFor(link, records, identity, this.database)));
    this.#student = student ?? this.#entries.find(({ work }) => work)?.work?.record.student ?? "";
    for (const { link, summary, missing, share } of this.#entries) {
      find(link, "[data-standing]").textContent = summary;
      find(link, "progress", HTMLProgressElement).value = share;
      link.classList.toggle("passed", !missing.length);
    }
    const ready = this.#entries.filter(({ missing }) => !missing.length).length;
    find(this.section, "[data-ready]").textContent = ` · ${ready} of ${links.length} ready`;
    const varies = identity && links.some((link) => "varies" in link.dataset);
    find(this.section, "[data-whose]").textContent = varies
      ? `Your identifier is ${identity.identifier}.`
      : "";
  }

  #review() {
    const lacking = this.#entries.filter(({ missing }) => missing.length);
    const isEmpty = !this.#entries.some(({ work }) => work);
    find(this.dialog, "h3").textContent = isEmpty
      ? "Nothing to hand in yet"
      : lacking.length
        ? "Still missing"
        : "Every exercise is ready";
    find(this.dialog, "dl").replaceChildren(
      ...lacking.flatMap(({ link, missing, others }) => [
        element("dt", find(link, "b").textContent ?? ""),
        ...missing.map((line) => element("dd", line)),
        ...(others ? [element("dd", OTHER_WORK)] : []),
      ]),
    );
    Object.assign(find(this.dialog, "[data-download]"), {
      textContent: lacking.length ? "Hand in anyway" : "Hand in",
      disabled: isEmpty,
    });
    this.name.value = this.#student;
    this.#hasName();
    this.dialog.showModal();
  }

  #hasName() {
    const name = this.name.value.trim();
    this.fault.textContent = name ? "" : "Type your name, so that the file can be marked as yours.";
    return Boolean(name);
  }

  #handIn() {
    const works = this.#entries.flatMap(({ work }) => work ?? []);
    if (!this.#hasName() || !works.length) return this.name.focus();
    const student = this.name.value.trim();
    const made = new Date().toISOString().replace(/\.\d+/, "");
    const handIns = works.map((work) => ({ ...work.toHandIn(), student, made }));
    const bundle = { format: "geoapp-assignment", version: 1, student, made, hand_ins: handIns };
    const file = new Blob([JSON.stringify(bundle)]);
    if (file.size > Number(this.section.dataset.mostBytes)) {
      this.fault.textContent = "One file would be too large to mark. Press Hand in on each exercise instead.";
      return;
    }
    this.database.note("student", student).catch(() => {}); // Then it is asked for again.
    /** @type {Pick<Store, "apply">} */
    const messages = {
      apply: (frame) =>
        frame.notice
          ? (find(this.section, "[data-delivery]").textContent = String(frame.notice))
          : this.store.apply(frame),
    };
    download(
      messages,
      `${this.section.dataset.name}-hand-in.json`,
      file,
      `It holds ${count(works.length, "exercise")}. Give it to your instructor.`,
    );
    this.dialog.close();
  }
}
