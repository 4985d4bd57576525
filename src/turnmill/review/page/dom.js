// Users' text only ever enters the page through text nodes and the values of controls.

export const $ = (id) => document.getElementById(id);
export const words = (code) => code.replaceAll("_", " ");
export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const PAST = { accept: "accepted", reject: "rejected", restore: "restored", undo: "taken back", clean: "nothing personal", leak: "leaked" };

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export const button = (text, onclick, properties) => element("button", { type: "button", onclick, ...properties }, text);

export function tell(message, failed = false) {
  Object.assign($("status"), { textContent: message, className: failed ? "error" : "" });
}

export function signed({ verdict, reviewer, time }) {
  if (!time) return PAST[verdict];
  const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return `${PAST[verdict]}${reviewer && ` by ${reviewer}`}, ${when}`;
}

export async function call(name, argument = null) {
  const response = await fetch(`/api/${name}`, { method: "POST", body: JSON.stringify(argument) }).catch(() => {
    throw new Error("The server does not answer. Start turnmill review again: your changes are kept in this browser.");
  });
  const answer = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { isStale: response.status === 409 });
  return answer;
}

// An event handler whose failure is shown.
export const reporting = (action) => async (event) => {
  try {
    await action(event);
  } catch (error) {
    tell(error.message, true);
  }
};
