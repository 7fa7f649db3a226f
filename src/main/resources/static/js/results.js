// After a reload, an editor shows its job's results as they were left: the statement, the tab, the page and the order.
import { on } from "./dom.js";
import { recallFor, rememberFor } from "./memory.js";

on("htmx:load", ".results [data-outcome]", ({ dataset: { outcome = "", link = "" } }) => {
  rememberFor("outcomes", outcome, link.replace("?", "/outcome?"));
});

on("htmx:configRequest", "[data-last-outcome]", (_, { detail }) => {
  detail.path = recallFor("outcomes", detail.path) ?? detail.path;
});
