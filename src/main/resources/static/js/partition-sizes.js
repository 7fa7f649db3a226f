import { drawChart } from "./charts.js";

const UNITS = ["B", "KB", "MB", "GB", "TB"];
/** With more bars than this, the chart gets a slider to zoom with. */
const MANY = 400;

/** @param {number} bytes */
function size(bytes) {
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${UNITS[power]}`;
}

/** @param {HTMLElement} element */
export function mount(element) {
  /** @type {[label: string, bytes: number, rows: number][]} */
  const partitions = JSON.parse(element.dataset.sizes ?? "[]");
  const many = partitions.length > MANY;
  drawChart(element, () => ({
    grid: { left: 0, right: 0, top: 12, bottom: many ? 56 : 0 },
    xAxis: { type: "category", data: partitions.map(([label]) => label) },
    yAxis: { type: "value", axisLabel: { formatter: size } },
    dataZoom: many ? [{ type: "slider", height: 18, bottom: 8, showDetail: false }] : [],
    tooltip: {
      trigger: "axis",
      formatter: (points) => {
        const [label, bytes, rows] = partitions[[points].flat()[0].dataIndex];
        return `${label}\n${size(bytes)}, ${rows.toLocaleString("en-US")} rows`;
      },
    },
    series: [{ type: "bar", large: many, barMaxWidth: 48, data: partitions.map(([, bytes]) => bytes) }],
  }));
}
