// Adds and removes the rows of new fields in Edit schema.
import { find, findAll, on } from "./dom.js";

on("click", ".field-editor", (editor, { target }) => {
  const button = target instanceof Element ? target.closest("[data-add-field], [data-new-field] button") : null;
  if (!button) {
    return;
  }
  const removed = button.closest("[data-new-field]");
  if (removed) {
    removed.remove();
    find(editor, "[data-add-field]").focus();
  } else {
    find(editor, "tbody").append(document.importNode(find(editor, "template", HTMLTemplateElement).content, true));
    find(editor, "tbody tr:last-of-type input").focus();
  }
  findAll(editor, "[data-new-field]").forEach((row, place) => {
    for (const control of findAll(row, "[data-label]")) {
      control.ariaLabel = `${control.dataset.label} new field ${place + 1}`;
    }
  });
});
