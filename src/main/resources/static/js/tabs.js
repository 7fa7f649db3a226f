// The workspace's tabs. A tab is a page: its path says which tab, and its query string says what the tab shows.
import { find, findAll, instantiate, on, rememberFocus } from "./dom.js";
import { recall, remember } from "./memory.js";
import { post, request, valuesOf } from "./requests.js";

/**
 * @typedef {object} Tab
 * @property {string} path
 * @property {string} url
 * @property {string} title
 * @property {string} icon
 * @property {string} [slot] tabs with the same slot replace one another
 * @property {boolean} draft whether it is an editor, which the server remembers and which stays alive when hidden
 */

const strip = find(document, "#tabs");
const panels = find(document, "#panels");
const loading = find(document, "#loading");
let tabs = restoredTabs();
let latestRequest = 0;

/** This window's tabs before a reload, with the editors that the server says are open. */
function restoredTabs() {
  const drafts = findAll(strip, "li").map((item) => tabOf(item, item.dataset.url ?? ""));
  /** @type {Tab[]} */
  const stored = recall("tabs", []);
  const kept = stored.flatMap((tab) => (tab.draft ? drafts.filter((draft) => draft.path === tab.path) : tab));
  return [...new Set([...kept, ...drafts])];
}

/**
 * @param {HTMLElement} page
 * @param {string} url
 * @returns {Tab}
 */
function tabOf(page, url) {
  const { title = "", tabIcon = "file", slot, draft } = page.dataset;
  return { path: url.split("?")[0], url, title, icon: tabIcon, slot, draft: draft !== undefined };
}

function drawStrip() {
  remember("tabs", tabs);
  const hadFocus = strip.contains(document.activeElement);
  strip.replaceChildren(...tabs.map(drawTab));
  find(document, "#tab-list").replaceChildren(...findAll(strip, "a").map((link) => link.cloneNode(true)));
  showCurrentTab();
  if (hadFocus) {
    findAll(strip, "[aria-current]")[0]?.focus();
  }
}

function showCurrentTab() {
  strip.querySelector(".tab:has([aria-current])")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** @param {Tab} tab */
function drawTab(tab) {
  const item = instantiate("tab-template");
  const link = find(item, "a", HTMLAnchorElement);
  Object.assign(link, { href: tab.url, title: tab.title, ariaCurrent: tab.path === location.pathname ? "page" : null });
  link.dataset.icon = tab.icon;
  find(link, "bdi").textContent = tab.title;
  Object.assign(find(item, "button"), { ariaLabel: `Close ${tab.title}`, onclick: () => close(tab.path) });
  return item;
}

/** @param {string} path */
function panelOf(path) {
  return findAll(panels, ":scope > *").find((panel) => panel.dataset.path === path);
}

/** @param {HTMLElement} panel */
function discard(panel) {
  htmx.swap(panel, "", { swapStyle: "outerHTML", swapDelay: 0, settleDelay: 0 });
}

/**
 * @param {HTMLElement} page
 * @param {string} url
 */
function activate(page, url) {
  const tab = tabOf(page, url);
  page.dataset.path = tab.path;
  for (const other of findAll(panels, ":scope > *")) {
    other.hidden = other !== page;
    if (other.hidden && other.dataset.draft === undefined) {
      discard(other);
    }
  }
  const place = tabs.findIndex((other) => other.path === tab.path || (tab.slot && other.slot === tab.slot));
  tabs[place < 0 ? tabs.length : place] = tab;
  document.title = `${tab.title} – Coppice`;
  drawStrip();
  page.dispatchEvent(new CustomEvent("page-shown", { bubbles: true }));
}

/**
 * Shows a page in its tab.
 * @param {string} url
 * @param {{replace?: boolean}} options `replace` leaves no new step in the history
 */
export async function open(url, { replace = false } = {}) {
  const ticket = ++latestRequest;
  let page = findAll(panels, ":scope > [data-draft]").find((panel) => panel.dataset.path === url);
  if (!page) {
    loading.classList.add("htmx-request");
    const response = await request(url, { headers: { "Coppice-Page": "true" } });
    const html = await response?.text();
    loading.classList.remove("htmx-request");
    if (!response || !html || ticket !== latestRequest) {
      return;
    }
    url = response.url.slice(location.origin.length);
    page = place(html, url);
  }
  const isSame = url === location.pathname + location.search;
  history[replace || isSame ? "replaceState" : "pushState"](null, "", url);
  activate(page, url);
}

/**
 * Puts a page in the workspace. Where it replaces itself, the user keeps their place in it.
 * @param {string} html
 * @param {string} url
 */
function place(html, url) {
  const old = panelOf(url.split("?")[0]);
  if (old?.dataset.draft !== undefined) {
    return old;
  }
  const restoreFocus = rememberFocus(old);
  const scrolled = url === location.pathname + location.search ? old?.querySelector(".page-body")?.scrollTop : 0;
  htmx.swap(panels, html, { swapStyle: "beforeend", swapDelay: 0, settleDelay: 0 });
  const page = find(panels, ":scope > :last-child");
  page.querySelector(".page-body")?.scrollTo(0, scrolled ?? 0);
  restoreFocus(page);
  return page;
}

/** Fetches the page on show again, unless it is an editor or the user is leaving it. */
export function refresh() {
  if (panelOf(location.pathname)?.dataset.draft === undefined && !loading.matches(".htmx-request")) {
    open(location.pathname + location.search);
  }
}

/**
 * Closes the tab at a path, and those under it, without showing another.
 * @param {string} path
 */
export function forget(path) {
  tabs = tabs.filter((tab) => !`${tab.path}/`.startsWith(`${path}/`));
  drawStrip();
}

/** @param {string} path */
async function close(path) {
  const place = tabs.findIndex((tab) => tab.path === path);
  const panel = panelOf(path);
  if (tabs[place]?.draft) {
    const form = panel?.querySelector("form");
    if (!(await post(`${path}/close`, form ? Object.fromEntries(valuesOf(form)) : {}))) {
      return;
    }
  }
  tabs = tabs.filter((tab) => tab.path !== path);
  if (path === location.pathname) {
    await open((tabs[place] ?? tabs.at(-1))?.url ?? "/");
  }
  if (panel?.isConnected) {
    discard(panel);
  }
  drawStrip();
}

/**
 * Records a change that the page on show has made to its own title or state.
 * @param {string} url
 */
export function update(url = location.pathname + location.search) {
  history.replaceState(null, "", url);
  activate(find(panels, ":scope > :not([hidden])"), url);
}

/** Takes over the page that came with the shell. */
export function start() {
  update();
  addEventListener("popstate", () => open(location.pathname + location.search, { replace: true }));
}

on("click", "a[href^='/'], a[href^='?']", (link, event) => {
  const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.defaultPrevented);
  if (isPlain && !link.matches("[download], [target]") && link instanceof HTMLAnchorElement) {
    event.preventDefault();
    open(link.pathname + link.search);
  }
});

on("submit", "#panels form[method='get']", (form, event) => {
  if (form instanceof HTMLFormElement && !event.defaultPrevented) {
    event.preventDefault();
    open(`${new URL(form.action).pathname}?${valuesOf(form)}`);
  }
});

on("click", "[data-close-others]", async () => {
  for (const { path } of tabs.filter((tab) => tab.path !== location.pathname)) {
    await close(path);
  }
});

new ResizeObserver(showCurrentTab).observe(strip);
strip.addEventListener("wheel", (event) => strip.scrollBy(event.deltaY, 0), { passive: true });

on("auxclick", ".tab", (tab, event) => {
  if (event.button === 1) {
    event.preventDefault();
    find(tab, "button").click();
  }
});
