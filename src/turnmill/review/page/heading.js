// What stands above the transcript: why the dialogue is shown, and what was decided about it.
import { $, button, element, PAST, signed, words } from "./dom.js";
import { isBlank, isSurrogate, layerOf } from "./labels.js";

const TITLES = { kept: "in the corpus", pending: "held back", low_confidence: "the model is unsure" };

function explanation({ state, stage, verdicts, dialogue, reason, decision, suspects }) {
  if (suspects && verdicts.length) {
    const sample = (className, text) => element("mark", { className }, text);
    return ["Read it all. Select any personal data that is left, and hide it. ", sample("suspect", "Highlighted"), " words may be personal; ",
      sample("surrogate", "dotted"), " ones are invented, and safe."];
  }
  if (reason === "unclear_roles") return "Check that the agent is on the left and the customer on the right. If not, swap all speakers.";
  if (reason === "generated") return "A model wrote this dialogue. Reject it if it is wrong, or if no real customer or agent would talk so.";
  if (state !== "rejected") return "";
  if (verdicts.includes("accept")) return "It is left out of the corpus. To restore it, accept it.";
  if (verdicts.length) return `The ${stage} stage left it out. Restore it, and after the next build it can be edited like any other.`;
  if (decision?.verdict === "restore") return "The next build brings it back.";
  return dialogue.turns.length ? `The ${stage} stage left it out, and it cannot be restored.` : `The ${stage} stage left it out, and stored none of its text.`;
}

function about({ dialogue, topic, suspects }) {
  const { id, kind = "real", split, date, origin = {}, labels = [], notes = [] } = dialogue;
  const isFixed = (label) => !layerOf(label) && !isSurrogate(label) && !isBlank(label) && label.layer !== "topic";
  return [
    id, kind, split, date, origin.file && origin.file + (origin.row ? `, row ${origin.row}` : ""), topic && `topic: ${topic}`,
    ...notes.map((note) => `${words(note.name)}: ${note.value}`),
    ...labels.filter((label) => !suspects && isFixed(label)).map((label) => `${label.layer}: ${[label.name, label.value].filter(Boolean).join(" ")}`),
  ].filter(Boolean).join(" · ");
}

// `address` gives a dialogue's link, and `takeBack` the handler that takes a decision back.
export function drawHeading(shown, address, takeBack) {
  const why = shown.reason || shown.state;
  $("reason").textContent = shown.suspects ? "Is any personal data left?" : TITLES[why] ?? words(why);
  $("detail").replaceChildren(/duplicate/.test(shown.reason) ? element("a", { href: address(shown.detail) }, `of ${shown.detail}`) : shown.detail);
  $("about").textContent = about(shown);
  $("note").replaceChildren(...[explanation(shown)].flat().filter(Boolean));
  $("history").replaceChildren(...shown.history.map((entry) => element("li", {}, signed(entry),
    entry.time === shown.decision?.time && button("Take back", takeBack({ id: shown.id, time: entry.time })))));
  for (const each of $("verdicts").children) each.hidden = !shown.verdicts.includes(each.id);
  $("clean").textContent = shown.marked?.length ? "Nothing else" : "Nothing personal";
  $("swap").hidden = !shown.verdicts.includes("accept");
  document.body.dataset.mode = shown.suspects ? "privacy" : shown.verdicts.includes("accept") ? "labels" : "reading";
}

export function drawState({ shown, isUnsaved }, doubts) {
  const verdict = !shown.open && !isUnsaved && shown.decision.verdict;
  Object.assign($("standing"), { textContent: verdict ? PAST[verdict] : "", className: `badge ${verdict}`, hidden: !verdict });
  $("doubt").hidden = !doubts;
  $("unsaved").hidden = $("discard").hidden = !isUnsaved;
}
