// The libraries that the page loads from WebJars as plain scripts.
declare const htmx: typeof import("htmx.org").default;
declare const ace: typeof import("ace-builds");
declare const echarts: typeof import("echarts");
