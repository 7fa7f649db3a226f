// What a window remembers across reloads. Each user has their own, since several may sign in to one window in turn.

const MOST_OF_A_KIND = 30;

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

/**
 * What was remembered of one thing of a kind, such as one grid.
 * @template T
 * @param {string} kind
 * @param {string} key
 * @returns {T | undefined}
 */
export function recallFor(kind, key) {
  return new Map(recall(kind, /** @type {[string, T][]} */ ([]))).get(key);
}

/**
 * Only the latest of each kind are kept.
 * @param {string} kind
 * @param {string} key
 * @param {unknown} value
 */
export function rememberFor(kind, key, value) {
  const others = recall(kind, /** @type {[string, unknown][]} */ ([])).filter(([other]) => other !== key);
  remember(kind, [...others, [key, value]].slice(-MOST_OF_A_KIND));
}
