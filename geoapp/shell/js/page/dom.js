// Finding the page's elements, each as the kind of element that the caller expects.

/** An element that the page's markup promises.
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} root @param {string} selector @param {new () => T} [kind] */
export function find(root, selector, kind) {
  const element = root.querySelector(selector);
  if (element instanceof (kind ?? HTMLElement)) return /** @type {T} */ (element);
  throw new Error(`The page has no ${selector}.`);
}

/** All that match, and are of this kind.
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} root @param {string} selector @param {new () => T} [kind] */
export function findAll(root, selector, kind) {
  const elements = [...root.querySelectorAll(selector)];
  return /** @type {T[]} */ (elements.filter((element) => element instanceof (kind ?? HTMLElement)));
}

/** The element that an event came from, or the nearest around it, that matches.
 * @param {Event} event @param {string} selector @returns {HTMLElement | null} */
export const closest = (event, selector) => targetOf(event).closest(selector);

/** @param {Event} event */
export const targetOf = (event) => /** @type {Control} */ (event.target);

/** The document, or the shadow root that Panel puts a component in. @param {Element} element */
export const rootOf = (element) => /** @type {Document | ShadowRoot} */ (element.getRootNode());

/** @param {Element} app */
export const focusedIn = (app) => /** @type {Control | null} */ (rootOf(app).activeElement);

/** @param {Element} element */
export const isTyped = (element) => element.matches?.("input[type=text], textarea");

/** Only an element that is out of place is moved, since a move takes its focus and its scrolling.
 * @param {HTMLElement} box @param {HTMLElement[]} elements */
export function fill(box, elements) {
  for (const [k, element] of elements.entries())
    if (box.children[k] !== element) box.insertBefore(element, box.children[k]);
}

/** The places of some elements in the full page, for them to go back to. */
export class Homes {
  /** @param {HTMLElement[]} elements */
  constructor(elements) {
    this.places = new Map(elements.map((element) => [element, document.createComment("")]));
    for (const [element, place] of this.places) element.before(place);
  }

  /** @param {HTMLElement[]} away */
  sendBackAllBut(away) {
    for (const [element, place] of this.places) {
      if (!away.includes(element) && place.nextSibling !== element) place.after(element);
    }
  }
}
