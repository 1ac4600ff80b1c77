// Asks the page's Python for something without a rerun. The answer is null if it has none to give.

let token;

export const useSession = (current) => (token = current);

export async function ask(service, query) {
  const url = new URL(`../../live/${service}`, import.meta.url);
  try {
    return await (await fetch(url, { method: "POST", headers: { "X-Session": token }, body: JSON.stringify(query) })).json();
  } catch {
    return null; // the server is away; once it is back, the page is drawn again
  }
}
