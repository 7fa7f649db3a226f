// The line under the editor, which judges what Run would run. Its requests also take each edit to the server.
import { find, listenWhile } from "./dom.js";
import { field } from "./draft.js";

/** @typedef {import("ace-builds").Ace.Editor} Editor */

const RECHECK_MILLISECONDS = 1500;

/**
 * A verdict on a query that has changed since is never shown, and one that waits on the sample is asked for again.
 * @param {Editor} editor
 * @param {HTMLFormElement} form
 * @param {HTMLElement} page
 */
export function validate(editor, form, page) {
  const validator = find(form, ".validator");
  let isOutdated = false;
  let timer = 0;
  const recheck = () => htmx.trigger(validator, "recheck");
  const outdate = () => {
    isOutdated = true;
    validator.classList.add("stale");
    htmx.trigger(validator, "edited");
  };
  validator.addEventListener("htmx:beforeSend", (event) => (isOutdated &&= event.target !== validator));
  validator.addEventListener("htmx:beforeSwap", (event) => {
    /** @type {CustomEvent} */ (event).detail.shouldSwap &&= !isOutdated;
  });
  validator.addEventListener("htmx:afterSwap", () => {
    validator.classList.remove("stale");
    clearTimeout(timer);
    if (validator.querySelector("[data-provisional='true']")) {
      timer = setTimeout(recheck, RECHECK_MILLISECONDS);
    }
  });
  underlineErrors(editor, validator);

  editor.on("change", outdate);
  form.addEventListener("query-changed", outdate);
  form.addEventListener("htmx:load", ({ target }) => {
    if (target instanceof Element && target.matches(".chosen-settings")) {
      form.dispatchEvent(new Event("query-changed"));
    }
  });
  // Saving, renaming and deleting end in a notice, and what another window did shows when the user comes back.
  listenWhile(form, "notice", (event) => {
    if (!(/** @type {CustomEvent} */ (event).detail.problem) && (!page.hidden || field(form, "savedQuery").value)) {
      isOutdated = true;
      recheck();
    }
  });
  listenWhile(form, "focus", (event) => event.target === window && !page.hidden && recheck());
  listenWhile(form, "reconnected", () => validator.matches(".stale") && recheck());
  // In session mode, each run may change what the text means, or find that the session has ended.
  const followSession = () => {
    if (form.querySelector("[name='useSession']") && !page.querySelector("[data-running]")) {
      recheck();
    }
  };
  find(page, ".results").addEventListener("htmx:afterSettle", followSession);
  find(form, "[data-command='run']").addEventListener("htmx:afterRequest", followSession);
  page.addEventListener("page-shown", recheck);
  recheck();
}

/**
 * @param {Editor} editor
 * @param {HTMLElement} validator
 */
function underlineErrors(editor, validator) {
  const { session } = editor;
  let clear = () => {};
  editor.on("change", () => clear());
  validator.addEventListener("htmx:afterSwap", () => {
    clear();
    const { line, column } = find(validator, ".verdict").dataset;
    if (line) {
      const range = wordAt(session.getLine(Number(line) - 1), Number(line) - 1, Number(column) - 1);
      const marker = session.addMarker(range, "error-underline", "text");
      session.addGutterDecoration(range.start.row, "error-line");
      clear = () => {
        session.removeMarker(marker);
        session.removeGutterDecoration(range.start.row, "error-line");
      };
    }
  });
}

/**
 * @param {string} line
 * @param {number} row
 * @param {number} characters how many come before the word; the server counts code points
 */
function wordAt(line, row, characters) {
  const start = [...line].slice(0, characters).join("").length;
  const length = /^(?:`[^`]*`?|'[^']*'?|[\w.]+)/.exec(line.slice(start))?.[0].length ?? 1;
  const from = start < line.length ? start : Math.max(0, line.length - 1);
  return new ace.Range(row, from, row, from + length);
}
