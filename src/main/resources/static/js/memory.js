// What a window remembers across reloads. Each user has their own, since several may sign in to one window in turn.

/** @param {string} name */
const keyOf = (name) => `${name} ${document.body.dataset.user}`;

/**
 * @template T
 * @param {string} name
 * @param {T} otherwise
 * @returns {T}
 */
export function recall(name, otherwise) {
  return JSON.parse(sessionStorage.getItem(keyOf(name)) ?? "null") ?? otherwise;
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value) {
  sessionStorage.setItem(keyOf(name), JSON.stringify(value));
}
