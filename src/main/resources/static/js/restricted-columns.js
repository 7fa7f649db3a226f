// The ticks in Share. Each is sent alone and in turn, and then they all show what the server holds.
import { find } from "./dom.js";
import { dismiss } from "./notices.js";
import { headers, post } from "./requests.js";
import { refresh } from "./tabs.js";

/** @param {HTMLFieldSetElement} fieldset */
export function mount(fieldset) {
  const boxes = [...fieldset.querySelectorAll("input")];
  let restricted = boxes.filter((box) => box.checked).map((box) => box.value);
  /** @type {Set<string>} the columns whose change may or may not have reached a server that cannot be asked now */
  const inDoubt = new Set();
  let latest = Promise.resolve();

  /**
   * @param {string} column
   * @param {boolean} wanted
   */
  async function send(column, wanted) {
    // Each column has its own address, so that one's success does not take away the notice of another's failure.
    const url = `${fieldset.dataset.url}&${new URLSearchParams({ column })}`;
    // A request that seems to have failed may have lost only its answer.
    const held =
      (await columnsIn(post(url, { restricted: String(wanted) }))) ?? (await columnsIn(fetch(url, { headers: headers() })));
    if (!held) {
      inDoubt.add(column);
      return;
    }
    restricted = held;
    inDoubt.clear();
    if (held.includes(column) === wanted) {
      dismiss("*", (cause) => cause.url === url);
    }
  }

  function settle() {
    for (const box of boxes) {
      box.checked = restricted.includes(box.value);
      box.indeterminate = inDoubt.has(box.value);
    }
    find(fieldset, "small").hidden = inDoubt.size === 0;
    if (!fieldset.isConnected) {
      refresh();
    }
  }

  for (const box of boxes) {
    box.onchange = async () => {
      const { value, checked } = box;
      const mine = (latest = latest.then(() => send(value, checked)));
      await mine;
      if (mine === latest) {
        settle();
      }
    };
  }
  fieldset.disabled = false;
}

/**
 * @param {Promise<Response | null>} answer
 * @returns {Promise<string[] | null>}
 */
function columnsIn(answer) {
  return answer.then((response) => (response?.ok ? response.json() : null)).catch(() => null);
}
