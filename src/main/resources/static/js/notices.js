// Shows what the server says, and takes a problem away once it no longer holds.
import { find, findAll, instantiate, on } from "./dom.js";
import { dialogOf } from "./overlays.js";

/**
 * What the server says of a request that has nothing to show. Notice.java writes it.
 * @typedef {{text: string, problem?: boolean, open?: string, close?: string, reload?: boolean, job?: string, undo?: string}} Notice
 */

/**
 * The element that made a request, and the request's address.
 * @typedef {{source: Element, url?: string}} Cause
 */

const TOAST_MILLISECONDS = 5000;
const UNDO_MILLISECONDS = 30_000;
const CARRIED = "carried notice";

/** @type {WeakMap<Element, Cause & {page: string}>} */
const causes = new WeakMap();

/** Where the user is acting now. */
export function foreground() {
  return document.querySelector("dialog[open]") ?? document.body;
}

/**
 * Shows a problem in the dialog that it arose in, so that nothing typed is lost, and anything else as a toast.
 * @param {Notice} notice
 * @param {Cause} cause
 */
export function show({ text, problem, undo }, cause = { source: foreground() }) {
  const dialog = problem ? dialogOf(cause.source) : null;
  const note = instantiate(dialog ? "refusal-template" : "toast-template");
  find(note, "span").textContent = text;
  causes.set(note, { ...cause, page: location.href });
  document.querySelectorAll(dialog ? ".refusal, .toast, .job-watch" : ".toast").forEach((old) => old.remove());
  if (dialog) {
    find(dialog, "footer").before(note);
    return note;
  }
  find(document, "#toasts").append(note);
  if (problem) {
    note.classList.add("problem");
    note.dataset.icon = "alert";
  } else if (undo) {
    offerUndo(note, undo);
  } else {
    setTimeout(() => note.remove(), TOAST_MILLISECONDS);
  }
  return note;
}

/**
 * The toast stays longer, and for as long as the user is on it.
 * @param {HTMLElement} toast
 * @param {string} url
 */
function offerUndo(toast, url) {
  const button = instantiate("undo-template");
  button.setAttribute("hx-post", url);
  find(toast, "span").after(button);
  htmx.process(button);
  const expire = () => (toast.matches(":hover, :focus-within") ? setTimeout(expire, TOAST_MILLISECONDS) : toast.remove());
  setTimeout(expire, UNDO_MILLISECONDS);
}

/**
 * Loads the whole console afresh, and then shows the text.
 * @param {string} url
 * @param {string} text
 */
export function reloadSaying(url, text) {
  sessionStorage.setItem(CARRIED, text);
  // The old page stays until the new one has come, and must not send its form again.
  findAll(document, "dialog").forEach((dialog) => (dialog.inert = true));
  location.assign(url);
}

/** Shows what {@link reloadSaying} left for this page. */
export function showCarried() {
  const text = sessionStorage.getItem(CARRIED);
  sessionStorage.removeItem(CARRIED);
  if (text) {
    show({ text });
  }
}

/**
 * Takes problems off the screen, and tells whether there were any.
 * @param {string} selector
 * @param {(cause: Cause & {page: string}) => boolean} isOver
 */
export function dismiss(selector, isOver = () => true) {
  const over = findAll(document, `.problem:is(${selector})`).filter((note) => {
    const cause = causes.get(note);
    return cause && isOver(cause);
  });
  over.forEach((note) => note.remove());
  return over.length > 0;
}

// The editor says "edited" where a field says "input".
for (const type of ["input", "edited"]) {
  on(type, "*", (field) => dismiss(":not(.outage)", ({ source }) => (source.closest(".page") ?? source).contains(field)));
}

on("page-shown", ".page", () => dismiss(".toast", ({ page }) => page !== location.href));
on("click", ".toast button", (button) => button.parentElement?.remove());
