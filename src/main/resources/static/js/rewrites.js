// Rewrites one query of the editor's text, and leaves the rest alone.
import { show } from "./notices.js";
import { post, valuesOf } from "./requests.js";

/** @typedef {import("ace-builds").Ace.Editor} Editor */

/** What makes the end of a query the middle of a longer word or expression. */
const CONTINUATION = /^(?:\w|\s*(?!--|\/\*)[-+*/|&^.<>=![])/;

/**
 * Formats the selection, or else everything.
 * @param {Editor} editor
 * @param {HTMLFormElement} form
 */
export async function format(editor, form) {
  const values = Object.fromEntries(valuesOf(form));
  const { sql, selection } = values;
  const place = editor.getSelectionRange();
  /** @type {{sql: string} | undefined} */
  const formatted = await (await post("/sql/format", values))?.json();
  if (!formatted || editor.getValue() !== sql) {
    return;
  }
  if (selection) {
    // The spaces around it may part it from its neighbours, or end a comment.
    replace(editor, place, selection.replace(selection.trim(), () => formatted.sql.trim()));
  } else {
    editor.setValue(formatted.sql, 1);
    editor.focus();
  }
}

/**
 * Serves the buttons that have `data-use-sql` and `data-replaces`.
 * @param {Editor} editor
 * @param {HTMLElement} page
 */
export function applyRewrites(editor, page) {
  page.addEventListener("click", (event) => {
    const button = event.target instanceof Element && event.target.closest("[data-use-sql][data-replaces]");
    if (!(button instanceof HTMLElement)) {
      return;
    }
    const [before, after] = [button.dataset.replaces, button.dataset.useSql].map(trimmed);
    const place = locate(editor, before, after);
    if (place) {
      replace(editor, place, after);
    } else if (locate(editor, after, before)) {
      show({ text: "The editor has this change already." });
    } else {
      show({ text: "The editor no longer has that query as it was, so the changed query opens in a new tab." });
      return;
    }
    event.stopPropagation();
  });
}

/** Pasted spaces of other kinds stay, since they may be what is mended. */
function trimmed(sql = "") {
  return sql.replace(/\r\n?/g, "\n").replace(/^[ \t\n]+|[ \t\n]+$/g, "");
}

/**
 * Where the editor has a query, whole and not commented out. Of several places, the nearest to the selection counts.
 * @param {Editor} editor
 * @param {string} query
 * @param {string} rewritten
 */
function locate(editor, query, rewritten) {
  const { session } = editor;
  const text = editor.getValue();
  const firstChange = Math.max(0, query.split("").findIndex((unit, index) => unit !== rewritten[index]));
  /** @param {number} index */
  const positionOf = (index) => session.doc.indexToPosition(index, 0);
  const starts = [];
  for (let start = text.indexOf(query); start >= 0; start = text.indexOf(query, start + 1)) {
    const { row, column } = positionOf(start + firstChange);
    const isWhole = query.endsWith(";") || !CONTINUATION.test(text.slice(start + query.length));
    if (isWhole && session.getTokenAt(row, column + 1)?.type !== "comment") {
      starts.push(start);
    }
  }
  const cursor = session.doc.positionToIndex(editor.getSelectionRange().start);
  /** @param {number} start */
  const distance = (start) => Math.max(0, start - cursor, cursor - start - query.length);
  const nearest = starts.sort((one, other) => distance(one) - distance(other)).at(0);
  return nearest === undefined ? null : ace.Range.fromPoints(positionOf(nearest), positionOf(nearest + query.length));
}

/**
 * A selected query stays selected, so that Run still runs it alone.
 * @param {Editor} editor
 * @param {import("ace-builds").Ace.Range} place
 * @param {string} text
 */
function replace(editor, place, text) {
  const wasSelected = !editor.selection.isEmpty() && editor.getSelectionRange().intersects(place);
  const end = editor.session.replace(place, text);
  if (wasSelected) {
    editor.selection.setRange(ace.Range.fromPoints(place.start, end));
  }
  editor.renderer.scrollCursorIntoView(end);
  editor.focus();
}
