// The SQL editor. It mirrors its text into its form, whose buttons do the rest through htmx.
import { complete } from "./completion.js";
import { find, listenWhile, onRemoval } from "./dom.js";
import { field, keepDraft } from "./draft.js";
import { googleSqlMode } from "./googlesql.js";
import { applyRewrites, format } from "./rewrites.js";
import { runOnce } from "./run.js";
import { open } from "./tabs.js";
import { validate } from "./validator.js";

/** @typedef {import("ace-builds").Ace.Editor} Editor */

const TABLE_NAME = /(?:`[^`]+`|[\w-]+)(?:\.(?:`[^`]+`|[\w-]+))*/g;

/** With Ctrl, each key presses the button that has its command. */
const SHORTCUTS = new Map([["ENTER", "run"], ["E", "run"], ["Shift F", "format"], ["S", "save"]]);

ace.config.set("useStrictCSP", true);

/** @param {HTMLElement} element */
export function mount(element) {
  const form = /** @type {HTMLFormElement} */ (element.closest("form"));
  const page = /** @type {HTMLElement} */ (form.closest(".page"));
  const editor = createEditor(element, field(form, "sql").value);
  mirror(editor, form);
  validate(editor, form, page);
  keepDraft(editor, form, page);
  runOnce(form, page);
  applyRewrites(editor, page);
  bindCommands(editor, form, page);
  showForecast(editor, page);
  complete(editor, form);
  openTablesOnClick(editor);

  const resume = () => {
    editor.resize();
    editor.focus();
  };
  page.addEventListener("page-shown", resume);
  onRemoval(element, () => editor.destroy());
  resume();
}

/**
 * @param {HTMLElement} element
 * @param {string} text
 */
function createEditor(element, text) {
  const editor = ace.edit(element, {
    value: text,
    mode: googleSqlMode(),
    newLineMode: "unix",
    tabSize: 2,
    showPrintMargin: false,
    showFoldWidgets: false,
    displayIndentGuides: false,
    placeholder: "Type a query, such as SELECT 1",
    enableKeyboardAccessibility: true,
    textInputAriaLabel: "Query editor",
  });
  editor.renderer.setTheme({ cssClass: "ace-coppice" });
  editor.renderer.setScrollMargin(8, 8, 0, 0);
  editor.navigateFileEnd();
  return editor;
}

/**
 * Keeps the text and the selection in the form, and says "query-changed" when either changes.
 * @param {Editor} editor
 * @param {HTMLFormElement} form
 */
function mirror(editor, form) {
  const copy = () => {
    const selection = editor.getSelectedText();
    const selectionStart = selection && String(editor.session.doc.positionToIndex(editor.getSelectionRange().start));
    const changes = Object.entries({ sql: editor.getValue(), selection, selectionStart })
      .filter(([name, value]) => field(form, name).value !== value);
    for (const [name, value] of changes) {
      field(form, name).value = value;
    }
    if (changes.length > 0) {
      find(form, "[data-command='run']").textContent = selection ? "Run selection" : "Run";
      form.dispatchEvent(new Event("query-changed"));
    }
  };
  editor.on("change", copy);
  editor.on("changeSelection", copy);
}

/**
 * The shortcuts also work while the focus is on the page's buttons or results.
 * @param {Editor} editor
 * @param {HTMLFormElement} form
 * @param {HTMLElement} page
 */
function bindCommands(editor, form, page) {
  for (const name of ["showSettingsMenu", "openCommandPalette", "goToNextError", "goToPreviousError"]) {
    editor.commands.removeCommand(name);
  }
  listenWhile(form, "keydown", (event) => {
    const command = event instanceof KeyboardEvent && commandOf(event);
    const isHere = event.target === document.body || (event.target instanceof Node && page.contains(event.target));
    if (command && isHere && !page.hidden && !document.querySelector("dialog[open]")) {
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) {
        find(form, `[data-command='${command}']`).click();
      }
    }
  });
  find(form, "[data-command='format']").addEventListener("click", () => format(editor, form));
}

/** @param {KeyboardEvent} event */
function commandOf(event) {
  if (event.altKey || !(ace.require("ace/lib/useragent").isMac ? event.metaKey : event.ctrlKey)) {
    return undefined;
  }
  // On a keyboard of another alphabet, the key's place counts.
  const key = /^\p{ASCII}+$/u.test(event.key) ? event.key : event.code.replace("Key", "");
  return SHORTCUTS.get(`${event.shiftKey ? "Shift " : ""}${key.toUpperCase()}`);
}

/**
 * "What will be skipped?" covers the results, which stay as they were.
 * @param {Editor} editor
 * @param {HTMLElement} page
 */
function showForecast(editor, page) {
  const forecast = find(page, ".forecast");
  const clear = () => htmx.swap(forecast, "", { swapStyle: "innerHTML", swapDelay: 0, settleDelay: 0 });
  forecast.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.matches("[data-close-forecast]")) {
      clear();
      editor.focus();
    }
  });
  find(page, "[data-command='run']").addEventListener("htmx:beforeSend", clear);
  editor.on("change", () => {
    forecast.querySelector(".status")?.replaceChildren("This is for the query as it was before your last edit.");
  });
}

/** @param {Editor} editor */
function openTablesOnClick(editor) {
  editor.setOption("enableMultiselect", false);
  editor.on("mousedown", (event) => {
    const { row, column } = event.getDocumentPosition();
    const name = [...editor.session.getLine(row).matchAll(TABLE_NAME)].find(
      (match) => match.index <= column && column <= match.index + match[0].length,
    )?.[0];
    if (event.getAccelKey() && name?.includes(".")) {
      open(`/tables?${new URLSearchParams({ name: name.replaceAll("`", "") })}`);
    }
  });
}
