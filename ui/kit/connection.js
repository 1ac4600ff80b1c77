// Has the whole page drawn again when the connection comes back. The server may have a new session
// by then, which knows none of the panels, and Streamlit would ignore their requests.

export function create(root, send) {
  const app = document.querySelector('[data-testid="stApp"]');
  const observer = new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && send({}));
  observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return { update() {}, destroy: () => observer.disconnect() };
}
