// The HTTP API, with the key that the user gave. The key is kept for this tab only.

const remembered = () => JSON.parse(sessionStorage.getItem("graphmem") ?? "null");

export const isSignedIn = () => Boolean(remembered());
export const signIn = (key, user) => sessionStorage.setItem("graphmem", JSON.stringify({ key, user }));
export const signOut = () => sessionStorage.removeItem("graphmem");

// A header holds bytes, and the API reads them as UTF-8.
const bytes = (text) => String.fromCharCode(...new TextEncoder().encode(text));

export function queryOf(fields) {
  const pairs = Object.entries(fields).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  return new URLSearchParams(pairs.filter(([, value]) => value !== "" && value != null)).toString();
}

export async function send(method, path, body, query = {}) {
  const { key, user } = remembered();
  const headers = { Authorization: `Bearer ${bytes(key)}`, ...(user && { "X-Graphmem-User": bytes(user) }) };
  if (body && !(body instanceof FormData)) {
    [headers["Content-Type"], body] = ["application/json", JSON.stringify(body)];
  }
  const reply = await fetch(`../v1/${path}?${queryOf(query)}`, { method, headers, body, cache: "no-store" });
  if (!reply.ok) {
    const problem = await reply.json().catch(() => ({ detail: reply.statusText }));
    throw Object.assign(new Error(problem.detail), { status: reply.status });
  }
  return reply;
}

export const call = async (...request) => (await send(...request)).json();
export const get = (path, query) => call("GET", path, undefined, query);
export const post = (path, body = {}) => call("POST", path, body);
