// Joins the console's parts. The server draws everything; see docs/console.md for the attributes that pages use.
import "./csrf.js";
import { findAll, on, rememberFocus } from "./dom.js";
import "./downloads.js";
import { revealInDrawer } from "./drawer.js";
import * as explorer from "./explorer.js";
import "./forms.js";
import "./grid.js";
import "./lists.js";
import "./new-fields.js";
import { reloadSaying, show, showCarried } from "./notices.js";
import { dialogOf, watchJob } from "./overlays.js";
import "./panes.js";
import "./presses.js";
import "./questions.js";
import "./results.js";
import * as tabs from "./tabs.js";
import "./theme.js";
import "./tour.js";

const REFRESH_MILLISECONDS = 1500;

on("htmx:load", "*", (root) => {
  for (const element of [root, ...findAll(root, "[data-module]")]) {
    const name = element.dataset.module;
    if (name) {
      delete element.dataset.module;
      import(`./${name}.js`).then((module) => element.isConnected && module.mount(element));
    }
  }
});

on("notice", "body", (_, event) => {
  /** @type {import("./notices.js").Notice & {elt: Element}} */
  const notice = event.detail;
  // requests.js has shown it.
  if (notice.problem) {
    return;
  }
  const dialog = dialogOf(notice.elt);
  if (notice.job && dialog) {
    watchJob(dialog, notice.job);
    return;
  }
  if (notice.close) {
    tabs.forget(notice.close);
  }
  if (notice.reload) {
    afterOtherDialog(notice.elt, () => reloadSaying(notice.open ?? "/", notice.text));
    return;
  }
  // A user who closed the dialog before its answer has moved on, and is only told.
  const isLate = !dialog && notice.elt.closest("dialog");
  const text = isLate && notice.job ? "The job has started. Job history shows how it goes." : notice.text;
  if (text) {
    show({ text, undo: notice.undo });
  }
  dialog?.close();
  const destination = notice.open ?? notice.job;
  if (destination && (!isLate || `${location.pathname}/`.startsWith(`${notice.close}/`))) {
    tabs.open(destination);
  } else {
    tabs.refresh();
  }
  htmx.trigger(document.body, "catalog-changed");
});

/**
 * @param {Element} source
 * @param {() => void} action waits while a dialog other than the source's is open
 */
function afterOtherDialog(source, action) {
  const other = !dialogOf(source) && document.querySelector("dialog[open]");
  if (other) {
    other.addEventListener("close", action);
  } else {
    action();
  }
}

// An answer neither brings back a dialog that was closed, nor takes the place of another.
on("htmx:beforeSwap", "#dialog", (holder, { target, detail }) => {
  const { elt, verb } = detail.requestConfig;
  if (target !== holder || !detail.shouldSwap) {
    return;
  }
  detail.shouldSwap = Boolean(dialogOf(elt)) || !(elt.closest("dialog") || holder.querySelector("dialog[open]"));
  if (verb === "post") {
    htmx.trigger(document.body, "catalog-changed");
    if (!detail.shouldSwap) {
      tabs.refresh();
    }
  }
});

// A dialog that changes things while it stays open asks for this.
on("htmx:load", "dialog[data-refresh]", (dialog) => dialog.addEventListener("close", tabs.refresh));

on("catalog-changed", "body", explorer.redraw);

// A pane that is paged, sorted or charted keeps its place in the page's address, and the focus on the control used.
on("htmx:beforeSwap", "[data-pane]", (pane, event) => {
  const parent = pane.parentElement;
  if (event.target === pane && parent) {
    const restoreFocus = rememberFocus(pane);
    parent.addEventListener("htmx:afterSettle", () => restoreFocus(parent), { once: true });
  }
});
on("htmx:load", "[data-link]", ({ dataset: { link } }) => {
  if (link?.startsWith(`${location.pathname}?`)) {
    tabs.update(link);
  }
});

on("page-shown", ".page:has([data-refresh])", (page) => {
  setTimeout(() => page.isConnected && tabs.refresh(), REFRESH_MILLISECONDS);
});

// An editor takes this click first if it still has the text that the SQL replaces.
on("click", "[data-use-sql]", (button) => {
  htmx.ajax("post", "/queries", { source: button, swap: "none", values: { sql: button.dataset.useSql ?? "" } });
});

on("keydown", "body", (_, event) => {
  const shortcut = event.altKey && !event.ctrlKey && findAll(document, `[data-alt-key='${event.code}']`)[0];
  // On a Mac, Option with a letter types a character, which a text field must get.
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea") && !/^[a-z/]$/.test(event.key);
  if (shortcut && !isTyping && !document.querySelector("dialog")) {
    event.preventDefault();
    revealInDrawer(shortcut);
    shortcut.focus();
    shortcut.click();
  }
});

addEventListener("DOMContentLoaded", tabs.start);
addEventListener("DOMContentLoaded", showCarried);
