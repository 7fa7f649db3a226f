// The guided tour stays open across reloads until it is closed.
import { on } from "./dom.js";
import { recall, remember } from "./memory.js";

on("htmx:load", ".tour", (tour) => {
  remember("tour", true);
  tour.querySelector("details[open]")?.scrollIntoView({ block: "nearest" });
});

on("click", "[data-close-tour]", () => {
  remember("tour", false);
  htmx.swap("#side", "", { swapStyle: "innerHTML", swapDelay: 0, settleDelay: 0 });
});

if (recall("tour", false) && document.body.dataset.project) {
  htmx.ajax("get", "/tour", { source: "#side", target: "#side" });
}
