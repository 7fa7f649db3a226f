// The SQL editor. It mirrors its text into its form, whose buttons do the rest through htmx.
import { find, onRemoval } from "./dom.js";
import { googleSqlMode } from "./googlesql.js";
import { post } from "./requests.js";
import { open } from "./tabs.js";

/** @typedef {import("ace-builds").Ace.Editor} Editor */

const TABLE_NAME = /(?:`[^`]+`|[\w-]+)(?:\.(?:`[^`]+`|[\w-]+))*/g;

const RECHECK_MILLISECONDS = 1500;

/** Each shortcut presses the button that has its command. */
const SHORTCUTS = { run: "Enter", "run-selection": "E", format: "Shift-F", save: "S" };

ace.config.set("useStrictCSP", true);

/** @param {HTMLElement} element */
export function mount(element) {
  const form = /** @type {HTMLFormElement} */ (element.closest("form"));
  const page = /** @type {HTMLElement} */ (form.closest(".page"));
  const editor = createEditor(element, field(form, "sql").value);
  mirror(editor, form);
  keepVerdictCurrent(form);
  underlineErrors(editor, find(form, ".validator"));
  bindCommands(editor, form);
  complete(editor, form);
  openTablesOnClick(editor);

  page.addEventListener("use-sql", (event) => replaceText(editor, /** @type {CustomEvent} */ (event).detail));
  const resume = () => {
    editor.resize();
    editor.focus();
    htmx.trigger(find(form, ".validator"), "recheck");
  };
  page.addEventListener("page-shown", resume);
  keepUnsentText(editor, form);
  onRemoval(element, () => editor.destroy());
  resume();
}

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 */
function field(form, name) {
  return find(form, `input[name='${name}']`, HTMLInputElement);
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
 * Replaces everything as one step that can be undone.
 * @param {Editor} editor
 * @param {string} text
 */
function replaceText(editor, text) {
  editor.setValue(text, 1);
  editor.focus();
}

/**
 * @param {Editor} editor
 * @param {HTMLFormElement} form
 */
function mirror(editor, form) {
  const validator = find(form, ".validator");
  const revision = field(form, "revision");
  editor.on("change", () => {
    field(form, "sql").value = editor.getValue();
    // The server keeps the text with the highest revision, in whatever order requests reach it.
    revision.value = String(Math.max(Number(revision.value) + 1, Date.now()));
    validator.classList.add("stale");
    htmx.trigger(validator, "edited");
  });
  editor.on("changeSelection", () => {
    field(form, "selection").value = editor.getSelectedText();
    find(form, "[data-command='run-selection']").hidden = editor.selection.isEmpty();
  });
}

/**
 * Text that has not reached the server when the window closes or reloads waits in the browser for the next visit.
 * @param {Editor} editor
 * @param {HTMLFormElement} form
 */
function keepUnsentText(editor, form) {
  const key = `unsent ${form.dataset.url}`;
  /** @type {{revision: number, sql: string} | null} */
  const unsent = JSON.parse(localStorage.getItem(key) ?? "null");
  localStorage.removeItem(key);
  if (unsent && unsent.revision > Number(field(form, "revision").value)) {
    replaceText(editor, unsent.sql);
  }
  const keep = () => {
    if (form.querySelector(".stale")) {
      localStorage.setItem(key, JSON.stringify({ revision: Number(field(form, "revision").value), sql: editor.getValue() }));
    }
  };
  addEventListener("pagehide", keep);
  onRemoval(form, () => removeEventListener("pagehide", keep));
}

/**
 * A verdict on text that has changed since is never shown, and one that waits on the sample is asked for again.
 * @param {HTMLFormElement} form
 */
function keepVerdictCurrent(form) {
  const validator = find(form, ".validator");
  let timer = 0;
  validator.addEventListener("htmx:beforeSwap", (event) => {
    const { detail } = /** @type {CustomEvent} */ (event);
    if (detail.requestConfig.parameters.revision !== field(form, "revision").value) {
      detail.shouldSwap = false;
    }
  });
  validator.addEventListener("htmx:afterSwap", () => {
    clearTimeout(timer);
    if (validator.querySelector("[data-provisional='true']")) {
      timer = setTimeout(() => htmx.trigger(validator, "recheck"), RECHECK_MILLISECONDS);
    }
  });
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
    validator.classList.remove("stale");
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

/**
 * @param {Editor} editor
 * @param {HTMLFormElement} form
 */
function bindCommands(editor, form) {
  for (const name of ["showSettingsMenu", "openCommandPalette", "goToNextError", "goToPreviousError"]) {
    editor.commands.removeCommand(name);
  }
  for (const [name, keys] of Object.entries(SHORTCUTS)) {
    editor.commands.addCommand({
      name,
      bindKey: { win: `Ctrl-${keys}`, mac: `Command-${keys}` },
      exec: () => {
        if (!(name.startsWith("run") && form.parentElement?.querySelector("[data-running]"))) {
          find(form, `[data-command='${name}']`).click();
        }
      },
    });
  }
  find(form, "[data-command='format']").addEventListener("click", async () => {
    const sql = editor.getValue();
    const formatted = await (await post("/sql/format", { sql }))?.json();
    if (formatted && editor.getValue() === sql) {
      replaceText(editor, formatted.sql);
    }
  });
}

/**
 * @param {Editor} editor
 * @param {HTMLFormElement} form
 */
function complete(editor, form) {
  /** @type {import("ace-builds").Ace.Completer} */
  const completer = {
    async getCompletions(_editor, session, position, _prefix, callback) {
      const offset = String(session.doc.positionToIndex(position));
      const response = await post("/sql/completions", { sql: field(form, "sql").value, offset });
      /** @type {{start: number, suggestions: {text: string, kind: string, detail: string}[]} | undefined} */
      const found = await response?.json();
      const range = ace.Range.fromPoints(session.doc.indexToPosition(found?.start ?? 0, 0), position);
      const completions = found?.suggestions.map(({ text, kind, detail }, rank) => {
        return { value: text, meta: detail || kind.toLowerCase(), score: -rank, range };
      });
      callback(null, completions ?? []);
    },
  };
  editor.setOptions({ enableBasicAutocompletion: [completer] });
  editor.commands.on("afterExec", ({ command, args }) => {
    if (command.name === "insertstring" && String(args) === ".") {
      editor.execCommand("startAutocomplete");
    }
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
