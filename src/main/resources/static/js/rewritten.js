// A table that the advisor has rewritten may be of another kind, which its heading, its tab and the explorer show.
import { find } from "./dom.js";
import * as tabs from "./tabs.js";

/** @param {HTMLElement} element */
export function mount(element) {
  const page = /** @type {HTMLElement} */ (element.closest(".page"));
  page.dataset.tabIcon = element.dataset.kindIcon;
  find(page, "h1").dataset.icon = element.dataset.kindIcon;
  tabs.update();
  htmx.trigger(document.body, "catalog-changed");
}
