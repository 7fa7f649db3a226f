import { drawChart } from "./charts.js";
import { find } from "./dom.js";

/**
 * ResultChart.java writes it.
 * @typedef {object} ChartData
 * @property {"bar" | "line" | "scatter"} kind
 * @property {"category" | "value" | "time"} axis
 * @property {string} dimension
 * @property {string[]} labels each row's dimension, as the grid shows it
 * @property {(number | null)[]} positions each row's place on an axis of numbers or times
 * @property {{name: string, values: (number | null)[], texts: string[]}[]} measures
 */

/** More labels than this are slanted, so that more of them fit. */
const UPRIGHT_LABELS = 8;

const LAST_YEAR = 9999;

/** @param {HTMLElement} view */
export async function mount(view) {
  const canvas = find(view, ".chart");
  /** @type {ChartData} */
  const data = JSON.parse(canvas.dataset.chart ?? "");
  if (!(await drawChart(canvas, () => optionOf(data)))) {
    return;
  }
  find(view, "[data-download-chart]").onclick = () => {
    const href = echarts.getInstanceByDom(canvas)?.getDataURL({ type: "png", pixelRatio: 2 });
    Object.assign(document.createElement("a"), { href, download: "chart.png" }).click();
  };
}

/**
 * Numbers that could be years get no comma, and whole ones get whole ticks.
 * @param {(number | null)[]} values
 */
function ticksFor(values) {
  return {
    minInterval: values.every((value) => Number.isInteger(value ?? 0)) ? 1 : 0,
    axisLabel: values.every((value) => Math.abs(value ?? 0) <= LAST_YEAR) ? { formatter: (/** @type {number} */ value) => String(value) } : {},
  };
}

/**
 * @param {ChartData} data
 * @returns {import("echarts").EChartsOption}
 */
function optionOf({ kind, axis, dimension, labels, positions, measures }) {
  const isCategory = axis === "category";
  const isCrowded = isCategory && labels.length > UPRIGHT_LABELS;
  /** @param {number} row */
  const describe = (row) => [labels[row], ...measures.map(({ name, texts }) => `${name}: ${texts[row]}`)].join("\n");
  return {
    useUTC: true,
    grid: { top: 36, right: 24, bottom: isCrowded ? 4 : 28, left: 16, containLabel: true },
    legend: { type: "scroll" },
    tooltip: {
      trigger: kind === "scatter" ? "item" : "axis",
      formatter: (points) => describe([points].flat()[0].dataIndex),
    },
    xAxis: {
      name: isCrowded ? "" : dimension,
      nameLocation: "middle",
      nameGap: 28,
      splitLine: { show: false },
      ...(isCategory
        ? { type: "category", data: labels, axisLabel: { width: 90, overflow: "truncate", rotate: isCrowded ? 45 : 0, hideOverlap: false } }
        : { type: /** @type {"value"} */ (axis), min: "dataMin", max: "dataMax", ...(axis === "value" && ticksFor(positions)) }),
    },
    yAxis: { type: "value", scale: kind === "scatter", ...ticksFor(measures.flatMap(({ values }) => values)) },
    series: measures.map(({ name, values }) => ({
      name,
      type: /** @type {"line"} */ (kind),
      barMaxWidth: 48,
      showSymbol: values.length <= 60,
      symbol: "circle",
      symbolSize: 6,
      data: values.map((value, row) => [isCategory ? row : (positions[row] ?? NaN), value ?? NaN]),
    })),
  };
}
