// Keeps this tab's run in the browser, and its settings in the address. The server keeps nothing.
import { shelf } from "./shelf.js";

export function attachKeeper(scene, store, line) {
  const tab = shelf("sessionStorage"); // Each tab has its own, and it outlives a reload.
  const hello = () => line.send({ do: "hello", address: location.href, kept: tab.get(scene.lesson) });

  store.on("address", (query) => history.replaceState(null, "", query));
  store.on("keep", (run) => tab.set(scene.lesson, run));
  // A run of another lesson was opened: take it to its own page.
  store.on("handover", ({ lesson, run }) => {
    tab.set("handover", run);
    location.assign(scene.links[lesson]);
  });
  window.addEventListener("hashchange", () => location.hash.includes("=") && line.send({ do: "visit", value: location.href }));

  hello();
  const handed = tab.get("handover");
  if (handed) line.send({ do: "resume", value: handed });
  tab.remove("handover");
}
