import { find, onRemoval } from "./dom.js";

/**
 * A partition or a block. The fate is an index into FATES, and the filter one into the scan's filters, or -1.
 * @typedef {[label: string, rows: number, fate: number, filter: number, shortcut: boolean, bounds: string[], blocks: Cell[]]} Cell
 * @typedef {{cell: Cell, title: string}} Item
 * @typedef {Item & {column: number, row: number}} Placed
 */

const FATES = ["read", "billed", "skipped"];
const LARGEST_CELL = 18;
const SMALLEST_CELL = 5;
/** Cells shrink until a map is no taller than this. */
const HEIGHT = 150;
const TALLEST_COLUMN = 24;
/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * One group runs in lines, like text. Several stand side by side as columns, in bands.
 * @param {Item[][]} groups
 * @param {number} columns
 * @returns {Placed[]}
 */
function place(groups, columns) {
  if (groups.length === 1) {
    return groups[0].map((item, index) => ({ ...item, column: index % columns, row: Math.floor(index / columns) }));
  }
  const height = Math.min(TALLEST_COLUMN, Math.max(...groups.map((group) => group.length)));
  let start = 0;
  return groups.flatMap((group) => {
    const placed = group.map((item, index) => {
      const line = start + Math.floor(index / height);
      return { ...item, column: line % columns, row: Math.floor(line / columns) * (height + 1) + (index % height) };
    });
    start += Math.ceil(group.length / height);
    return placed;
  });
}

/**
 * The largest cells that fit.
 * @param {Item[][]} groups
 * @param {number} width
 */
function fit(groups, width) {
  for (let size = LARGEST_CELL; ; size--) {
    const placed = place(groups, Math.max(1, Math.floor(width / size)));
    const height = size * placed.reduce((rows, item) => Math.max(rows, item.row + 1), 0);
    if (height <= HEIGHT || size === SMALLEST_CELL) {
      return { placed, size, height };
    }
  }
}

/**
 * @param {Placed} item
 * @param {number} size
 */
function outline({ column, row, cell }, size) {
  const side = size - (size > 8 ? 3 : 2);
  return `M${column * size + 1.5} ${row * size + 1.5}h${side}v${side}h${-side}z${FATES[cell[2]] === "billed" ? `m0 ${side}l${side} ${-side}` : ""}`;
}

/**
 * @param {string} kind
 * @param {string} shape
 */
function path(kind, shape) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", "path");
  element.setAttribute("class", kind);
  element.setAttribute("d", shape);
  return element;
}

/**
 * @param {Item} item
 * @param {string[]} filters
 */
function describe({ title, cell: [, rows, fate, filter, shortcut, bounds] }, filters) {
  const cause = shortcut ? "the answer does not need it" : `no row can pass ${filters[filter] ?? "the filters together"}`;
  const verdicts = ["Read: a row may match.", `Not read, but counted as processed: ${cause}.`, `Skipped: ${cause}.`];
  return [title, `${rows.toLocaleString("en-US")} ${rows === 1 ? "row" : "rows"}`, ...bounds, verdicts[fate]].join("\n");
}

/**
 * Draws groups of cells, and tells of the one under the pointer or chosen with the arrow keys.
 * @param {SVGSVGElement} svg
 * @param {Item[][]} groups
 * @param {(item: Item | undefined, x: number, y: number) => void} tell
 * @returns {() => void} draws it again, for another width
 */
function drawMap(svg, groups, tell) {
  /** @type {Map<string, Placed>} */
  let byPlace = new Map();
  /** @type {Placed | undefined} */
  let chosen;
  let size = LARGEST_CELL;
  const marker = path("chosen", "");

  /** @param {Placed | undefined} item */
  const choose = (item) => {
    chosen = item;
    marker.setAttribute("d", item ? outline(item, size) : "");
    const { left, top } = svg.getBoundingClientRect();
    tell(item, left + (item?.column ?? 0) * size, top + (item?.row ?? 0) * size);
  };
  svg.addEventListener("pointermove", ({ clientX, clientY }) => {
    const { left, top } = svg.getBoundingClientRect();
    choose(byPlace.get(`${Math.floor((clientX - left) / size)},${Math.floor((clientY - top) / size)}`));
  });
  svg.addEventListener("pointerleave", () => choose(undefined));
  svg.addEventListener("blur", () => choose(undefined));
  svg.addEventListener("keydown", (event) => {
    const step = STEPS[event.key];
    if (step) {
      event.preventDefault();
      const all = [...byPlace.values()];
      const neighbour = chosen && byPlace.get(`${chosen.column + step[0]},${chosen.row + step[1]}`);
      choose(neighbour ?? (chosen ? (all[all.indexOf(chosen) + step[0] + step[1]] ?? chosen) : all[0]));
    }
  });

  return () => {
    const fitted = fit(groups, svg.clientWidth - 1);
    size = fitted.size;
    byPlace = new Map(fitted.placed.map((item) => [`${item.column},${item.row}`, item]));
    svg.style.height = `${fitted.height + 1}px`;
    const shapes = FATES.map((fate, index) =>
      path(fate, fitted.placed.flatMap((item) => (item.cell[2] === index ? outline(item, size) : [])).join("")),
    );
    svg.replaceChildren(...shapes, marker);
  };
}

/** @param {HTMLElement} element */
export function mount(element) {
  /** @type {{filters: string[], partitions: Cell[]}} */
  const { filters, partitions } = JSON.parse(element.dataset.map ?? "");
  delete element.dataset.map;
  const detail = find(element, ".map-detail");
  /** @type {Parameters<typeof drawMap>[2]} */
  const tell = (item, x, y) => {
    detail.textContent = item ? describe(item, filters) : "";
    detail.style.left = `${Math.max(0, Math.min(x, innerWidth - detail.offsetWidth - 12))}px`;
    detail.style.top = `${y > detail.offsetHeight + 8 ? y - detail.offsetHeight - 6 : y + LARGEST_CELL + 6}px`;
  };

  const maps = [...element.querySelectorAll(":scope > svg")].filter((svg) => svg instanceof SVGSVGElement);
  /** @param {Cell} partition */
  const blocksOf = ([label, , , , , , blocks]) =>
    blocks.map((cell) => ({ cell, title: maps.length > 1 ? `${label}, ${cell[0].toLowerCase()}` : cell[0] }));
  const redraws = maps.map((svg) =>
    svg.dataset.level === "partitions"
      ? drawMap(svg, [partitions.map((cell) => ({ cell, title: cell[0] }))], tell)
      : drawMap(svg, partitions.map(blocksOf).filter((blocks) => blocks.length), tell),
  );

  let width = 0;
  const sizes = new ResizeObserver(() => {
    if (element.clientWidth && element.clientWidth !== width) {
      width = element.clientWidth;
      // Drawing changes the height that is being observed.
      requestAnimationFrame(() => redraws.forEach((redraw) => redraw()));
    }
  });
  sizes.observe(element);
  onRemoval(element, () => sizes.disconnect());
}
