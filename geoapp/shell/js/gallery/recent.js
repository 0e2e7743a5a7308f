// The gallery's part of kept work: the list of it, and forgetting it all.

import { attachUndelivered, download } from "geoapp/files/downloads.js";
import { Assignment, unfoldOne } from "geoapp/gallery/assignment.js";
import { showProgress } from "geoapp/gallery/progress.js";
import { attachTransfer } from "geoapp/gallery/transfer.js";
import { find, findAll } from "geoapp/page/dom.js";
import { Store } from "geoapp/page/store.js";
import { BrowserTabs } from "geoapp/work/browser-tabs.js";
import { piecesOf } from "geoapp/work/current-work.js";
import { Database } from "geoapp/work/database.js";
import { followRenames } from "geoapp/work/revisions.js";
import { forgetOldTables, moveOldWork } from "geoapp/work/upgrade.js";
import { describeTime, Work } from "geoapp/work/work.js";

/** The gallery's only toast offers a file that could not be downloaded. @param {HTMLElement} app */
function attachToast(app) {
  const [store, toast] = [new Store(), find(app, ".undelivered")];
  attachUndelivered(app, store);
  store.on("undelivered", (text) => {
    find(toast, "p").textContent = text;
    toast.hidden = false;
  });
  find(toast, "[data-dismiss]").addEventListener("click", () => (toast.hidden = true));
  return store;
}

/** @param {HTMLElement} app @param {AbortSignal} [signal] */
export async function attachRecent(app, signal) {
  const section = find(app, ".recent");
  const list = find(section, "ul");
  const forgetting = find(section, "dialog", HTMLDialogElement);
  const site = new URL(section.dataset.site ?? "", location.href).pathname;
  const sections = findAll(app, ".assignment");
  const database = await Database.open(site).catch(() => null);
  find(app, ".unkept").hidden = Boolean(database);
  if (!database) return unfoldOne(sections, []);
  await moveOldWork(database).catch(() => {}); // It is tried again on the next page.
  const editions = findAll(app, "[data-edition]").map((link) => JSON.parse(link.dataset.edition ?? ""));
  const others = findAll(app, "[data-exercise]:not([data-edition])").map((link) => link.dataset.exercise);
  await followRenames(database, editions, others).catch(() => {});
  const browserTabs = new BrowserTabs(site, () => show(), signal);
  const messages = attachToast(app);
  const assignments = sections.map((each) => new Assignment(each, database, () => show(), messages));

  const show = async () => {
    const [all, facts] = await Promise.all([database.works(), database.facts()]);
    /** Whether it counts, where there is a choice. @param {StoredRecord} record */
    const counts = (record) => {
      const [first, second] = piecesOf(all, record.exercise, facts.identity);
      return record.markable !== false && Boolean(record.exercise && second) && record === first;
    };
    const works = all.filter((work) => !work.startedOver || counts(work));
    const rows = works.map((record) => ({ record, counts: counts(record) }));
    const listed = JSON.stringify(rows);
    if (listed !== list.dataset.listed) list.replaceChildren(...rows.map(row));
    list.dataset.listed = listed;
    section.hidden = !all.length && !Object.keys(facts).length;
    showProgress(app, facts, all);
    await Promise.all(assignments.map((each) => each.show(facts, all)));
  };

  /** @param {{ record: StoredRecord, counts: boolean }} listed */
  const row = ({ record, counts }) => {
    const item = document.importNode(find(section, "template", HTMLTemplateElement).content, true);
    const lesson = app.querySelector(`[data-lesson="${CSS.escape(record.lesson)}"]`);
    const link = find(item, "a", HTMLAnchorElement);
    if (lesson) {
      link.href = `${lesson.getAttribute("href")}${record.address}#work=${record.id}`;
      find(item, "img", HTMLImageElement).src = find(lesson, "img", HTMLImageElement).src;
    }
    const title = record.title || (lesson?.getAttribute("data-title") ?? record.lesson);
    find(link, "b").textContent = title;
    find(link, "span").textContent = record.summary;
    find(link, "time").textContent = describeTime(record.time);
    find(link, "em").hidden = !counts;
    find(item, "[data-save]").addEventListener("click", async () => {
      download(messages, ...new Work(record, await database.parts(record.id)).toFile());
    });
    find(item, "[data-discard]").addEventListener("click", () => {
      ask(`Discard “${title}” from ${describeTime(record.time)}?`, "Discard it", async () => {
        await database.discard(record.id);
        browserTabs.tell({ discarded: record.id });
      });
    });
    return item;
  };

  /** @param {string} question @param {string} yes @param {() => Promise<void>} act */
  function ask(question, yes, act) {
    find(forgetting, "p").textContent = question;
    Object.assign(find(forgetting, "[value=yes]"), { textContent: yes, onclick: () => act().then(show) });
    forgetting.showModal();
  }

  find(section, "[data-forget]").addEventListener("click", () => {
    ask(
      "Forget every run, table, answer and tick that this browser holds for this site, and your name and identifier? Files that you saved stay.",
      "Forget it all",
      async () => {
        browserTabs.tell({ forgot: true });
        forgetOldTables();
        await database.clear();
      },
    );
  });
  const arrived = () => {
    browserTabs.tell({ chose: true });
    show();
  };
  attachTransfer(app, database, arrived, signal);
  window.addEventListener("pageshow", show, { signal });
  const unfold = async () => unfoldOne(sections, await database.works());
  window.addEventListener("hashchange", unfold, { signal });
  await show();
  await unfold();
}
