// Kept work, after the instructor has edited or renamed its exercise. See course/revisions/terms.py.

/** Return what the exercise asks today that the work has not seen, or null if what was worked out
 * about the work still holds. Work from before version 3 does not say what it saw.
 * @param {Parts} parts @param {Edition} today @returns {string[] | null} */
export function changesSince({ asked, standing }, today) {
  if (!asked) return null;
  const [then, now] = [asked.terms, today.terms];
  const unseen = now.filter(([digest]) => !(digest in then)).map(([, name]) => name);
  // Once steps or questions have moved, a list of what is missing would give the wrong numbers.
  const hasMoved = now.some(([digest, name]) => then[digest] !== name);
  const isLacking = standing?.unmet.length || standing?.unanswered.length;
  return asked.edition !== today.edition || (hasMoved && isLacking) ? unseen : null;
}

/** @param {string} name */
const folderOf = (name) => name.slice(0, name.lastIndexOf("/") + 1);

/** Find the exercise that agrees with a piece of work in most of title, terms and name, as
 * `exercise_for` in records.py does. In another assignment, both title and terms must agree.
 * @param {StoredRecord} record @param {Edition[]} editions */
function exerciseFor({ exercise = "", lesson, title, edition }, editions) {
  const isGone = !editions.some(({ name }) => name === exercise);
  const ranks = editions.map((each) => {
    const [hasTitle, hasTerms] = [each.title === title, each.edition === edition].map(
      (agrees) => agrees && each.lesson === lesson,
    );
    const isNear = folderOf(each.name) === folderOf(exercise) || (isGone && hasTitle && hasTerms);
    return isNear ? 7 * Number(hasTitle) + 6 * Number(hasTerms) + 5 * Number(each.name === exercise) : 0;
  });
  const best = editions.filter((_, k) => ranks[k] && ranks[k] === Math.max(...ranks));
  return best.length === 1 ? best[0].name : exercise;
}

/** Move kept work to the name that its exercise has today. Returns whether any was moved.
 * @param {Database} database @param {Edition[]} editions Those of the instructor's exercises.
 * @param {(string | undefined)[]} others The names of the site's other exercises, whose work stays with them. */
export async function followRenames(database, editions, others) {
  const moves = (await database.works()).flatMap((record) => {
    const isTour = record.exercise === `${record.lesson}-tour`;
    if (!record.exercise || isTour || others.includes(record.exercise)) return [];
    const exercise = exerciseFor(record, editions);
    const query = new URLSearchParams(record.address);
    query.set("exercise", exercise);
    return exercise === record.exercise
      ? []
      : database.put({ ...record, exercise, address: `?${query}` }, {});
  });
  await Promise.all(moves);
  return moves.length > 0;
}
