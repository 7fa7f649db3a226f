// Keeps an editor's form in step with the server's copy of its tab, which other windows may write too. See WindowText.java.
import { find, listenWhile } from "./dom.js";
import { show } from "./notices.js";
import { restate } from "./tabs.js";

/** @typedef {import("ace-builds").Ace.Editor} Editor */

/** What the server needs, besides the text, to tell whether it continues the tab's or forks from it. */
const LINEAGE = ["writer", "revision", "base", "savedQuery", "savedVersion"];

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export function field(form, name) {
  return find(form, `input[name='${name}']`, HTMLInputElement);
}

/**
 * @param {Editor} editor
 * @param {HTMLFormElement} form
 * @param {HTMLElement} page
 */
export function keepDraft(editor, form, page) {
  editor.on("change", () => {
    field(form, "revision").value = String(Number(field(form, "revision").value) + 1);
    field(form, "edited").value = "true";
    if (field(form, "savedQuery").value) {
      page.dataset.unsaved = "true";
      restate(page, page.dataset.url ?? "");
    }
  });
  const validator = find(form, ".validator");
  validator.addEventListener("htmx:afterSwap", () => {
    const kept = validator.querySelector("[data-kept]");
    if (kept instanceof HTMLElement) {
      adopt(kept.dataset, form, page);
    }
  });
  // The buttons were drawn with the address that the tab had before any fork.
  form.addEventListener("htmx:configRequest", (event) => {
    const { detail } = /** @type {CustomEvent} */ (event);
    detail.path = detail.path.replace(/^\/queries\/[^/]+/, page.dataset.url);
  });
  keepUnsentText(editor, form, page);
}

/**
 * @param {DOMStringMap} kept the tab in which the server holds the present text
 * @param {HTMLFormElement} form
 * @param {HTMLElement} page
 */
function adopt({ url = "", title = "", unsaved, base = "", savedQuery = "", savedVersion = "" }, form, page) {
  for (const [name, value] of Object.entries({ base, savedQuery, savedVersion, edited: "false" })) {
    field(form, name).value = value;
  }
  if (url !== page.dataset.url) {
    page.dataset.url = url;
    show({ text: "This tab was edited in another window too, so each text now has a tab of its own." });
  }
  find(form, "h1").textContent = title;
  find(form, "[data-command='rename']").hidden = !savedQuery;
  Object.assign(page.dataset, { title, unsaved });
  restate(page, url);
}

/**
 * Text that has not reached the server when the window closes or reloads waits in the browser for the next visit.
 * @param {Editor} editor
 * @param {HTMLFormElement} form
 * @param {HTMLElement} page
 */
function keepUnsentText(editor, form, page) {
  const prefix = () => `unsent ${page.dataset.url} `;
  const ownKey = () => prefix() + field(form, "writer").value;
  const waiting = Object.keys(localStorage).find((key) => key.startsWith(prefix()));
  if (waiting) {
    /** @type {Record<string, string>} */
    const unsent = JSON.parse(localStorage.getItem(waiting) ?? "{}");
    localStorage.removeItem(waiting);
    if (unsent.sql !== editor.getValue()) {
      LINEAGE.forEach((name) => (field(form, name).value = unsent[name]));
      editor.setValue(unsent.sql, 1);
    }
  }
  listenWhile(form, "pagehide", () => {
    if (field(form, "edited").value === "true") {
      const values = ["sql", ...LINEAGE].map((name) => [name, field(form, name).value]);
      localStorage.setItem(ownKey(), JSON.stringify(Object.fromEntries(values)));
    }
  });
  listenWhile(form, "pageshow", () => localStorage.removeItem(ownKey()));
}
