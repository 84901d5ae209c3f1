import { recall, remember } from "./dom.js";

const given = new URLSearchParams(location.hash.slice(1)).get("key");
export const key = given ?? recall("key") ?? "";
if (given && remember("key", given)) history.replaceState(null, "", location.pathname); // off the projector
addEventListener("hashchange", () => location.reload());

const STOPPED = { error: "the server has stopped", hint: "run `fstlang serve` again and open the address that it prints; your text is kept", unreachable: true };

// Never throws: a failure is a reply with an `error`, and with `unreachable` if there was no answer at all.
export async function ask(job, fields = {}, signal = null) {
  try {
    const headers = { "Content-Type": "application/json", "X-Key": key };
    const response = await fetch(`api/${job}`, { method: "POST", headers, body: JSON.stringify(fields), signal });
    const reply = await response.json();
    return reply.unreachable ? STOPPED : reply;
  } catch {
    return STOPPED;
  }
}
