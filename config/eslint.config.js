import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ace: "readonly", echarts: "readonly", htmx: "readonly" } },
    rules: {
      curly: "error",
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", { property: "innerHTML", message: "Users' text must stay text." }],
    },
  },
];
