// One gesture acts once: a double click, a held Enter, or a second press while the first is under way.
import { findAll, on } from "./dom.js";

/** Controls that people press several times on purpose. */
const REPEATABLE = ".pager button, .grid thead button, [data-toggle]";

/**
 * What the first click of a series pressed. It is unknown where that click loaded this page.
 * @type {Element | null | undefined}
 */
let first;

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * The rest of a double click on a button reaches neither it nor whatever has taken its place.
 * @param {MouseEvent} event
 */
function guardClick(event) {
  const control = event.target instanceof Element ? event.target.closest("button, a[href]") : null;
  if (event.detail === 1 && event.type === "mousedown") {
    first = control;
  } else if (event.detail > 1 && (first !== null || control) && ![first, control].every((each) => each?.matches(REPEATABLE))) {
    swallow(event);
  }
}

addEventListener("mousedown", guardClick, { capture: true });
addEventListener("click", guardClick, { capture: true });
addEventListener("dblclick", guardClick, { capture: true });

addEventListener("keydown", (event) => {
  const presses = event.target instanceof Element && event.target.matches("button, a, input") && !event.target.matches(REPEATABLE);
  if (event.repeat && event.key === "Enter" && presses) {
    swallow(event);
  }
}, { capture: true });

// A second press while the first is under way would run a statement, or start a load, twice.
on("htmx:confirm", ".htmx-request, dialog:has(.job-watch) > form", (element, event) => {
  if (element === event.detail.elt && ["click", "submit"].includes(event.detail.triggeringEvent?.type)) {
    event.preventDefault();
  }
});

// A pager's button knows only the page after its own, so such a press passes to the button that replaces it.
on("htmx:confirm", ".pager button.htmx-request", (button) => {
  const holder = button.closest("[data-pane]")?.parentElement;
  button.addEventListener("htmx:afterRequest", () => {
    if (holder && !button.isConnected) {
      findAll(holder, ".pager button").find((next) => next.ariaLabel === button.ariaLabel)?.click();
    }
  }, { once: true });
});
