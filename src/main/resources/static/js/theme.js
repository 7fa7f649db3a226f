// The theme follows the system until the user picks one. A cookie lets the server draw the next page in it.
import { on } from "./dom.js";

const YEAR_SECONDS = 365 * 24 * 60 * 60;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const announce = () => dispatchEvent(new Event("theme-changed"));

systemIsDark.addEventListener("change", announce);

on("click", "[data-switch-theme]", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : systemIsDark.matches;
  dataset.theme = isDark ? "light" : "dark";
  document.cookie = `coppice-theme=${dataset.theme}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
  announce();
});
