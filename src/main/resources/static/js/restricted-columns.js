// The ticks in Share. Each is sent alone and in turn, and then they all show what the server holds.
import { post } from "./requests.js";
import { refresh } from "./tabs.js";

/** @param {HTMLFieldSetElement} fieldset */
export function mount(fieldset) {
  const boxes = [...fieldset.querySelectorAll("input")];
  let restricted = boxes.filter((box) => box.checked).map((box) => box.value);
  let latest = Promise.resolve();

  /**
   * @param {string} column
   * @param {boolean} wanted
   */
  async function send(column, wanted) {
    // Each column has its own address, so that one's success does not take away the notice of another's failure.
    const response = await post(`${fieldset.dataset.url}&${new URLSearchParams({ column })}`, { restricted: String(wanted) });
    restricted = (await response?.json().catch(() => null)) ?? restricted;
  }

  function settle() {
    boxes.forEach((box) => (box.checked = restricted.includes(box.value)));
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
