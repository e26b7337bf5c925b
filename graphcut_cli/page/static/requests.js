// Asking the server. Addresses are relative, so each carries the token.

export const CONFLICT = 409;
const SUPERSEDED = 410;
const KEPT_ALIVE = 30_000; // the bytes that a browser still sends once the tab is closed

export async function ask(route, body, { outlivesTab = false } = {}) {
  const content = body && new Blob([JSON.stringify(body)]);
  const keepalive = outlivesTab && content.size < KEPT_ALIVE;
  const send = (options) => fetch(route, body && { method: "POST", body: content, ...options });
  let response;
  try {
    // A browser keeps only a few requests alive at a time, and refuses the others.
    response = await (keepalive ? send({ keepalive }).catch(() => send()) : send());
  } catch {
    throw new Error("graphcut mark does not answer. Is it still running?");
  }
  const isJson = response.headers.get("Content-Type") === "application/json";
  const reply = await (isJson ? response.json() : response.blob());
  if (!response.ok) throw Object.assign(new Error(reply.error), { status: response.status });
  return reply;
}

/** The server drops a cut when another is asked for, perhaps by another tab. Null if unwanted. */
export async function askWhile(isWanted, route, body) {
  for (let pause = 20; isWanted(); pause *= 2) {
    try {
      const reply = await ask(route, body);
      return isWanted() ? reply : null;
    } catch (error) {
      if (error.status !== SUPERSEDED && isWanted()) throw error;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }
  return null;
}
