// Dividers that resize the pane before them, by pointer or by arrow keys.
import { on } from "./dom.js";

const KEY_STEP = 24;

/**
 * Reports how far the pointer has moved until it is let go.
 * @param {HTMLElement} handle
 * @param {PointerEvent} start
 * @param {(right: number, down: number) => void} move
 */
export function drag(handle, start, move) {
  start.preventDefault();
  handle.setPointerCapture(start.pointerId);
  handle.onpointermove = (event) => move(event.clientX - start.clientX, event.clientY - start.clientY);
  handle.onlostpointercapture = () => (handle.onpointermove = null);
}

/**
 * @param {HTMLElement} divider
 * @returns {(right: number, down: number) => void} resizes the pane, from the size that it has now
 */
function resizer(divider) {
  const pane = /** @type {HTMLElement} */ (divider.previousElementSibling);
  const { offsetWidth, offsetHeight } = pane;
  const isVertical = divider.ariaOrientation === "vertical";
  return (right, down) => {
    const size = Math.max(0, isVertical ? offsetWidth + right : offsetHeight + down);
    pane.style.setProperty("--size", `${size}px`);
    divider.ariaValueNow = String(Math.round((100 * size) / (isVertical ? innerWidth : innerHeight)));
  };
}

on("pointerdown", ".divider", (divider, event) => drag(divider, event, resizer(divider)));

on("keydown", ".divider", (divider, event) => {
  const step = { ArrowLeft: -KEY_STEP, ArrowUp: -KEY_STEP, ArrowRight: KEY_STEP, ArrowDown: KEY_STEP }[event.key];
  if (step) {
    resizer(divider)(step, step);
  }
});
