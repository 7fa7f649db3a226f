import { on } from "./dom.js";
import { show, showFailure } from "./notices.js";

/** What every request carries: the CSRF token, and the project that this window shows. */
export function headers() {
  const { csrfHeader = "", csrfToken = "", project = "" } = document.body.dataset;
  return { [csrfHeader]: csrfToken, "Coppice-Project": project, "HX-Request": "true" };
}

/**
 * Makes a request outside htmx. A failure is shown to the user, and gives null.
 * @param {string | URL} url
 * @param {{method?: string, body?: URLSearchParams, headers?: Record<string, string>}} options
 * @returns {Promise<Response | null>}
 */
export async function request(url, options) {
  const response = await fetch(url, { ...options, headers: { ...headers(), ...options.headers } }).catch(() => null);
  return isRefusal(response?.status ?? 0, (name) => response?.headers.get(name) ?? null) ? null : response;
}

/**
 * Tells whether a request failed, and if so tells the user too.
 * @param {number} status
 * @param {(name: string) => string | null} header
 */
export function isRefusal(status, header) {
  const { notice } = JSON.parse(header("HX-Trigger") ?? "{}");
  if (header("HX-Refresh")) {
    location.reload();
  } else if (notice?.problem) {
    show(notice);
  } else if (status >= 200 && status < 300) {
    return false;
  } else {
    showFailure(status);
  }
  return true;
}

/**
 * @param {string} url
 * @param {Record<string, string>} values
 */
export function post(url, values = {}) {
  return request(url, { method: "POST", body: new URLSearchParams(values) });
}

/** @param {HTMLFormElement} form */
export function valuesOf(form) {
  return new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
}

on("htmx:configRequest", "body", (_, event) => Object.assign(event.detail.headers, headers()));

// A second press while the first is under way would run a statement, or start a load, twice.
on("htmx:confirm", ".htmx-request, dialog:has(.job-watch) > form", (element, event) => {
  if (element === event.detail.elt && ["click", "submit"].includes(event.detail.triggeringEvent?.type)) {
    event.preventDefault();
  }
});
