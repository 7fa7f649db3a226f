// Explains a request that failed outside the console's own code, and notices when the way to the server is clear again.
import { instantiate } from "./dom.js";
import { dismiss, show } from "./notices.js";

const PROBE_MILLISECONDS = 2000;
const SIGNED_OUT = 401;
const FORBIDDEN = 403;
const NO_ANSWER = "Coppice did not answer. Check that it is running, then try again.";

/** @type {Record<number, string>} by status; a proxy answers 502 or 503 for a server that is down */
const EXPLANATIONS = {
  0: NO_ANSWER,
  [SIGNED_OUT]: "You are signed out. Sign in again in another browser tab, then try again here.",
  [FORBIDDEN]: "Coppice refused the request. Try again, and if that fails, reload the page.",
  413: "That is too large for Coppice to take.",
  502: NO_ANSWER,
  503: NO_ANSWER,
};

let isWaiting = false;

/**
 * @param {number} status an HTTP status, or 0 where there was no answer
 * @param {import("./notices.js").Cause} [cause]
 */
export async function showFailure(status, cause) {
  const reason = status === FORBIDDEN && (await probe()) === SIGNED_OUT ? SIGNED_OUT : status;
  const text = EXPLANATIONS[reason] ?? `The request failed with status ${status}. Try again.`;
  const note = show({ text, problem: true }, cause);
  if (reason === SIGNED_OUT) {
    note.firstElementChild?.after(instantiate("sign-in-template"));
  }
  if (text === NO_ANSWER || reason === SIGNED_OUT) {
    note.classList.add("outage");
    awaitReturn();
  }
}

/** A request that failed while the server could be reached keeps its notice. */
async function awaitReturn() {
  if (isWaiting) {
    return;
  }
  isWaiting = true;
  let wasAway = false;
  while ((await probe()) !== 200) {
    wasAway = true;
    await new Promise((resolve) => setTimeout(resolve, PROBE_MILLISECONDS));
  }
  isWaiting = false;
  if (wasAway) {
    dispatchEvent(new Event("reconnected"));
  }
  if (wasAway && dismiss(".outage")) {
    show({ text: "Connected again. Repeat what did not go through." });
  }
}

/** Gives the first page's status for this window's user, and takes its CSRF token, which is new if the cookies were lost. */
async function probe() {
  const { dataset } = document.body;
  try {
    const response = await fetch("/", { headers: { "Coppice-User": dataset.user ?? "" } });
    const { csrfToken } = new DOMParser().parseFromString(await response.text(), "text/html").body.dataset;
    dataset.csrfToken = csrfToken ?? dataset.csrfToken;
    return response.status;
  } catch {
    return 0;
  }
}
