// Version 0.1 kept a tab's run, the ticks and the name elsewhere. This moves them into the database.
import { webStorage } from "geoapp/work/web-storage.js";
import { Work } from "geoapp/work/work.js";

const LESSON_KEY = /^geoapp\/(?!locker\/|answer\/|works )([^/]+)(?:\/(.+))?$/;

/** @param {Database} database */
export async function moveOldWork(database) {
  for (const key of Object.keys(localStorage).filter((key) => /^geoapp\/(passed\/|student$)/.test(key))) {
    await database.note(key.slice("geoapp/".length), localStorage.getItem(key));
    localStorage.removeItem(key);
  }
  const matches = Object.keys(sessionStorage).map((key) => LESSON_KEY.exec(key));
  for (const [key, lesson, exercise = ""] of matches.filter((match) => match !== null)) {
    const run = JSON.parse(sessionStorage.getItem(key) ?? "null");
    const tableKey = webStorage("sessionStorage", key.replace("geoapp/", "locker/")).get();
    if (tableKey) run.table = await oldTable(JSON.parse(tableKey));
    const answer = webStorage("sessionStorage", `answer/${exercise}`);
    const address = exercise && `?${new URLSearchParams({ exercise })}`;
    const record = {
      lesson,
      exercise,
      address,
      title: exercise || lesson,
      summary: `epoch ${run.epoch}`,
      time: Date.now(),
    };
    await new Work({ ...record, answer: answer.get() ?? "" }, { run }).writeTo(database, {});
    sessionStorage.removeItem(key);
    answer.remove();
  }
}

export function forgetOldTables() {
  indexedDB.deleteDatabase("geoapp");
}

/** @param {IDBValidKey} key */
function oldTable(key) {
  return new Promise((resolve, reject) => {
    const opening = Object.assign(indexedDB.open("geoapp", 1), { onerror: reject });
    opening.onupgradeneeded = () => opening.result.createObjectStore("locker");
    opening.onsuccess = () => {
      const reading = opening.result.transaction("locker").objectStore("locker").get(key);
      reading.onsuccess = () => resolve(reading.result);
      opening.result.close();
    };
  });
}
