// Version 0.1 kept a tab's run, the ticks and the name elsewhere. This moves them into the database.
import { webStorage } from "./storage.js";
import { Work } from "./work.js";

const LESSON_KEY = /^geoapp\/(?!locker\/|answer\/|works )([^/]+)(?:\/(.+))?$/;

export async function moveOldWork(storage) {
  for (const key of Object.keys(localStorage).filter((key) => /^geoapp\/(passed\/|student$)/.test(key))) {
    await storage.note(key.slice("geoapp/".length), localStorage.getItem(key));
    localStorage.removeItem(key);
  }
  for (const [key, lesson, exercise = ""] of Object.keys(sessionStorage).map((key) => LESSON_KEY.exec(key)).filter(Boolean)) {
    const run = JSON.parse(sessionStorage.getItem(key));
    const tableKey = webStorage("sessionStorage", key.replace("geoapp/", "locker/")).get();
    if (tableKey) run.table = await oldTable(JSON.parse(tableKey));
    const answer = webStorage("sessionStorage", `answer/${exercise}`);
    const address = exercise && `?${new URLSearchParams({ exercise })}`;
    const record = { lesson, exercise, address, title: exercise || lesson, summary: `epoch ${run.epoch}`, time: Date.now() };
    await new Work({ ...record, answer: answer.get() ?? "" }, { run }).writeTo(storage, {});
    sessionStorage.removeItem(key);
    answer.remove();
  }
}

export function forgetOldTables() {
  indexedDB.deleteDatabase("geoapp");
}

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
