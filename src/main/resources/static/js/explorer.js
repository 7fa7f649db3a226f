// The server draws the whole tree. This remembers which nodes are open, and asks for it again when that changes.
import { find, findAll, on, stepFocus } from "./dom.js";
import { recall, remember } from "./memory.js";

const tree = find(document, "#tree");
/** @type {Set<string>} */
const opened = new Set(recall("opened", []));
/** @type {string[]} each mention of a node shows another batch of its children */
const extended = [];
/** @type {string[]} the projects that show their hidden datasets */
const unhidden = [];
let selected = "";

export function redraw() {
  remember("opened", [...opened]);
  htmx.trigger(tree, "redraw");
}

on("htmx:configRequest", "#tree", (_, event) => {
  if (event.target === tree) {
    Object.assign(event.detail.parameters, { open: [...opened], more: extended, unhidden, selected });
  }
});

on("htmx:afterSettle", "#tree", () => {
  if (tree.dataset.followed !== selected) {
    tree.dataset.followed = selected;
    tree.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }
});

/** @param {string} resource a dotted name, or none for the picked project */
function openDownTo(resource) {
  // The dots before a colon are those of a project's domain.
  const [project, dataset] = resource.split(/\.(?!.*:)/);
  opened.add(project || (document.body.dataset.project ?? ""));
  if (dataset) {
    opened.add(`${project}.${dataset}`);
  }
  redraw();
}

on("htmx:load", ".outcome[data-changed]", (outcome) => openDownTo(outcome.dataset.changed ?? ""));

on("page-shown", ".page", (page) => {
  const resource = page.dataset.resource ?? "";
  if (resource !== selected || !tree.hasChildNodes()) {
    selected = resource;
    openDownTo(resource);
  }
});

// Other clients may have changed the catalog while the user was away.
document.addEventListener("visibilitychange", () => document.hidden || redraw());

on("click", "[data-toggle]", ({ dataset: { toggle = "" } }) => {
  if (!opened.delete(toggle)) {
    opened.add(toggle);
  }
  redraw();
});

on("click", "[data-extend]", (button) => {
  extended.push(button.dataset.extend ?? "");
  redraw();
});

on("click", "[data-unhide]", (button) => {
  unhidden.push(button.dataset.unhide ?? "");
  redraw();
});

on("keydown", ".node > a, .explorer .search", (element, event) => {
  stepFocus(findAll(document, ".explorer input, .node > a"), event);
  const wanted = { ArrowRight: "false", ArrowLeft: "true" }[event.key];
  if (wanted && element.matches("a")) {
    findAll(element.parentElement ?? element, `[data-toggle][aria-expanded='${wanted}']`)[0]?.click();
  }
});
