// Signing in or out replaces the CSRF token, so each page that loads hands its own to the browser's other tabs.
const otherTabs = new BroadcastChannel("csrf");
const { dataset } = document.body;

otherTabs.addEventListener("message", ({ data: token }) => {
  dataset.csrfToken = token;
  document.querySelector("input[name=_csrf]")?.setAttribute("value", token);
});
otherTabs.postMessage(dataset.csrfToken);
