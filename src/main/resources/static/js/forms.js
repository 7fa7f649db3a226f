// Behaviour that forms ask for with attributes.
import { find, findAll, on } from "./dom.js";

/**
 * `data-when="source=upload|bucket"` shows a part of a form only while that control has one of those values.
 * A control that is not sent has the value `null`.
 * @param {HTMLElement} root
 */
function showRelevantParts(root) {
  for (const part of findAll(root, "[data-when]")) {
    const [name, values] = (part.dataset.when ?? "").split("=");
    const form = /** @type {HTMLFormElement} */ (part.closest("form"));
    part.hidden = !values.split("|").includes(String(new FormData(form).get(name)));
    if (part instanceof HTMLFieldSetElement) {
      part.disabled = part.hidden;
    }
  }
}

on("htmx:load", "dialog", showRelevantParts);
on("change", "dialog", showRelevantParts);

on("change", "form[data-live]", (form) => form instanceof HTMLFormElement && form.requestSubmit());

on("input", "input[data-filter]", (input) => {
  const wanted = /** @type {HTMLInputElement} */ (input).value.trim().toLowerCase();
  for (const row of findAll(input.closest(".page") ?? input, "tbody tr")) {
    row.hidden = !row.textContent?.toLowerCase().includes(wanted);
  }
});

// Cancel stops an upload that is on its way.
on("htmx:load", "dialog:has(form[data-upload])", (dialog) => {
  const form = find(dialog, "form");
  dialog.addEventListener("close", () => find(form, "progress").hidden || htmx.trigger(form, "htmx:abort"), { capture: true });
});

on("htmx:xhr:progress", "[data-upload]", (element, { detail: { loaded, total } }) => {
  const bar = element.querySelector("progress");
  if (bar && total) {
    bar.value = loaded / total;
    bar.hidden = loaded === total;
  }
});
