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
      uploadId.value = transfer.responseText;
      uploadId.dispatchEvent(new Event("change", { bubbles: true }));
    }
  };
  field.closest("dialog")?.addEventListener("close", () => transfer.abort());

  chooser.onchange = (event) => {
    event.stopPropagation();
    transfer.abort();
    uploadId.value = "";
    const file = chooser.files?.[0];
    if (file && chooser.form) {
      find(chooser.form, "[name=table]", HTMLInputElement).value ||= file.name.split(".")[0].replace(/[^\p{L}\p{N}]+/gu, "_");
      Object.assign(bar, { value: 0, hidden: false });
      transfer.open("POST", `/new-table/upload?${new URLSearchParams({ name: file.name })}`);
      for (const [name, value] of Object.entries({ ...headers(), "Content-Type": "application/octet-stream" })) {
        transfer.setRequestHeader(name, value);
      }
      transfer.send(file);
    }
  };
}
