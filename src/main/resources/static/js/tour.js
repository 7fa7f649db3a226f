// The guided tour stays open across reloads until it is closed.
import { on } from "./dom.js";

on("htmx:load", ".tour", () => sessionStorage.setItem("tour", "open"));

on("click", "[data-close-tour]", () => {
  sessionStorage.removeItem("tour");
  htmx.swap("#side", "", { swapStyle: "innerHTML", swapDelay: 0, settleDelay: 0 });
});

if (sessionStorage.getItem("tour") && document.body.dataset.project) {
  htmx.ajax("get", "/tour", { source: "#side", target: "#side" });
}
