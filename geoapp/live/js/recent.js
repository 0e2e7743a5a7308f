// The gallery's part of kept work: the list of it, the exercises' ticks, and forgetting it all.
import { download } from "./downloads.js";
import { Storage } from "./storage.js";
import { Tabs } from "./tabs.js";
import { forgetOldTables, moveOldWork } from "./upgrade.js";
import { Work, describeTime } from "./work.js";

const AT_FIRST = 6;

export async function attachRecent(app, signal) {
  const section = app.querySelector(".recent");
  const [list, more, forgetting] = ["ul", "[data-more]", "dialog"].map((selector) => section.querySelector(selector));
  const site = new URL(section.dataset.site, location.href).pathname;
  const storage = await Storage.open(site).catch(() => null);
  app.querySelector(".unkept").hidden = Boolean(storage);
  if (!storage) return;
  await moveOldWork(storage).catch(() => {}); // It is tried again on the next page.
  const tabs = new Tabs(site, () => show(), signal);
  let most = AT_FIRST;

  async function show() {
    const [all, facts] = await Promise.all([storage.works(), storage.facts()]);
    const works = all.filter((work) => !work.startedOver);
    const listed = JSON.stringify(works.slice(0, most));
    if (listed !== list.dataset.listed) list.replaceChildren(...works.slice(0, most).map(row));
    list.dataset.listed = listed;
    more.hidden = works.length <= most;
    more.textContent = `Show all ${works.length}`;
    section.hidden = !all.length && !Object.keys(facts).length;
    showTicks(app, facts);
  }

  function row(record) {
    const item = section.querySelector("template").content.cloneNode(true);
    const lesson = app.querySelector(`[data-lesson="${CSS.escape(record.lesson)}"]`);
    const link = item.querySelector("a");
    if (lesson) {
      link.href = `${lesson.getAttribute("href")}${record.address}#work=${record.id}`;
      item.querySelector("img").src = lesson.querySelector("img").src;
    }
    link.querySelector("b").textContent = record.title;
    link.querySelector("span").textContent = record.summary;
    link.querySelector("time").textContent = describeTime(record.time);
    item.querySelector("[data-save]").addEventListener("click", async () => {
      const messages = { apply: ({ undelivered }) => (section.querySelector("[role=alert]").textContent = undelivered.split(". ")[0]) };
      download(messages, ...new Work(record, await storage.parts(record.id)).toFile());
    });
    item.querySelector("[data-discard]").addEventListener("click", () => {
      ask(`Discard “${record.title}” from ${describeTime(record.time)}?`, "Discard it", async () => {
        await storage.discard(record.id);
        tabs.tell({ discarded: record.id });
      });
    });
    return item;
  }

  function ask(question, yes, act) {
    forgetting.querySelector("p").textContent = question;
    Object.assign(forgetting.querySelector("[value=yes]"), { textContent: yes, onclick: () => act().then(show) });
    forgetting.showModal();
  }

  more.addEventListener("click", () => {
    most = Infinity;
    show();
  });
  section.querySelector("[data-forget]").addEventListener("click", () => {
    ask("Forget every run, table, answer and tick that this browser holds for this site, and your name? Files that you saved stay.", "Forget it all", async () => {
      tabs.tell({ forgot: true });
      forgetOldTables();
      await storage.clear();
    });
  });
  window.addEventListener("pageshow", show, { signal });
  await show();
}

function showTicks(app, facts) {
  const links = [...app.querySelectorAll("[data-exercise]")];
  const passed = links.filter((link) => link.classList.toggle("passed", `passed/${link.dataset.exercise}` in facts));
  if (links.length) app.querySelector("[data-progress]").textContent = `${passed.length} of ${links.length} done`;
}
