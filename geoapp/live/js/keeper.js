// Keeps this tab's run in the browser, and its settings in the address. The server keeps nothing.
import { fromLocker, toLocker } from "./locker.js";
import { shelf } from "./shelf.js";

export async function attachKeeper(scene, store, line, go = (address) => location.assign(address)) {
  const tab = shelf("sessionStorage"); // Each tab has its own, and it outlives a reload.
  const exercise = new URLSearchParams(location.search).get("exercise");
  const name = exercise ? `${scene.lesson}/${exercise}` : scene.lesson; // Each keeps its own run.

  store.on("address", (query) => history.replaceState(null, "", query));
  store.on("keep", (run) => tab.set(name, run));
  store.on("keep_table", (table) => toLocker(name, table));
  // A run of another lesson was opened: take it to its own page.
  store.on("handover", async ({ lesson, run }) => {
    await toLocker("handover", run);
    go(scene.links[lesson]);
  });
  window.addEventListener("hashchange", () => location.hash.includes("=") && line.send({ do: "visit", value: location.href }), { signal: store.signal });

  const [table, handed] = await Promise.all([fromLocker(name), fromLocker("handover")]);
  const hello = () => line.send({ do: "hello", address: location.href, kept: tab.get(name), table });
  let knocking;
  store.on("full", () => {
    document.getElementById("waiting").className = "full";
    clearTimeout(knocking);
    knocking = setTimeout(hello, 5000);
  });
  hello();
  if (!handed) return;
  await new Promise((resolve) => store.on("handled", resolve));
  line.send({ do: "resume", value: handed });
  toLocker("handover", "");
}
