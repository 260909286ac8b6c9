// Finds and makes the page's elements. Text only ever goes into text nodes, because it may be a stranger's.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no element "${id}"`);
  return found;
}

/**
 * @param {string} tag
 * @param {...(string | Node)} children
 */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @typedef {Record<string, () => void>} Choices What each button does, by its label. */

/** @param {Choices} choices */
export function buttons(choices) {
  return Object.entries(choices).map(([label, onclick]) => Object.assign(element("button", label), { onclick }));
}
