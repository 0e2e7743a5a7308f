// Stores work that Python has read from a file, when it belongs on another page than the one on show.
import { choose } from "geoapp/work/current-work.js";
import { newsForGallery } from "geoapp/work/storage.js";
import { Work } from "geoapp/work/work.js";

/** Each note becomes a new piece of work, and the one that counts for its exercise.
 * @param {Database} database @param {Note[]} notes */
async function storeNotes(database, notes) {
  const records = [];
  for (const note of notes) {
    const work = new Work({ time: Date.now() });
    work.update(note);
    await work.writeTo(database, note);
    const record = /** @type {StoredRecord} */ (work.record);
    await choose(database, record.id);
    records.push(record);
  }
  return records;
}

/** @param {import("geoapp/work/autosave.js").Autosave} autosave */
export function attachHandover(autosave) {
  const { store, scene, writer } = autosave;
  const refuse = (/** @type {string} */ notice) => store.apply({ notice, mood: "trouble" });

  /** Their records, or none where the browser refuses to store. @param {Note[]} notes */
  async function keep(notes) {
    const { database } = writer;
    const records = database ? await storeNotes(database, notes).catch(() => []) : [];
    writer.browserTabs.tell({ chose: true });
    return records;
  }

  // A file that belongs to another lesson, or to an exercise.
  store.on("handover", async (note) => {
    const [record] = await keep([note]);
    if (record) autosave.go(`${scene.links[record.lesson]}${record.address}#work=${record.id}`);
    else
      refuse(
        `That file belongs to “${note.about?.title || note.about?.lesson}”. Go there, and open it again.`,
      );
  });

  // The file from Hand in all. The gallery shows all of it, unless a part of it is for this page.
  store.on("unbundled", async ({ notes, news }) => {
    const records = await keep(notes);
    if (!records.length)
      return refuse("This browser refuses to keep work, so it cannot hold that file’s exercises.");
    const { exercise } = writer.work.record;
    await writer.database?.note("student", records[0].student).catch(() => {}); // Then it is asked for again.
    const own = records.find((each) => each.exercise === exercise);
    if (own) {
      await autosave.opener.show(own.id);
      store.apply({ opened: news });
    } else {
      newsForGallery(autosave.site).set(news);
      autosave.go(scene.links[""]);
    }
  });
}
