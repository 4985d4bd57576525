// Ties the list, the dialogue on screen and the keys together.
//
// A decision is only ever about `chat.draft`, which is replaced only when another dialogue has arrived
// and is drawn. Nothing is queued: what is asked for while the page is busy is not done.
import { Chat } from "./chat.js";
import { $, button, call, counted, element, PAST, reporting, signed, tell, words } from "./dom.js";
import { decisionsMade, Draft, useWorkspace } from "./draft.js";
import { inDoubt, isBlank, isSurrogate, layerOf, ownLabels, schema } from "./labels.js";
import { List } from "./list.js";

// No one has read a dialogue in less, and the second half of a double click comes sooner.
const UNREAD_MS = 400;
const chat = new Chat(drawState, reporting(hide));
let list, openedAt, unread;
let isBusy = false;
let opening = 0;

function explanation({ state, stage, verdicts, dialogue, reason, decision }) {
  if (reason === "unclear_roles") return "Check that the agent is on the left and the customer on the right. If not, swap all speakers.";
  if (state !== "rejected") return "";
  if (verdicts.includes("accept")) return "It is left out of the corpus. To restore it, accept it.";
  if (verdicts.length) return `The ${stage} stage left it out. Restore it, and after the next build it can be edited like any other.`;
  if (decision?.verdict === "restore") return "The next build brings it back.";
  return dialogue.turns.length ? `The ${stage} stage left it out, and it cannot be restored.` : `The ${stage} stage left it out, and stored none of its text.`;
}

function drawHeading(shown) {
  const { id, kind = "real", split, date, origin = {}, labels = [], notes = [] } = shown.dialogue;
  const fixed = labels.filter((label) => !layerOf(label) && !isSurrogate(label) && !isBlank(label));
  $("reason").textContent = words(shown.reason || shown.state);
  $("detail").replaceChildren(/duplicate/.test(shown.reason) ? element("a", { href: list.address(shown.detail) }, `of ${shown.detail}`) : shown.detail);
  $("about").textContent = [
    id, kind, split, date, origin.file && origin.file + (origin.row ? `, row ${origin.row}` : ""),
    ...notes.map((note) => `${words(note.name)}: ${note.value}`),
    ...fixed.map((label) => `${label.layer}: ${[label.name, label.value].filter(Boolean).join(" ")}`),
  ].filter(Boolean).join(" · ");
  $("note").textContent = explanation(shown);
  $("history").replaceChildren(...shown.history.map((entry) => element("li", {}, signed(entry),
    entry.time === shown.decision?.time && button("Take back", guarded(() => takeBack({ id: shown.id, time: entry.time }))))));
  for (const verdict of ["accept", "reject", "restore"]) $(verdict).hidden = !shown.verdicts.includes(verdict);
  $("swap").hidden = !shown.verdicts.includes("accept");
  document.querySelector("header").hidden = false;
}

function drawState() {
  const { shown, isUnsaved, parts } = chat.draft;
  const verdict = !shown.open && !isUnsaved && shown.decision.verdict;
  Object.assign($("standing"), { textContent: verdict ? PAST[verdict] : "", className: `badge ${verdict}`, hidden: !verdict });
  $("doubt").hidden = !parts.flatMap(ownLabels).some(inDoubt);
  $("unsaved").hidden = $("discard").hidden = !isUnsaved;
}

function setBusy(busy) {
  isBusy = busy;
  $("sheet").inert = busy; // what is typed while a decision is on its way would be in neither
  if (!busy && !document.activeElement.matches("nav input, nav select, dialog *, .editor *")) $("sheet").focus({ preventScroll: true });
}

function guarded(action) {
  return reporting(async (event) => {
    if (isBusy || event?.detail > 1) return;
    setBusy(true);
    try {
      await action();
    } finally {
      setBusy(false);
    }
  });
}

function holdVerdicts(held) {
  for (const each of $("verdicts").children) each.disabled = held;
}

async function open(id, stored) {
  if (!id) return;
  const ticket = ++opening;
  clearTimeout(unread);
  holdVerdicts(true);
  try {
    const shown = await call("show", id);
    if (ticket === opening) display(shown, stored);
  } finally {
    if (ticket === opening) unread = setTimeout(holdVerdicts, UNREAD_MS, false);
  }
}

function display(shown, stored) {
  const isAnother = shown.id !== chat.draft?.shown.id;
  if (isAnother && chat.draft?.isUnsaved) chat.draft.store();
  chat.show(new Draft(shown, stored));
  drawHeading(shown);
  list.update(shown);
  list.point(shown.id);
  const isNamed = new URLSearchParams(location.hash.slice(1)).get("id");
  history[isNamed && isNamed !== shown.id ? "pushState" : "replaceState"](null, "", list.address(shown.id));
  if (isAnother) {
    openedAt = performance.now();
    $("sheet").scrollTop = 0;
  }
  $("sheet").focus({ preventScroll: true });
  tell("");
  // The server then has the next one's file open.
  list.onward().then((next) => next && call("show", next)).catch(() => {});
}

async function decide(verdict) {
  const draft = chat.draft;
  const { id } = draft.shown;
  if (draft.hasClashes) throw new Error("Not saved: first use or drop your version of what has changed.");
  let entry;
  try {
    entry = await call("decide", { ...draft.submission(), verdict, seconds: (performance.now() - openedAt) / 1000 });
  } catch (error) {
    if (error.isStale) await open(id);
    const advice = error.isStale ? " It is shown as it is now, with your changes. Read it, and decide again." : "";
    throw new Error(`Not saved. ${error.message}${advice}`);
  }
  const work = String(draft);
  draft.saved();
  Object.assign(draft.shown, { open: false, decision: entry });
  chat.close();
  list.update(draft.shown);
  decisionsMade.set([...decisionsMade.all(), { id, time: entry.time, work }]);
  const saved = `Saved: ${id} ${PAST[verdict]}.${entry.anonymized ? " Personal data in what you typed was replaced." : ""}`;
  try {
    const next = await list.onward();
    await open(next ?? id);
    tell(next ? saved : `${saved} That was the last one. Run turnmill build to apply your decisions.`);
  } catch (error) {
    throw new Error(`${saved} ${error.message}`);
  }
}

// The changes that went into the decision come back as unsaved ones.
async function takeBack({ id, time, work }) {
  const forget = () => decisionsMade.set(decisionsMade.all().filter((each) => each.time !== time));
  try {
    await call("undo", { id, time });
  } catch (error) {
    if (error.isStale) {
      forget();
      await open(id);
    }
    throw new Error(`Not undone. ${error.message}`);
  }
  forget();
  if (list.query.view === "queue" && !list.rows.some((row) => row.id === id)) await list.load();
  await open(id, work);
  tell("Decision taken back.");
}

async function undo() {
  if (chat.draft?.undo()) {
    chat.close();
    return tell("Change taken back.");
  }
  const last = decisionsMade.all().at(-1);
  return last ? takeBack(last) : tell("Nothing to undo.");
}

async function hide(value) {
  chat.close();
  if (!confirm(`Replace “${value}” in every dialogue, from the next build on?`)) return;
  const { dialogues, decisions } = await call("hide", value);
  await open(chat.draft.shown.id);
  const stored = decisions ? ` It is also in ${counted(decisions, "file")} under reviews/: remove it there before you commit.` : "";
  tell(`It is on the deny list. The next build replaces it in ${counted(dialogues, "dialogue")}.${stored}`, decisions > 0);
}

async function showLineage() {
  $("lineage").querySelector("pre").textContent = await call("lineage", chat.draft.shown.dialogue.id);
  $("lineage").showModal();
}

const deciding = (verdict) => guarded(() => decide(verdict));
const stepping = (step) => reporting(async () => isBusy || open(await list.neighbour(step)));
const BUTTONS = {
  accept: deciding("accept"),
  reject: deciding("reject"),
  restore: deciding("restore"),
  undo: guarded(undo),
  previous: stepping(-1),
  next: stepping(1),
  swap: () => isBusy || chat.swap(),
  doubt: () => chat.nextDoubt(),
  discard: () => isBusy || chat.change(chat.draft.base, {}),
  trace: reporting(showLineage),
};

// No key decides by itself, so nothing that is typed in the wrong place can.
const press = (id) => () => $(id).hidden || $(id).click();
const CHORDS = { Enter: press("accept"), Backspace: press("reject"), z: press("undo") };
const KEYS = {
  ArrowLeft: press("previous"),
  ArrowRight: press("next"),
  ArrowUp: () => chat.point(chat.cursor - 1),
  ArrowDown: () => chat.point(chat.cursor + 1),
  Enter: () => chat.editText(chat.cursor),
  d: press("doubt"),
  l: () => chat.editLabels(chat.cursor),
  x: () => chat.swap(chat.cursor),
  X: press("swap"),
  "/": () => $("search").select(),
};

function actionFor(event) {
  const { key, target } = event;
  const inField = target.matches("input, select, textarea");
  if (event.isComposing || event.altKey || $("lineage").open || !chat.draft) return null;
  if (event.ctrlKey || event.metaKey) {
    const isAllowed = !inField || (key === "Enter" && target.closest(".editor"));
    return isAllowed && !event.repeat && !event.shiftKey && CHORDS[key];
  }
  if (key === "Escape") return chat.editor ? () => chat.close(true) : () => $("sheet").focus();
  if (inField || target.closest(".editor") || (key === "Enter" && target.matches("a, button"))) return null;
  if (!KEYS[key] && /^\S$/u.test(key)) $("search").select(); // an id or a phrase, typed anywhere
  return KEYS[key];
}

async function followAddress() {
  const id = (await list.readAddress()) ?? (list.rows.find((row) => row.open) ?? list.rows[0])?.id;
  if (!id) $("note").textContent = "Nothing waits for review. Search, or choose “All dialogues”, to look through the corpus.";
  await open(id);
}

reporting(async () => {
  const overview = await call("overview");
  Object.assign(schema, { layers: overview.layers, doubt: overview.doubt });
  useWorkspace(overview.workspace);
  $("chat").lang = $("list").lang = overview.language;
  list = new List(overview.facets, open);
  for (const [id, action] of Object.entries(BUTTONS)) $(id).onclick = action;
  document.onkeydown = (event) => {
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    if (!isBusy) action();
  };
  // Another tab may have stored its own draft of this dialogue since.
  window.onpagehide = () => chat.draft?.isUnsaved && chat.draft.store();
  window.onhashchange = reporting(followAddress);
  window.onerror = (message) => tell(message, true);
  await followAddress();
})();
