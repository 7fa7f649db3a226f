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
 * @property {boolean} unsaved whether it has edits to a saved query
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
  const { title = "", tabIcon = "file", slot, draft, unsaved } = page.dataset;
  return { path: url.split("?")[0], url, title, icon: tabIcon, slot, draft: draft !== undefined, unsaved: unsaved === "true" };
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
  const title = tab.unsaved ? `${tab.title} (unsaved edits)` : tab.title;
  item.dataset.unsaved = String(tab.unsaved);
  Object.assign(link, { href: tab.url, title, ariaCurrent: tab.path === location.pathname ? "page" : null });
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
  const closed = tabs.find((tab) => tab.path === path)?.draft ? await closeEditor(path) : path;
  if (!closed) {
    return;
  }
  const place = tabs.findIndex((tab) => tab.path === closed);
  const panel = panelOf(closed);
  tabs = tabs.filter((tab) => tab.path !== closed);
  if (closed === location.pathname) {
    await open((tabs[place] ?? tabs.at(-1))?.url ?? "/");
  }
  if (panel?.isConnected) {
    discard(panel);
  }
  drawStrip();
}

/**
 * Closes an editor on the server, which first has a question if it has unsaved edits.
 * @param {string} path
 * @returns {Promise<string | undefined>} the path that it had by then, or nothing if it stays open
 */
async function closeEditor(path) {
  let panel = panelOf(path);
  /** @returns {Promise<string | undefined>} the question; empty where there is none, and nothing for a failure */
  const send = async (discard = false) => {
    const form = panel?.querySelector("form");
    const values = form ? Object.fromEntries(valuesOf(form)) : {};
    return (await post(`${panel?.dataset.path ?? path}/close?discard=${discard}`, values))?.text();
  };
  let question = await send();
  if (question) {
    await open(panel?.dataset.path ?? path);
    panel ??= panelOf(path);
    const answer = panel && (await ask(question));
    if (!panel || !answer) {
      return undefined;
    }
    if (answer === "save") {
      await htmx.ajax("post", `${path}/save`, { source: find(panel, "[data-command='save']") }).catch(() => {});
    }
    question = await send(answer === "discard");
  }
  return question === "" ? (panel?.dataset.path ?? path) : undefined;
}

/**
 * @param {string} html a dialog
 * @returns {Promise<string>} the value of the button that closed it
 */
function ask(html) {
  htmx.swap("#dialog", html, { swapStyle: "innerHTML", swapDelay: 0, settleDelay: 0 });
  const dialog = find(document, "dialog", HTMLDialogElement);
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue)));
}

/**
 * Records an editor's present title and state. Under a new path it gets a new tab, beside its old one.
 * @param {HTMLElement} page
 * @param {string} path
 */
export function restate(page, path) {
  const tab = tabOf(page, path);
  const old = tabs.find((other) => other.path === page.dataset.path);
  if (!old || (old.path === path && old.title === tab.title && old.unsaved === tab.unsaved)) {
    return;
  }
  const replacement = old.path === path ? [tab] : [old, tab];
  tabs = tabs.flatMap((other) => (other === old ? replacement : other.path === path ? [] : other));
  page.dataset.path = path;
  if (!page.hidden) {
    history.replaceState(null, "", path);
    document.title = `${tab.title} – Coppice`;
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
  const kept = tabs.find((tab) => tab.path === location.pathname);
  for (const { path } of tabs.filter((tab) => tab !== kept)) {
    await close(path);
    // Saving it has raised a question of its own.
    if (document.querySelector("dialog[open]")) {
      return;
    }
  }
  if (kept && kept.path !== location.pathname) {
    open(kept.url);
  }
});

on("page-shown", ".page:has([data-editor])", (page) => {
  for (const { dataset } of findAll(page, "[data-editor]")) {
    const tab = tabs.find(({ path }) => path === dataset.editor);
    // An editor that is loaded speaks for itself.
    if (tab && !panelOf(tab.path)) {
      Object.assign(tab, { title: dataset.title, unsaved: dataset.unsaved === "true" });
    }
  }
  drawStrip();
});

new ResizeObserver(showCurrentTab).observe(strip);
strip.addEventListener("wheel", (event) => strip.scrollBy(event.deltaY, 0), { passive: true });

on("auxclick", ".tab", (tab, event) => {
  if (event.button === 1) {
    event.preventDefault();
    find(tab, "button").click();
  }
});
