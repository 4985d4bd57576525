// Dialogue text only ever enters the page through text nodes. Spans count code points, in the text
// as it was queued: the server moves them when the text has been corrected. What a layer is like
// comes from the server too, as `corpus/layers.py` declares it.
const DOUBT = 0.7;
const $ = (id) => document.getElementById(id);

let overview, shown, turns, openedAt;
let position = 0, cursor = 0;
const drafts = new Map(); // id -> turns, so that moving on loses no edit
const steps = []; // what Undo takes back, last first
let work = Promise.resolve();

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function tell(message, failed = false) {
  Object.assign($("status"), { textContent: message, className: failed ? "error" : "" });
}

// Actions run one after another, so a quick run of keys acts on the dialogue that each was meant for.
function act(action) {
  work = work.then(action).catch((error) => tell(`Not saved: ${error.message}`, true));
}

async function call(method, path, body) {
  const response = await fetch(path, { method, body: body && JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

const words = (code) => code.replaceAll("_", " ");
const item = () => overview.items[position];
const layerOf = (label) => overview.layers[label.layer];
const isSpan = (label) => layerOf(label).form === "span";
const isState = (label) => layerOf(label).slot_values;
const appliesTo = (layer, speaker) => ["any", speaker].includes(layer.speaker);
const editable = (turn) => (turn.labels ?? []).filter(layerOf);
const isBlank = (label) => !label.name && !label.value;
const isSurrogate = (label) => label.layer === "surrogate";
const caption = (label) => (isBlank(label) ? "none" : [label.name, label.value].filter(Boolean).join(": "));
const inDoubt = (label) => label.confidence < DOUBT;
const fact = (label) => JSON.stringify([label.layer, label.name ?? "", label.value ?? ""]);

async function open(index) {
  position = Math.max(0, Math.min(index, overview.items.length - 1));
  shown = await call("GET", `/dialogues/${encodeURIComponent(item().id)}`);
  turns = drafts.get(item().id) ?? shown.saved ?? shown.dialogue.turns.map((turn) => ({ ...turn, labels: editable(turn) }));
  cursor = 0;
  openedAt = performance.now();
  const { id, kind = "real", origin = {}, labels = [] } = shown.dialogue;
  $("reason").textContent = words(shown.reason) + (item().verdict ? ` · ${item().verdict}ed` : "");
  $("detail").textContent = shown.detail;
  $("about").textContent = [id, kind, origin.file && `${origin.file}, row ${origin.row}`].filter(Boolean).join(" · ");
  const ofDialogue = labels.filter((l) => !isBlank(l) && !isSurrogate(l));
  $("labels").replaceChildren(...ofDialogue.map((l) => element("span", { className: "chip" }, element("b", {}, l.layer), caption(l))));
  drawQueue();
  drawChat();
}

function drawQueue() {
  const done = overview.items.filter((each) => each.verdict).length;
  Object.assign($("progress"), { max: overview.items.length, value: done });
  $("count").textContent = `${done} of ${overview.items.length} decided`;
  $("queue").replaceChildren(...overview.items.map((each, index) => element("li", {
    className: `${each.verdict ?? ""} ${index === position ? "current" : ""}`,
    onclick: () => act(() => open(index)),
  }, `${index + 1}. ${words(each.reason)}`)));
  $("queue").children[position].scrollIntoView({ block: "nearest" });
}

function markedText(index) {
  const queued = shown.dialogue.turns[index];
  const turn = turns[index];
  if (turn.text !== queued.text) return [turn.text];
  const characters = [...turn.text];
  const spans = [...turn.labels.filter((l) => l.end && isSpan(l)), ...(queued.labels ?? []).filter((l) => l.end && isSurrogate(l))];
  const cuts = [...new Set([0, characters.length, ...spans.flatMap((l) => [l.start, l.end])])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, i) => {
    const text = characters.slice(cuts[i], end).join("");
    const over = spans.filter((l) => l.start < end && l.end >= end);
    if (!over.length) return text;
    return element("mark", { className: isSurrogate(over[0]) ? "surrogate" : "", title: over.map((l) => `${l.layer}: ${l.name}`).join("\n") }, text);
  });
}

// A running label that only repeats the one before is left out, and so is a mention, which is
// marked in the text and repeated by the state, unless the model doubts it.
function chips(index) {
  const { labels, speaker } = turns[index];
  const before = Object.entries(overview.layers).flatMap(([name, layer]) => {
    if (!layer.running || !appliesTo(layer, speaker)) return [];
    const last = turns.slice(0, index).findLast((turn) => appliesTo(layer, turn.speaker));
    return (last?.labels ?? []).filter((l) => l.layer === name);
  });
  const repeated = new Set(before.map(fact));
  const state = labels.filter(isState);
  const gone = before.filter((l) => isState(l) && l.name && state.length && !state.some((s) => s.name === l.name));
  const isMention = (l) => isSpan(l) && layerOf(l).learnt_from;
  const worthShowing = (l) => inDoubt(l) || l.origin === "reviewed" || !(isBlank(l) || repeated.has(fact(l)) || isMention(l));
  const chip = (label, style) => element("span", { className: `chip ${style}`, onclick: () => act(() => editLabels(index)) },
    element("b", {}, label.layer),
    caption(label),
    inDoubt(label) ? ` ${Math.round(label.confidence * 100)}%` : "");
  return [
    ...labels.filter(worthShowing).map((l) => chip(l, inDoubt(l) ? "doubt" : l.origin)),
    ...gone.map((l) => chip({ ...l, confidence: 1 }, "gone")),
  ];
}

function drawChat() {
  $("chat").replaceChildren(...turns.map((turn, index) => {
    const queued = shown.dialogue.turns[index];
    const edited = turn.text !== queued.text || turn.speaker !== queued.speaker;
    return element("li", { className: `turn ${turn.speaker} ${edited ? "edited" : ""}` },
      element("div", { className: "bubble", title: turn.speaker, onclick: () => point(index), ondblclick: () => act(editText) }, ...markedText(index)),
      element("div", { className: "chips" }, ...chips(index)));
  }));
  point(cursor);
}

function point(index) {
  cursor = Math.max(0, Math.min(index, turns.length - 1));
  [...$("chat").children].forEach((node, i) => node.classList.toggle("current", i === cursor));
  $("chat").children[cursor].scrollIntoView({ block: "nearest" });
}

function change(update) {
  steps.push({ position, turns, cursor });
  turns = turns.map((turn, index) => ({ ...turn, ...update(turn, index) }));
  drafts.set(item().id, turns);
  tell("Changed. Accept to save it.");
  drawChat();
}

const changeTurn = (index, fields) => change((_, i) => (i === index ? fields : {}));
const swapped = (turn) => ({ speaker: turn.speaker === "user" ? "system" : "user" });

// Enter and Escape belong to the input method while a Chinese word is being composed.
function editorKeys(save) {
  return (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") drawChat();
    if (event.key === "Enter" && !event.shiftKey && event.target.tagName !== "BUTTON") {
      event.preventDefault();
      save();
    }
  };
}

function editText() {
  drawChat();
  const index = cursor;
  const box = element("textarea", { className: "bubble", value: turns[index].text, ariaLabel: "Text" });
  const save = () => (box.value === turns[index].text ? drawChat() : changeTurn(index, { text: box.value }));
  box.onkeydown = editorKeys(save);
  $("chat").children[index].firstChild.replaceWith(box);
  box.focus();
  box.setSelectionRange(box.value.length, box.value.length);
  tell("Enter keeps the text, and Escape cancels.");
}

function labelRow(label) {
  const layer = element("select", { ariaLabel: "Layer" }, ...Object.keys(overview.layers).map((name) => new Option(name)));
  const name = element("input", { value: label.name ?? "", placeholder: "name", ariaLabel: "Name" });
  const value = element("input", { value: label.value ?? "", placeholder: "value", ariaLabel: "Value" });
  layer.value = label.layer;
  layer.onchange = () => name.setAttribute("list", `names-${layer.value}`);
  layer.onchange();
  const row = element("div", {}, layer, name, value, element("button", { type: "button", ariaLabel: "Remove", onclick: () => { name.value = value.value = ""; } }, "✕"));
  row.read = (text) => {
    const typed = { layer: layer.value, name: name.value.trim(), value: value.value.trim() };
    if (name.value === (label.name ?? "") && value.value === (label.value ?? "") && layer.value === label.layer) return label.origin ? label : null;
    if (isBlank(typed)) return null;
    if (!isSpan(typed)) return { ...typed, origin: "reviewed" };
    const at = typed.value ? text.indexOf(typed.value) : -1;
    if (at < 0) throw new Error(`the value of a ${typed.layer} must be part of the turn's original text.`);
    const start = [...text.slice(0, at)].length;
    return { ...typed, origin: "reviewed", group: label.group, start, end: start + [...typed.value].length };
  };
  return row;
}

function editLabels(index) {
  cursor = index;
  drawChat();
  const { labels, speaker } = turns[index];
  const likely = Object.entries(overview.layers).filter(([, layer]) => layer.many && appliesTo(layer, speaker));
  const fresh = () => labelRow({ layer: (likely.find(([, layer]) => layer.slot_values) ?? likely[0])[0] });
  const rows = [...labels.map(labelRow), fresh()];
  const help = element("p", {}, "Enter keeps, Escape cancels. Empty a row to remove it.");
  const form = element("form", {}, ...rows, help);
  form.oninput = (event) => {
    if (!rows.at(-1).contains(event.target)) return;
    rows.push(fresh());
    help.before(rows.at(-1));
  };
  form.onkeydown = editorKeys(() => act(() => keepLabels(index, rows.map((row) => row.read(shown.dialogue.turns[index].text)).filter(Boolean))));
  $("chat").children[index].lastChild.replaceWith(form);
  rows[Math.max(0, labels.findIndex(inDoubt))].children[1].focus();
  form.scrollIntoView({ block: "nearest" });
}

// A corrected state carries on through the later turns that only repeated the wrong one.
function keepLabels(index, labels) {
  const slot = (all, name) => all.filter((l) => isState(l) && l.name === name);
  const same = (a, b) => a.map(fact).join() === b.map(fact).join();
  const old = turns[index].labels;
  const names = [...old, ...labels].filter((l) => isState(l) && l.name).map((l) => l.name);
  let carried = [...new Set(names)].filter((name) => !same(slot(old, name), slot(labels, name)));
  const tidy = (all) => all.filter((l) => !isBlank(l) || !all.some((other) => other.layer === l.layer && !isBlank(other)));
  change((turn, i) => {
    if (i === index) return { labels: tidy(labels) };
    if (i < index || !turn.labels.some(isState)) return {};
    carried = carried.filter((name) => same(slot(turn.labels, name), slot(old, name)));
    const rest = turn.labels.filter((l) => !isState(l) || !carried.includes(l.name));
    return { labels: tidy([...rest, ...carried.flatMap((name) => slot(labels, name))]) };
  });
}

async function decide(verdict) {
  const seconds = (performance.now() - openedAt) / 1000;
  await call("PUT", "/decisions", { id: item().id, verdict, seconds, turns });
  steps.push({ position, decided: true });
  item().verdict = verdict;
  const waiting = overview.items.map((each, index) => (each.verdict ? -1 : index)).filter((index) => index >= 0);
  const saved = `Saved: ${position + 1} ${verdict}ed.`;
  await open(waiting.find((index) => index > position) ?? waiting[0] ?? position);
  tell(waiting.length ? saved : `${saved} That was the last one. Run turnmill build to apply your decisions.`);
}

async function undo() {
  const step = steps.at(-1);
  if (!step) return tell("Nothing to undo.");
  const target = overview.items[step.position];
  if (step.decided) {
    await call("DELETE", `/decisions/${encodeURIComponent(target.id)}`);
    target.verdict = null;
  } else {
    drafts.set(target.id, step.turns);
  }
  steps.pop();
  await open(step.position);
  point(step.cursor ?? 0);
  tell(step.decided ? "Decision taken back." : "Change taken back.");
}

function nextDoubt() {
  const doubts = turns.flatMap((turn, index) => (turn.labels.some(inDoubt) ? [index] : []));
  point(doubts.find((index) => index > cursor) ?? doubts[0] ?? cursor);
}

const KEYS = {
  a: () => decide("accept"),
  r: () => decide("reject"),
  u: undo,
  d: nextDoubt,
  e: editText,
  l: () => editLabels(cursor),
  s: () => changeTurn(cursor, swapped(turns[cursor])),
  S: () => change(swapped),
  ArrowUp: () => point(cursor - 1),
  ArrowDown: () => point(cursor + 1),
  ArrowLeft: () => open(position - 1),
  ArrowRight: () => open(position + 1),
};

act(async () => {
  overview = await call("GET", "/queue");
  if (!overview.items.length) {
    $("reason").textContent = "Nothing to review";
    $("verdicts").hidden = $("progress").hidden = true;
    return;
  }
  $("chat").lang = overview.language;
  for (const [layer, { names }] of Object.entries(overview.layers)) {
    document.body.append(element("datalist", { id: `names-${layer}` }, ...names.map((name) => new Option(name))));
  }
  for (const [id, key] of [["accept", "a"], ["reject", "r"], ["undo", "u"]]) $(id).onclick = () => act(KEYS[key]);
  document.onkeydown = (event) => {
    const action = KEYS[event.key.length === 1 && !event.shiftKey ? event.key.toLowerCase() : event.key];
    if (!action || event.target.closest("form, textarea") || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    // A held key must not accept dialogues that nobody has read.
    if (!event.repeat || event.key.startsWith("Arrow")) act(action);
  };
  await open(Math.max(0, overview.items.findIndex((each) => !each.verdict)));
});
