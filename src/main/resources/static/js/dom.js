/**
 * The first match, which the page's template guarantees.
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} [type]
 * @returns {T}
 */
export function find(root, selector, type) {
  const element = root.querySelector(selector);
  if (!(element instanceof (type ?? HTMLElement))) {
    throw new Error(`Nothing matches ${selector}`);
  }
  return /** @type {T} */ (element);
}

/**
 * @param {ParentNode} root
 * @param {string} selector
 */
export function findAll(root, selector) {
  return [...root.querySelectorAll(selector)].filter((element) => element instanceof HTMLElement);
}

/**
 * Handles an event for every element that matches, now or later.
 * @template {string} K
 * @param {K} type
 * @param {string} selector
 * @param {(element: HTMLElement, event: K extends keyof DocumentEventMap ? DocumentEventMap[K] : CustomEvent) => void} handle
 */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element instanceof HTMLElement) {
      handle(element, /** @type {Parameters<typeof handle>[1]} */ (event));
    }
  });
}

/**
 * A copy of one of the shell's templates.
 * @param {string} id
 */
export function instantiate(id) {
  const content = find(document, `#${id}`, HTMLTemplateElement).content;
  return find(document.importNode(content, true), "*");
}

/**
 * Calls back when htmx takes the element out of the page.
 * @param {Element} element
 * @param {() => void} release
 */
export function onRemoval(element, release) {
  element.addEventListener("htmx:beforeCleanupElement", (event) => event.target === element && release());
}

/**
 * Moves the focus among some elements with the up and down arrows.
 * @param {HTMLElement[]} items
 * @param {KeyboardEvent} event
 */
export function stepFocus(items, event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    const current = items.findIndex((item) => item === document.activeElement);
    items.at((current + step) % items.length)?.focus();
  }
}

/**
 * Notes which control has the focus in something that is about to be drawn again.
 * @param {Element | undefined} root
 * @returns {(replacement: Element) => void} gives the focus to the same control there
 */
export function rememberFocus(root) {
  /** @param {Element} control */
  const identify = (control) =>
    control.ariaLabel ?? control.getAttribute("name")?.concat(control.getAttribute("value") ?? "") ?? control.textContent;
  const focused = document.activeElement;
  const identity = focused && root?.contains(focused) ? identify(focused) : undefined;
  return (replacement) =>
    findAll(replacement, "a, button, input, select")
      .find((control) => identify(control) === identity)
      ?.focus();
}

/**
 * Handles an event anywhere in the window, before its target does, for as long as an element is in the page.
 * @param {Element} element
 * @param {string} type
 * @param {(event: Event) => void} handle
 */
export function listenWhile(element, type, handle) {
  addEventListener(type, handle, { capture: true });
  onRemoval(element, () => removeEventListener(type, handle, { capture: true }));
}
