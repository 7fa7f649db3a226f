// Menus and dialogs, on the browser's own popovers and modal dialogs.
import { find, findAll, instantiate, on, stepFocus } from "./dom.js";

const MARGIN = 4;

/** A dialog that the server draws again stays in the same turn, which ends when it is closed. */
let turn = 0;

on("click", "[data-menu]", (button) => {
  const menu = button.nextElementSibling;
  if (!(button instanceof HTMLButtonElement && menu instanceof HTMLElement) || menu.matches(":popover-open")) {
    return;
  }
  button.popoverTargetElement = menu;
  requestAnimationFrame(() => {
    const anchor = button.getBoundingClientRect();
    const left = anchor.left + menu.offsetWidth < innerWidth ? anchor.left : anchor.right - menu.offsetWidth;
    const fitsBelow = anchor.bottom + MARGIN + menu.offsetHeight < innerHeight;
    menu.style.left = `${Math.max(MARGIN, left)}px`;
    menu.style.top = `${fitsBelow ? anchor.bottom + MARGIN : Math.max(0, anchor.top - MARGIN - menu.offsetHeight)}px`;
    findAll(menu, "a, button")[0]?.focus();
  });
});

on("click", ".menu :is(a, button)", (item) => findAll(document, ".menu:popover-open").forEach((menu) => {
  if (menu.contains(item)) {
    menu.hidePopover();
  }
}));

on("keydown", ".menu", (menu, event) => stepFocus(findAll(menu, "a, button:enabled"), event));

on("htmx:load", "#dialog > dialog", (dialog) => {
  if (dialog instanceof HTMLDialogElement && !dialog.open) {
    dialog.ariaLabel = dialog.querySelector("h2")?.textContent ?? null;
    dialog.dataset.turn = String(turn);
    dialog.addEventListener("close", () => {
      turn++;
      dialog.remove();
    });
    dialog.showModal();
  }
});

/**
 * The open dialog, if the element is or was a part of it.
 * @param {Element} element
 */
export function dialogOf(element) {
  const dialog = document.querySelector("dialog");
  return dialog?.open && dialog.dataset.turn === element.closest("dialog")?.dataset.turn ? dialog : null;
}

on("click", "dialog [data-close], dialog a[href]:not([download], [target=_blank])", closeDialog);

/**
 * Shows a job's progress in the dialog that started it, which stays as it is in case the job fails.
 * @param {HTMLElement} dialog
 * @param {string} job its page
 */
export function watchJob(dialog, job) {
  const watch = instantiate("watch-template");
  find(watch, "div").setAttribute("hx-get", `${job}/watch`);
  find(watch, "a").setAttribute("href", job);
  find(watch, "button").setAttribute("hx-post", `${job}/cancel`);
  dialog.querySelector(".refusal")?.remove();
  dialog.append(watch);
  htmx.process(watch);
  find(watch, "a").focus();
}

function closeDialog() {
  document.querySelector("dialog")?.close();
}
