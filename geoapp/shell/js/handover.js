// Stores work that Python has read from a file, when it belongs on another page than the one on show.
import { choose } from "geoapp/counting.js";
import { Work } from "geoapp/work.js";

/** Each note becomes a new piece of work, and the one that counts for its exercise.
 * @param {Database} database @param {Note[]} notes */
export async function storeNotes(database, notes) {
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
