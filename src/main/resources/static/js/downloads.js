// Files and the clipboard. The browser streams a file to the disk by itself, so the page asks beforehand whether it can
// be had, and afterwards how it ended.
import { showFailure } from "./connection.js";
import { on } from "./dom.js";
import { dismiss, show } from "./notices.js";
import { dialogOf } from "./overlays.js";
import { headers, isRefusal } from "./requests.js";

const POLL_MILLISECONDS = 1000;

/**
 * A failure is shown, and gives null. Unlike other requests, it stays on the page when the user is signed out.
 * @param {string} url
 * @param {string} [method]
 */
async function ask(url, method) {
  const response = await fetch(url, { method, headers: headers() }).catch(() => null);
  if (response?.status === 401) {
    showFailure(response.status);
    return null;
  }
  return isRefusal(response?.status ?? 0, (name) => response?.headers.get(name) ?? null) ? null : response;
}

/** @param {string} ticket */
async function follow(ticket) {
  if ((await ask(`/downloads/${ticket}`))?.status === 202) {
    setTimeout(follow, POLL_MILLISECONDS, ticket);
  }
}

on("click", "a[data-download]", async (link, event) => {
  event.preventDefault();
  if (link.ariaBusy) {
    return;
  }
  const url = link.getAttribute("href") ?? "";
  link.ariaBusy = "true";
  const offer = await ask(url, "HEAD");
  link.ariaBusy = null;
  if (offer) {
    const ticket = offer.headers.get("Coppice-Ticket");
    Object.assign(document.createElement("a"), { href: ticket ? `${url}&ticket=${ticket}` : url, download: "" }).click();
    dismiss(".toast");
    dialogOf(link)?.close();
    if (ticket) {
      follow(ticket);
    }
  }
});

on("click", "[data-copy], [data-copy-link], [data-copy-from]", async ({ dataset: { copy, copyLink, copyFrom } }) => {
  const text = copyFrom ? await (await ask(copyFrom))?.text().catch(() => showFailure(0)) : (copy ?? location.origin + copyLink);
  if (text !== undefined) {
    try {
      await navigator.clipboard.writeText(text);
      show({ text: "Copied to the clipboard." });
    } catch {
      show({ text: "The browser does not let this page use the clipboard.", problem: true });
    }
  }
});
