import { find, instantiate, on } from "./dom.js";

/**
 * What the server says of a request that has nothing to show. Notice.java writes it.
 * @typedef {{text: string, problem?: boolean, open?: string, close?: string, reload?: boolean, job?: string}} Notice
 */

const TOAST_MILLISECONDS = 5000;

/**
 * Shows a problem in the open dialog, so that nothing typed is lost, and anything else as a toast.
 * @param {Notice} notice
 */
export function show({ text, problem }) {
  const footer = problem && document.querySelector("dialog[open] footer");
  const note = instantiate(footer ? "refusal-template" : "toast-template");
  find(note, "span").textContent = text;
  document.querySelectorAll(".refusal, .toast, .job-watch").forEach((old) => old.remove());
  if (footer) {
    footer.before(note);
    return;
  }
  find(document, "#toasts").append(note);
  if (problem) {
    note.classList.add("problem");
    note.dataset.icon = "alert";
  } else {
    setTimeout(() => note.remove(), TOAST_MILLISECONDS);
  }
}

/** @param {number} status an HTTP status, or 0 where there was no answer */
export function showFailure(status) {
  const text = {
    0: "Coppice did not answer. Check that it is running, then try again.",
    403: "Coppice refused the request. Reload the page, then try again.",
    413: "That is too large for Coppice to take.",
  }[status];
  show({ text: text ?? `The request failed with status ${status}. Try again.`, problem: true });
}

on("htmx:sendError", "body", () => showFailure(0));
on("htmx:responseError", "body", (_, event) => showFailure(event.detail.xhr.status));
on("click", ".toast button", (button) => button.parentElement?.remove());
