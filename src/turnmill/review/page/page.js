// Ties the list, the dialogue on screen and the keys together.
//
// A decision is only ever about `chat.draft`, which is replaced only when another dialogue has arrived
// and is drawn. Nothing is queued: what is asked for while the page is busy is not done.
import { Chat } from "./chat.js";
import { $, call, counted, PAST, reporting, tell } from "./dom.js";
import { decisionsMade, Draft, useWorkspace } from "./draft.js";
import { drawHeading, drawState } from "./heading.js";
import { schema } from "./labels.js";
import { List } from "./list.js";
import { Topics } from "./topics.js";

// No one has read a dialogue in less, and the second half of a double click comes sooner.
const UNREAD_MS = 400;
const EMPTY = {
  queue: "Nothing waits for review. Search, or choose “All dialogues”, to look through the corpus.",
  misses: "No likely miss was found. Read the random sample too.",
  sample: "No dialogue of the corpus comes from a source, so there is no sample.",
};
const chat = new Chat(() => drawState(chat.draft, chat.doubts().length), (place) => guarded(() => hide(place))());
let list, topics, openedAt, unread;
let isBusy = false;
let opening = 0;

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

const fetched = (id) => call(list.isPrivacy ? "privacy/show" : "show", id);

async function open(id, stored) {
  if (!id) return;
  const ticket = ++opening;
  clearTimeout(unread);
  holdVerdicts(true);
  try {
    const shown = await fetched(id);
    if (ticket === opening) display(shown, stored);
  } finally {
    if (ticket === opening) unread = setTimeout(holdVerdicts, UNREAD_MS, false);
  }
}

function display(shown, stored) {
  const isAnother = shown.id !== chat.draft?.shown.id;
  if (isAnother && chat.draft?.isUnsaved) chat.draft.store();
  chat.show(new Draft(shown, stored));
  drawHeading(shown, (id) => list.address(id), (step) => guarded(() => takeBack(step)));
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
  list.onward().then((next) => next && fetched(next)).catch(() => {});
}

// Each of these two saves a verdict, and gives the decision and what Undo needs.
async function saveReview(draft, verdict) {
  const entry = await call("decide", { ...draft.submission(), verdict, seconds: (performance.now() - openedAt) / 1000 });
  const work = String(draft);
  draft.saved();
  return [entry, { time: entry.time, work }];
}

async function saveReading({ shown: { id, version } }, verdict) {
  const { decision, undo } = await call("privacy/record", { id, version, leaked: verdict === "leak" });
  const review = verdict === "leak" && await call("show", id);
  const rejection = review && await call("decide", { id, version: review.version, verdict: "reject" });
  return [decision, { reading: undo, time: rejection?.time }];
}

async function decide(verdict) {
  const draft = chat.draft;
  const { id } = draft.shown;
  if (draft.hasClashes) throw new Error("Not saved: first use or drop your version of what has changed.");
  if (chat.editor?.kind === "hidden") throw new Error("Not saved: first hide the words, or cancel.");
  const [entry, step] = await (chat.isPrivacy ? saveReading : saveReview)(draft, verdict).catch(async (error) => {
    if (error.isStale) await open(id);
    const advice = error.isStale ? " It is shown as it is now, with your changes. Read it, and decide again." : "";
    throw new Error(`Not saved. ${error.message}${advice}`);
  });
  Object.assign(draft.shown, { open: false, decision: entry });
  chat.close();
  list.update(draft.shown);
  decisionsMade.add({ id, ...step });
  const saved = `Saved: ${id}, ${PAST[entry.verdict]}.${entry.anonymized ? " Personal data in what you typed was replaced." : ""}`;
  try {
    const next = await list.onward();
    await open(next ?? id);
    tell(next ? saved : `${saved} ${list.isQueue ? "That was the last one. " : ""}Run turnmill build to apply your decisions.`);
  } catch (error) {
    throw new Error(`${saved} ${error.message}`);
  }
}

// The changes that went into the decision come back as unsaved ones.
async function takeBack({ id, time, work, reading }) {
  const forget = () => decisionsMade.set(time ? decisionsMade.all().filter((each) => each.time !== time) : decisionsMade.all().slice(0, -1));
  try {
    if (time) await call("undo", { id, time });
    if (reading) await call("privacy/record", reading);
  } catch (error) {
    if (error.isStale) {
      forget();
      await open(id);
    }
    throw new Error(`Not undone. ${error.message}`);
  }
  forget();
  const isUnlisted = list.query.view === "queue" && !list.rows.some((row) => row.id === id);
  if (!reading && (list.isPrivacy || isUnlisted)) await list.load({ ...list.query, view: "queue" });
  await open(id, work);
  tell(reading?.unmark.length ? "The words are no longer hidden." : "Decision taken back.");
}

async function undo() {
  if (chat.draft?.undo()) {
    chat.close();
    return tell("Change taken back.");
  }
  const last = decisionsMade.all().at(-1);
  return last ? takeBack(last) : tell("Nothing to undo.");
}

async function hide(place) {
  const { id } = chat.draft.shown;
  const { undo, dialogues, files } = await call("mark", { id, ...place });
  decisionsMade.add({ id, reading: undo });
  await open(id);
  const stored = ` It is still in reviews/${files.join(", reviews/")}. Before you commit, accept each of those dialogues again, and delete its older file.`;
  tell(`Hidden. The next build replaces it in ${counted(dialogues, "dialogue")}, and wherever it is written another way.${files.length ? stored : ""}`, files.length > 0);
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
  clean: deciding("clean"),
  leak: deciding("leak"),
  undo: guarded(undo),
  previous: stepping(-1),
  next: stepping(1),
  swap: () => isBusy || chat.swap(),
  doubt: () => chat.nextDoubt(),
  discard: () => isBusy || chat.change(chat.draft.base, {}),
  trace: reporting(showLineage),
  "open-topics": reporting(() => topics.open()),
};

// No key decides by itself, so nothing that is typed in the wrong place can.
const press = (...ids) => () => ids.map($).find((each) => !each.hidden)?.click();
const CHORDS = { Enter: press("accept", "clean"), Backspace: press("reject", "leak"), z: press("undo") };
const KEYS = {
  ArrowLeft: press("previous"),
  ArrowRight: press("next"),
  ArrowUp: () => chat.point(chat.cursor - 1),
  ArrowDown: () => chat.point(chat.cursor + 1),
  Enter: () => chat.editText(chat.cursor),
  d: press("doubt"),
  g: () => chat.useGuesses(chat.cursor),
  h: () => chat.editHidden(chat.cursor),
  l: () => chat.editLabels(chat.cursor),
  x: () => chat.swap(chat.cursor),
  X: press("swap"),
  "/": () => $("search").select(),
};

function actionFor(event) {
  const { key, target } = event;
  const inField = target.matches("input, select, textarea");
  if (event.isComposing || event.altKey || document.querySelector("dialog[open]") || !chat.draft) return null;
  if (event.ctrlKey || event.metaKey) {
    const isAllowed = !inField || (key === "Enter" && target.closest(".editor"));
    return isAllowed && !event.repeat && !event.shiftKey && CHORDS[key];
  }
  if (key === "Escape") return chat.editor ? () => chat.close(true) : () => $("sheet").focus();
  if (inField || target.closest(".editor") || (key === "Enter" && target.matches("a, button"))) return null;
  if (!KEYS[key] && /^\S$/u.test(key)) $("search").select(); // an id or a phrase, typed anywhere
  return KEYS[key];
}

async function begin(id) {
  if ((id ??= await list.first())) return open(id);
  if (chat.draft?.isUnsaved) chat.draft.store();
  opening++;
  chat.clear();
  delete document.body.dataset.mode;
  $("history").replaceChildren();
  $("note").textContent = list.searching ? "" : EMPTY[list.query.view] ?? "No dialogue is in this list.";
  list.point("");
  tell("");
}

const followAddress = async () => begin(await list.readAddress());

reporting(async () => {
  const overview = await call("overview");
  Object.assign(schema, { layers: overview.layers, doubt: overview.doubt });
  useWorkspace(overview.workspace);
  $("chat").lang = $("list").lang = $("topic-list").lang = overview.language;
  list = new List(overview.facets, open, begin);
  topics = new Topics((name) => list.address("", { view: "all", filters: [["topic", name]] }));
  $("open-topics").hidden = !overview.facets.includes("topic");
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
