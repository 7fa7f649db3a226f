import { drawChart } from "./charts.js";

const UNITS = ["B", "KB", "MB", "GB", "TB"];
/** With more bars than this, the chart gets a slider to zoom with. */
const MANY = 400;

/** @param {number} bytes */
function unitOf(bytes) {
  return Math.min(UNITS.length - 1, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
}

/** @param {number} bytes */
function size(bytes) {
  const power = unitOf(bytes);
  return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${UNITS[power]}`;
}

/** @param {HTMLElement} element */
export function mount(element) {
  /** @type {[label: string, bytes: number, rows: number][]} */
  const partitions = JSON.parse(element.dataset.sizes ?? "[]");
  const unit = unitOf(Math.max(...partitions.map(([, bytes]) => bytes)));
  const many = partitions.length > MANY;
  drawChart(element, (colors) => ({
    grid: { left: 68, right: 36, top: 12, bottom: many ? 56 : 28 },
    xAxis: { type: "category", data: partitions.map(([label]) => label) },
    yAxis: { type: "value", axisLabel: { formatter: `{value} ${UNITS[unit]}` } },
    dataZoom: many
      ? [{ type: "slider", height: 18, bottom: 8, showDetail: false, showDataShadow: false, brushSelect: false, fillerColor: colors.accentSoft, borderColor: colors.line }]
      : [],
    tooltip: {
      trigger: "axis",
      formatter: (points) => {
        const [label, bytes, rows] = partitions[[points].flat()[0].dataIndex];
        return `${label}\n${size(bytes)}, ${rows.toLocaleString("en-US")} rows`;
      },
    },
    series: [{ type: "bar", large: many, barMaxWidth: 48, data: partitions.map(([, bytes]) => bytes / 1024 ** unit) }],
  }));
}
