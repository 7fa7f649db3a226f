// Keeps the Create table dialog true to the files that are chosen now.
import { find, findAll } from "./dom.js";

/** @param {HTMLElement} dialog */
export function mount(dialog) {
  const form = find(dialog, "form", HTMLFormElement);
  startAfreshWithEachFile(form);
  bindHeaderSwitch(form);
  keepLateInput(form);
}

/**
 * What was set for one file, or filled in from it, is wrong for the next.
 * @param {HTMLFormElement} form
 */
function startAfreshWithEachFile(form) {
  const table = find(form, "[name=table]", HTMLInputElement);
  const chooser = find(form, "[type=file]", HTMLInputElement);
  let files = chosenFiles(form);
  let suggestion = "";

  function follow() {
    const before = files;
    files = chosenFiles(form);
    if (files !== before) {
      findAll(form, ".refusal").forEach((old) => old.remove());
    }
    if (files !== before && before) {
      findAll(form, "[name^='option.']").forEach(reset);
    }
    const name = new FormData(form).get("source") === "upload" ? (chooser.files?.[0]?.name ?? "") : "";
    const next = name.split(".")[0].match(/[\p{L}\p{M}\p{N}]+/gu)?.join("_") ?? "";
    if (next !== suggestion && [suggestion, ""].includes(table.value)) {
      table.value = next;
    }
    suggestion = next;
  }

  // Before htmx gathers the values.
  form.addEventListener("change", follow, { capture: true });
  follow();
}

/** @param {HTMLFormElement} form */
function chosenFiles(form) {
  const values = new FormData(form);
  const source = values.get("source");
  return source === "empty" ? "" : String(values.get(source === "upload" ? "upload" : "uris")).trim();
}

/** @param {HTMLElement} control */
function reset(control) {
  if (control instanceof HTMLSelectElement) {
    control.selectedIndex = 0;
  } else if (control instanceof HTMLInputElement) {
    control.value = control.defaultValue;
    control.checked = control.defaultChecked;
  }
}

/**
 * The switch sets skip_leading_rows. While that is empty, it shows what was detected.
 * @param {HTMLFormElement} form
 */
function bindHeaderSwitch(form) {
  const toggle = find(form, "#has-header", HTMLInputElement);
  const skipped = find(form, "[name='option.skip_leading_rows']", HTMLInputElement);
  let whileOn = "1";

  function showDetected() {
    const { header = "" } = find(form, "[name=detectedSchema]").dataset;
    find(form, "#csv-rows").hidden = header === "never";
    toggle.checked = skipped.value ? Number(skipped.value) > 0 : header !== "false";
    if (toggle.checked) {
      whileOn = skipped.value;
    } else if (skipped.value === "") {
      whileOn = "1";
    }
  }

  form.addEventListener("change", ({ target }) => {
    if (target === toggle) {
      skipped.value = toggle.checked ? whileOn : "0";
    }
  }, { capture: true });
  form.addEventListener("htmx:afterSwap", ({ target }) => target instanceof Element && target.id === "contents" && showDetected());
  showDetected();
}

/**
 * An answer would undo what was entered while it was on its way, so it is asked for again.
 * @param {HTMLFormElement} form
 */
function keepLateInput(form) {
  /** @type {WeakSet<Element>} */
  const outdated = new WeakSet();
  form.addEventListener("input", ({ target }) => {
    findAll(form, ":is(#contents, #new-layout).htmx-request")
      .filter((part) => target instanceof Node && part.contains(target))
      .forEach((part) => outdated.add(part));
  });
  form.addEventListener("htmx:beforeSwap", (event) => {
    if (event.target instanceof HTMLElement && outdated.delete(event.target)) {
      /** @type {CustomEvent} */ (event).detail.shouldSwap = false;
      htmx.trigger(event.target, "outdated");
    }
  });
}
