// Sends a chosen file at once, showing how far it has got. Only XMLHttpRequest reports that.
import { showFailure } from "./connection.js";
import { find } from "./dom.js";
import { headers, isRefusal } from "./requests.js";

/** @param {HTMLElement} field */
export function mount(field) {
  const chooser = find(field, "[type=file]", HTMLInputElement);
  const uploadId = find(field, "[name=upload]", HTMLInputElement);
  const bar = find(field, "progress", HTMLProgressElement);
  const transfer = new XMLHttpRequest();

  transfer.upload.onprogress = ({ loaded, total }) => (bar.value = total ? loaded / total : 0);
  transfer.onloadend = () => (bar.hidden = true);
  transfer.onerror = () => showFailure(0);
  transfer.onload = () => {
    if (!isRefusal(transfer.status, (name) => transfer.getResponseHeader(name))) {
      setUpload(transfer.responseText);
    }
  };
  field.closest("dialog")?.addEventListener("close", () => transfer.abort());

  /** @param {string} id */
  function setUpload(id) {
    uploadId.value = id;
    uploadId.dispatchEvent(new Event("change", { bubbles: true }));
  }

  function send() {
    transfer.abort();
    setUpload("");
    const file = chooser.files?.[0];
    if (file) {
      keepCopy(chooser, file);
      Object.assign(bar, { value: 0, hidden: false });
      transfer.open("POST", `/new-table/upload?${new URLSearchParams({ name: file.name })}`);
      for (const [name, value] of Object.entries({ ...headers(), "Content-Type": "application/octet-stream" })) {
        transfer.setRequestHeader(name, value);
      }
      transfer.send(file);
    }
  }

  chooser.onchange = (event) => {
    event.stopPropagation();
    send();
  };
  if (chooser.files?.length) {
    send();
  }
}

/**
 * A browser reports no change when the file that it has is chosen again. It takes a copy for another file.
 * @param {HTMLInputElement} chooser
 * @param {File} file
 */
function keepCopy(chooser, file) {
  const copy = new DataTransfer();
  copy.items.add(new File([file], file.name));
  chooser.files = copy.files;
}
