import { showFailure } from "./connection.js";
import { on } from "./dom.js";
import { dismiss, foreground, reloadSaying, show } from "./notices.js";

/** What every request carries: the CSRF token, and the user and the project that this window shows. */
export function headers() {
  const { csrfHeader = "", csrfToken = "", user = "", project = "" } = document.body.dataset;
  return { [csrfHeader]: csrfToken, "Coppice-User": user, "Coppice-Project": project, "HX-Request": "true" };
}

/**
 * Makes a request outside htmx. A failure is shown to the user, and gives null.
 * @param {string | URL} url
 * @param {{method?: string, body?: URLSearchParams, headers?: Record<string, string>}} options
 * @returns {Promise<Response | null>}
 */
export async function request(url, options) {
  const cause = { source: foreground(), url: String(url) };
  const response = await fetch(url, { ...options, headers: { ...headers(), ...options.headers } }).catch(() => null);
  return isRefusal(response?.status ?? 0, (name) => response?.headers.get(name) ?? null, cause) ? null : response;
}

/**
 * Tells whether a request failed, and if so tells the user too.
 * @param {number} status
 * @param {(name: string) => string | null} header
 * @param {import("./notices.js").Cause} cause
 */
export function isRefusal(status, header, cause = { source: foreground() }) {
  const notice = noticeOf(header);
  if (header("HX-Refresh") && !holdsInput()) {
    reloadFor(header("Coppice-User"));
  } else if (notice?.problem) {
    show(notice, cause);
  } else if (status >= 200 && status < 300) {
    dismiss("*", ({ url }) => url !== undefined && url === cause.url);
    return false;
  } else {
    showFailure(status, cause);
  }
  return true;
}

/**
 * @param {(name: string) => string | null} header
 * @returns {import("./notices.js").Notice | undefined}
 */
function noticeOf(header) {
  const events = header("HX-Trigger");
  return events?.startsWith("{") ? JSON.parse(events).notice : undefined;
}

/** @param {string | null} successor who has signed in to this browser meanwhile, and has no use for this page */
function reloadFor(successor) {
  if (successor) {
    const { user } = document.body.dataset;
    reloadSaying("/", `Another window signed in as ${successor}. Your editors keep their text until you sign in as ${user} again.`);
  } else {
    location.reload();
  }
}

/** Whether a reload, which is how a user who is signed out gets to sign in, would lose what a dialog holds. */
function holdsInput() {
  return document.querySelector("dialog[open] :is(input, textarea)") !== null;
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

// htmx tells of an answer through the element that asked, which may have left the page by then. What came of a change
// must still be told, so this listens to the request itself.
on("htmx:beforeSend", "body", (_, { detail: { elt: source, xhr, requestConfig } }) => {
  const cause = { source, url: requestConfig.path };
  const isChange = requestConfig.verb === "post" && source.matches("form, button");
  if (["click", "submit"].includes(requestConfig.triggeringEvent?.type)) {
    dismiss(".toast");
  }
  /** @param {Event} event */
  const receive = (event) => {
    if (/** @type {CustomEvent} */ (event).detail.xhr !== xhr || !(source.isConnected || isChange)) {
      return;
    }
    /** @param {string} name */
    const header = (name) => xhr.getResponseHeader(name);
    const notice = !isRefusal(xhr.status, header, cause) && noticeOf(header);
    if (header("HX-Refresh")) {
      event.preventDefault();
    } else if (notice && !source.isConnected) {
      document.body.dispatchEvent(new CustomEvent("notice", { bubbles: true, detail: { ...notice, elt: source } }));
    }
  };
  for (const type of ["htmx:beforeOnLoad", "htmx:sendError"]) {
    source.addEventListener(type, receive);
    xhr.addEventListener("loadend", () => source.removeEventListener(type, receive));
  }
});
