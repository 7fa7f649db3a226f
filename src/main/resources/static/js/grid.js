// A grid's column widths and sideways scroll, which outlast its pages, and showing the whole of a long value.
import { findAll, on } from "./dom.js";
import { recallFor, rememberFor } from "./memory.js";
import { drag } from "./panes.js";

/** @typedef {{headings: string, left: number, columns: {width: number, dragged: boolean}[]}} Layout */

const NARROWEST = 48;

/** @param {HTMLElement} grid */
const headersOf = (grid) => findAll(grid, "thead th");

/** @param {HTMLElement} grid */
const headingsOf = (grid) => findAll(grid, "thead bdi").map((heading) => heading.textContent).join();

/** @param {HTMLElement} grid */
const widthsOf = (grid) => headersOf(grid).map((header) => Math.ceil(header.getBoundingClientRect().width));

/**
 * @param {HTMLElement} grid
 * @param {number[]} widths
 */
function fixWidths(grid, widths) {
  headersOf(grid).forEach((header, index) => (header.style.width = `${widths[index]}px`));
  grid.querySelector("table")?.classList.add("sized");
}

/** @param {ParentNode} root */
function keepLayouts(root) {
  for (const grid of findAll(root, "[data-grid]").filter((each) => each.offsetWidth)) {
    const widths = widthsOf(grid);
    const columns = headersOf(grid).map((header, index) => ({ width: widths[index], dragged: "dragged" in header.dataset }));
    rememberFor("grids", grid.dataset.grid ?? "", { headings: headingsOf(grid), left: grid.scrollLeft, columns });
  }
}

/**
 * A column that was not dragged may grow, since this page's values may be longer.
 * @param {HTMLElement} grid
 */
function restoreLayout(grid) {
  /** @type {Layout | undefined} */
  const layout = recallFor("grids", grid.dataset.grid ?? "");
  if (layout?.headings === headingsOf(grid)) {
    const needed = widthsOf(grid);
    fixWidths(grid, layout.columns.map(({ width, dragged }, index) => (dragged ? width : Math.max(width, needed[index]))));
    headersOf(grid).forEach((header, index) => header.toggleAttribute("data-dragged", layout.columns[index].dragged));
    grid.scrollLeft = layout.left;
  }
}

on("htmx:beforeSwap", "[data-pane]", keepLayouts);
addEventListener("pagehide", () => keepLayouts(document));
on("htmx:load", "*", (root) => findAll(root, "[data-grid]").forEach(restoreLayout));

on("pointerdown", ".column-edge", (edge, event) => {
  const header = /** @type {HTMLElement} */ (edge.parentElement);
  const grid = /** @type {HTMLElement} */ (header.closest(".grid-scroller"));
  fixWidths(grid, widthsOf(grid));
  const width = header.offsetWidth;
  drag(edge, event, (right) => {
    header.style.width = `${Math.max(NARROWEST, Math.round(width + right))}px`;
    header.toggleAttribute("data-dragged", true);
  });
});

on("click", ".grid td > div", (value) => {
  if (getSelection()?.isCollapsed) {
    value.classList.toggle("expanded");
  }
});
