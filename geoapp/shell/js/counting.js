// Which piece of work on an exercise counts. Its tile opens that piece, its status describes it,
// and Hand in all takes it, so all three ask this module.

/** When a piece last became the one that counts. Work from before that was recorded goes by its
 * last change, unless it was started over and then left.
 * @param {WorkRecord} record */
export const chosenAt = ({ chosen, startedOver, time }) => chosen ?? (startedOver ? 0 : time);

/** The student's pieces of work on an exercise. The first is the one that counts.
 * Work on another identifier's variant is left out, and so is an embed's that nobody marks.
 * @param {StoredRecord[]} records The latest first.
 * @param {string | undefined} exercise @param {Identity | undefined} identity */
export function piecesOf(records, exercise, identity) {
  return records
    .filter((each) => each.exercise === exercise && !(each.slot && each.markable === false))
    .filter(({ variant }) => !variant || !identity || variant === identity.variant)
    .sort((a, b) => chosenAt(b) - chosenAt(a));
}
