// Run and Cancel. One wish to run starts one job, however often the button is hit or the request is sent.
import { find, findAll } from "./dom.js";
import { post } from "./requests.js";

/** Longer than a slow double click, and shorter than it takes to see a result and want another. */
const REST_MILLISECONDS = 1000;

/** The fields that decide what a run does. */
const QUERY_FIELDS = "[name='sql'], [name='selection'], .chosen-settings input";

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement} page
 */
export function runOnce(form, page) {
  const run = find(form, "[data-command='run']");
  const cancel = find(form, "[data-command='cancel']");
  const runningJob = () => findAll(page, "[data-running]")[0]?.dataset.running;
  restAfterPress(form, [run, cancel]);
  nameJobs(form, run);
  run.addEventListener("htmx:confirm", (event) => runningJob() && event.preventDefault());
  cancel.addEventListener("click", () => post(`${runningJob()}/cancel`));
}

/**
 * The buttons take each other's place, so a press of one rests both, for a moment or until the query changes.
 * @param {HTMLFormElement} form
 * @param {HTMLElement[]} buttons
 */
function restAfterPress(form, buttons) {
  let timer = 0;
  /** @param {boolean} isResting */
  const rest = (isResting) => {
    clearTimeout(timer);
    buttons.forEach((button) => (button.ariaDisabled = isResting ? "true" : null));
    timer = isResting ? setTimeout(() => rest(false), REST_MILLISECONDS) : 0;
  };
  form.addEventListener("query-changed", () => rest(false));
  form.addEventListener("click", (event) => {
    const button = buttons.find((each) => each === event.target);
    if (button?.ariaDisabled) {
      event.stopPropagation();
    } else if (button) {
      rest(true);
    }
  }, { capture: true });
}

/**
 * Until a run's answer has come, running the same query again names the same job, which the server starts only once.
 * @param {HTMLFormElement} form
 * @param {HTMLElement} run
 */
function nameJobs(form, run) {
  /** @type {Map<string, string>} */
  const unanswered = new Map();
  let query = "";
  run.addEventListener("htmx:configRequest", (event) => {
    query = JSON.stringify(findAll(form, QUERY_FIELDS).map((input) => input.getAttribute("value") ?? ""));
    const jobId = unanswered.get(query) ?? randomJobId();
    unanswered.set(query, jobId);
    /** @type {CustomEvent} */ (event).detail.parameters.jobId = jobId;
  });
  run.addEventListener("htmx:afterRequest", (event) => {
    if (/** @type {CustomEvent} */ (event).detail.xhr.status === 200) {
      unanswered.delete(query);
    }
  });
}

function randomJobId() {
  const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
  return `job_${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}
