// In a narrow window the explorer is a drawer over the workspace. narrow.css decides when, by showing its button.
import { find, findAll, on } from "./dom.js";

const toggle = find(document, "#drawer-toggle");
const drawer = find(document, "#explorer");
let openedOver = "";

function isOpen() {
  return toggle.ariaExpanded === "true";
}

/** @param {boolean} open */
function setOpen(open) {
  toggle.ariaExpanded = String(open);
  findAll(document, ".workspace, .side").forEach((covered) => (covered.inert = open));
}

function open() {
  openedOver = location.pathname;
  setOpen(true);
  // Not the search field, for which a phone would cover the tree with its keyboard.
  drawer.focus();
  drawer.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

/** @param {HTMLElement} next takes the focus */
function close(next) {
  if (isOpen()) {
    setOpen(false);
    next.focus();
  }
}

/**
 * Opens the drawer if the control is shut away in it.
 * @param {Element} control
 */
export function revealInDrawer(control) {
  if (drawer.contains(control) && !drawer.offsetWidth) {
    open();
  }
}

toggle.addEventListener("click", () => (isOpen() ? close(toggle) : open()));

// What the drawer covers is inert, so a click there reaches only the workbench.
on("click", ".workbench", (workbench, event) => event.target === workbench && close(toggle));

on("keydown", "body:not(:has(dialog[open], :popover-open))", (_, event) => event.key === "Escape" && close(toggle));

const panels = find(document, "#panels");
on("click", "a[href], [hx-target='#side']", () => close(panels));

// Before the page hears of it, since an editor then takes the focus.
panels.addEventListener("page-shown", () => location.pathname === openedOver || close(panels), { capture: true });

new ResizeObserver(() => toggle.offsetWidth || setOpen(false)).observe(toggle);
