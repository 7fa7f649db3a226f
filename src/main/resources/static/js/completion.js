// Completion in the editor: after a dot, or on Ctrl+Space.
import { post } from "./requests.js";

/** @typedef {import("ace-builds").Ace.Editor} Editor */

const NAME = /^`?[\p{L}\p{N}_-]*$/u;

/**
 * @param {Editor} editor
 * @param {HTMLFormElement} form
 */
export function complete(editor, form) {
  const { doc } = editor.session;
  /** Where the name that is being completed begins, and what it may become. */
  let offer = { start: editor.getCursorPosition(), names: [""] };
  const typed = () => doc.getTextRange(ace.Range.fromPoints(offer.start, editor.getCursorPosition()));

  /** @type {import("ace-builds").Ace.Completer} */
  const completer = {
    async getCompletions(_editor, _session, position, _prefix, callback) {
      const offset = String(doc.positionToIndex(position));
      const sessionId = form.querySelector("[name='sessionId']")?.getAttribute("value") ?? "";
      const response = await post("/sql/completions", { sql: editor.getValue(), offset, sessionId });
      /** @type {{start: number, suggestions: {text: string, kind: string, detail: string}[]}} */
      const { start, suggestions } = (await response?.json()) ?? { start: 0, suggestions: [] };
      offer = { start: doc.indexToPosition(start, 0), names: suggestions.map(({ text }) => fold(text)) };
      const range = ace.Range.fromPoints(offer.start, position);
      const completions = suggestions.map(({ text, kind, detail }, rank) => {
        return { value: text, meta: detail || kind.toLowerCase(), score: -rank, range };
      });
      // The user may have typed past the name while the answer was on its way.
      callback(null, NAME.test(typed()) ? completions : []);
    },
  };
  editor.setOptions({ enableBasicAutocompletion: [completer] });
  editor.commands.on("afterExec", ({ command, args }) => {
    if (command.name === "insertstring" && String(args) === ".") {
      editor.execCommand("startAutocomplete");
    }
  });

  // Enter starts a new line where there is nothing left to complete, unless the user has moved to a longer name.
  editor.container.addEventListener("keydown", (event) => {
    const list = /** @type {import("ace-builds").Ace.Autocomplete | undefined} */ (editor.completer);
    if (event.key === "Enter" && list?.popup?.isOpen) {
      const isComplete = offer.names.includes(fold(typed())) && list.popup.getRow() <= 0;
      if (isComplete || !NAME.test(typed())) {
        list.detach();
      }
    }
  }, { capture: true });
}

/** @param {string} name */
function fold(name) {
  return name.replaceAll("`", "").toLowerCase();
}
