// Which piece of work on an exercise counts. Its tile opens that piece, its status describes it,
// and Hand in all takes it, so all three ask this module.

/** When a piece last became the one that counts. Work from before that was recorded goes by its
 * last change, unless it was started over and then left.
 * @param {WorkRecord} record */
export const chosenAt = ({ chosen, startedOver, time }) => chosen ?? (startedOver ? 0 : time);

/** A value of `chosen` that puts a piece before all of these, even if the clock has been set back.
 * @param {WorkRecord[]} records */
export const nextChoice = (records) => Math.max(Date.now(), ...records.map((each) => chosenAt(each) + 1));

/** Whether a piece is on no variant, or on that of the identifier last given.
 * @param {WorkRecord} record @param {Identity | undefined} identity */
export const isOwn = ({ variant }, identity) => !variant || !identity || variant === identity.variant;

/** The student's pieces of work on an exercise. The first is the one that counts.
 * Work on another identifier's variant is left out, and so is an embed's that nobody marks.
 * @param {StoredRecord[]} records The latest first.
 * @param {string | undefined} exercise @param {Identity | undefined} identity */
export function piecesOf(records, exercise, identity) {
  return records
    .filter((each) => each.exercise === exercise && !(each.slot && each.markable === false))
    .filter((each) => isOwn(each, identity))
    .sort((a, b) => chosenAt(b) - chosenAt(a));
}

/** Make a stored piece the one that counts, and its identifier the one in use.
 * @param {Database} database @param {string} id */
export async function choose(database, id) {
  const works = await database.works();
  const record = works.find((each) => each.id === id);
  if (!record?.exercise) return;
  await database.put({ ...record, chosen: nextChoice(works) }, {});
  await adoptIdentity(database, record);
}

/** Use this identifier from now on. The name changes with it, since it may be another person's.
 * @param {Database} database @param {Partial<Identity> & { student?: string }} owner */
export async function adoptIdentity(database, { identifier, variant, student }) {
  if (!variant) return;
  const [works, { identity }] = await Promise.all([database.works(), database.facts()]);
  await database.note("identity", { identifier, variant });
  if (!identity || identity.variant === variant) return;
  const named = works.find((each) => each.variant === variant && each.student);
  await database.note("student", student || (named?.student ?? ""));
}

/** Remember the name on a piece of work for other pages, unless it is under another identifier.
 * @param {Database} database @param {WorkRecord} record */
export async function noteName(database, record) {
  if (!record.variant || isOwn(record, (await database.facts()).identity))
    await database.note("student", record.student);
}

/** Bring a tab's work up to date with what other tabs have stored. If it does not count, this gives
 * the `time` of the piece that does, or the `identifier` that is in use instead of its own.
 * @param {Database} database @param {import("geoapp/work/work.js").Work} work
 * @returns {Promise<{ time?: number, identifier?: string } | undefined>} */
export async function compareWithStored(database, work) {
  const { source, record } = work;
  const [works, { identity }] = await Promise.all([database.works(), database.facts()]);
  if (source !== work.source) return compareWithStored(database, work); // It was written meanwhile.
  const stored = works.find((each) => each.id === record.id);
  if (stored && work.follows(stored)) record.chosen = Math.max(chosenAt(record), chosenAt(stored));
  else if (stored) record.id = null; // Another tab has changed it, so this one goes on with a copy.

  const [first] = piecesOf(works, record.exercise, identity);
  work.counts = isOwn(record, identity) && (!first || work.follows(first));
  if (work.counts) return undefined;
  return isOwn(record, identity) ? { time: first.time } : { identifier: identity.identifier };
}
