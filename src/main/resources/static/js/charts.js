import { showFailure } from "./connection.js";
import { onRemoval } from "./dom.js";

/**
 * The theme's colours, as a canvas needs them.
 * @typedef {Record<"text" | "muted" | "line" | "lineStrong" | "surface" | "raised" | "accent" | "accentSoft" | "danger"
 *   | "warning", string> & {series: string[]}} Palette
 */

/** @type {Promise<boolean> | undefined} */
let library;

/** Tells whether it came. If not, the next chart asks again. */
function loadLibrary() {
  library ??= new Promise((resolve) => {
    const onerror = () => {
      library = undefined;
      showFailure(0);
      resolve(false);
    };
    const source = { src: "/webjars/echarts/dist/echarts.min.js", onload: () => resolve(true), onerror };
    document.head.append(Object.assign(document.createElement("script"), source));
  });
  return library;
}

/** @returns {Palette} */
function palette() {
  const probe = document.body.appendChild(document.createElement("span"));
  /** @param {string} name */
  const color = (name) => {
    probe.style.color = `var(--${name})`;
    return getComputedStyle(probe).color;
  };
  const colors = {
    text: color("text"),
    muted: color("muted"),
    line: color("line"),
    lineStrong: color("line-strong"),
    surface: color("surface"),
    raised: color("raised"),
    accent: color("accent"),
    accentSoft: color("accent-soft"),
    danger: color("danger"),
    warning: color("warning"),
    series: [1, 2, 3, 4, 5, 6].map((number) => color(`series-${number}`)),
  };
  probe.remove();
  return colors;
}

/** @param {Palette} colors */
function themeOf(colors) {
  const line = { lineStyle: { color: colors.lineStrong } };
  const axis = {
    axisLine: line,
    axisTick: line,
    axisLabel: { color: colors.muted, hideOverlap: true },
    nameTextStyle: { color: colors.muted },
    splitLine: { lineStyle: { color: colors.line } },
  };
  return {
    color: colors.series,
    backgroundColor: colors.surface,
    animation: false,
    textStyle: { color: colors.text, fontFamily: getComputedStyle(document.body).fontFamily },
    legend: { textStyle: { color: colors.text }, pageTextStyle: { color: colors.muted } },
    // Drawn on the canvas, a tooltip cannot take a value for markup.
    tooltip: {
      renderMode: "richText",
      confine: true,
      backgroundColor: colors.raised,
      borderColor: colors.lineStrong,
      textStyle: { color: colors.text, fontSize: 12 },
    },
    categoryAxis: axis,
    valueAxis: axis,
    timeAxis: axis,
    logAxis: axis,
  };
}

/**
 * Draws a chart that follows the element's size and the theme, until the element leaves the page.
 * @param {HTMLElement} element
 * @param {(colors: Palette) => import("echarts").EChartsOption} optionOf
 * @param {(chart: import("echarts").ECharts) => void} [prepare] called again with a new chart when the theme changes
 * @returns {Promise<boolean>} whether it was drawn
 */
export async function drawChart(element, optionOf, prepare) {
  if (!(await loadLibrary()) || !element.isConnected) {
    return false;
  }
  const draw = () => {
    echarts.dispose(element);
    const colors = palette();
    const chart = echarts.init(element, themeOf(colors));
    chart.setOption(optionOf(colors));
    prepare?.(chart);
  };
  draw();
  const sizes = new ResizeObserver(() => echarts.getInstanceByDom(element)?.resize());
  sizes.observe(element);
  addEventListener("theme-changed", draw);
  onRemoval(element, () => {
    sizes.disconnect();
    removeEventListener("theme-changed", draw);
    echarts.dispose(element);
  });
  return true;
}
