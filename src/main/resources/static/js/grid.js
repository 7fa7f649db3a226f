// Resizing a grid's columns, and showing the whole of a long value.
import { findAll, on } from "./dom.js";
import { drag } from "./panes.js";

const NARROWEST = 48;

on("pointerdown", ".column-edge", (edge, event) => {
  const header = /** @type {HTMLElement} */ (edge.parentElement);
  const table = /** @type {HTMLElement} */ (header.closest("table"));
  const headers = findAll(table, "thead th");
  const widths = headers.map((cell) => Math.ceil(cell.getBoundingClientRect().width));
  headers.forEach((cell, index) => (cell.style.width = `${widths[index]}px`));
  table.classList.add("sized");
  const width = header.offsetWidth;
  drag(edge, event, (right) => (header.style.width = `${Math.max(NARROWEST, width + right)}px`));
});

on("click", ".grid td > div", (value) => {
  if (getSelection()?.isCollapsed) {
    value.classList.toggle("expanded");
  }
});
