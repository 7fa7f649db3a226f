import { on } from "./dom.js";
import { show, showFailure } from "./notices.js";

/** What every request carries: the CSRF token, and the project that this window shows. */
function headers() {
  const { csrfHeader = "", csrfToken = "", project = "" } = document.body.dataset;
  return { [csrfHeader]: csrfToken, "Coppice-Project": project, "HX-Request": "true" };
}

/**
 * Makes a request outside htmx. A failure is shown to the user, and gives null.
 * @param {string | URL} url
 * @param {{method?: string, body?: URLSearchParams, headers?: Record<string, string>, keepalive?: boolean}} options
 * @returns {Promise<Response | null>}
 */
export async function request(url, options) {
  const response = await fetch(url, { ...options, headers: { ...headers(), ...options.headers } }).catch(() => null);
  if (response?.headers.has("HX-Refresh") || response?.headers.has("HX-Redirect")) {
    location.reload();
    return null;
  }
  if (!response?.ok) {
    showFailure(response?.status ?? 0);
    return null;
  }
  const { notice } = JSON.parse(response.headers.get("HX-Trigger") ?? "{}");
  if (notice?.problem) {
    show(notice);
    return null;
  }
  return response;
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
