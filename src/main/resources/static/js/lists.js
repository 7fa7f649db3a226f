// A phone has no room for a list's columns, so narrow.css shows each cell under its own copy of the heading.
import { findAll, on } from "./dom.js";

on("htmx:load", "*", (root) => {
  for (const list of findAll(root.parentElement ?? root, "table.list")) {
    findAll(list, "thead th").forEach((heading, place) => {
      if (!heading.querySelector(".visually-hidden")) {
        list.style.setProperty(`--heading-${place + 1}`, `"${CSS.escape(heading.textContent ?? "")}"`);
      }
    });
  }
});
