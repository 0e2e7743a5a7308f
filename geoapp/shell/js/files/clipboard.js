// Copying where navigator.clipboard will not: over plain http, in most frames, and in Safari once
// the click that asked for it is over.

/** Copy a field's text, and say whether that worked. Call it during a click.
 * @param {HTMLInputElement | HTMLTextAreaElement} field */
export function copyField(field) {
  selectField(field);
  return document.execCommand("copy");
}

/** WebKit copies only from the field that has the focus, and on iOS `select` selects nothing.
 * @param {HTMLInputElement | HTMLTextAreaElement} field */
export function selectField(field) {
  field.focus({ preventScroll: true });
  field.setSelectionRange(0, field.value.length);
}
