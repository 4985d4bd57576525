// The transcript of the dialogue on screen, with at most one editor open in it.
import { $, button, element } from "./dom.js";
import { hideEditor, labelEditor, spanChooser, textEditor } from "./editors.js";
import {
  applies, fact, guessed, inDoubt, isBlank, isPartial, isSame, isState, isSurrogate, isWithheld, layerOf, layersFor, noteOf, ownLabels,
  settled, swapped, withSpan,
} from "./labels.js";
import { hasSpan, length, slice } from "./spans.js";

const SPEAKERS = { system: "Agent", user: "Customer" };

function caption(label) {
  if (isWithheld(label)) return noteOf(label, "guess") ? `${noteOf(label, "guess")}?` : "not known";
  return isBlank(label) ? "none" : [label.name, label.value].filter(Boolean).join(": ") + (isPartial(label) ? " + ?" : "");
}

const surrogates = (part) => part.labels.filter(isSurrogate).map((l) => ({ ...l, className: "surrogate", title: `An invented ${l.name}` }));
const labelSpans = (part) => [
  ...ownLabels(part).filter((l) => layerOf(l).form === "span" && hasSpan(l)).map((l) => ({ ...l, className: "", title: `${l.layer}: ${l.name}` })),
  ...surrogates(part),
];

// Where spans overlap, the first gives the look.
function markedText(text, spans) {
  const cuts = [...new Set([0, length(text), ...spans.flatMap((l) => [l.start, l.end])])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, i) => {
    const over = spans.filter((l) => l.start < end && l.end >= end);
    const { className, onclick = null } = over[0] ?? {};
    const words = slice(text, cuts[i], end);
    return over.length ? element("mark", { className, onclick, title: over.map((l) => l.title).join("\n") }, words) : words;
  });
}

// A running label that only repeats the one before is left out, unless the model doubts it.
function shownLabels(parts, index) {
  const { speaker } = parts[index];
  const labels = ownLabels(parts[index]);
  const before = layersFor(speaker).filter(([, layer]) => layer.running).flatMap(([name, layer]) => {
    const isKnown = (part) => !part.labels.some((l) => l.layer === name && isWithheld(l));
    const last = parts.slice(0, index).findLast((part) => applies(layer, part.speaker) && isKnown(part));
    return (last?.labels ?? []).filter((l) => l.layer === name);
  });
  const repeated = new Set(before.map(fact));
  const state = labels.filter((l) => isState(l) && !isWithheld(l) && !isPartial(l));
  const gone = before.filter((l) => isState(l) && l.name && state.length && !state.some((s) => s.name === l.name));
  const news = labels.filter((l) => inDoubt(l) || isPartial(l) || !(isBlank(l) || repeated.has(fact(l))));
  return [...news.map((l) => [l, inDoubt(l) ? "doubt" : l.origin]), ...gone.map((l) => [{ ...l, confidence: 1 }, "gone"])];
}

// `useGuess` takes the model's guess in place of a withheld label.
function chip(label, style, onclick, useGuess) {
  const chance = label.confidence ?? noteOf(label, "chance");
  const doubt = inDoubt(label) && chance !== undefined && ` ${Math.round(chance * 100)}%`;
  const title = isWithheld(label) ? "Withheld: the model is unsure. It stays unknown unless you settle it." : isPartial(label) ? "Something beside it may be missing." : "";
  const use = useGuess && isWithheld(label) && guessed(label) && button("✓", (event) => {
    event.stopPropagation();
    useGuess();
  }, { ariaLabel: `Use the guess for ${label.layer}`, title: "Use this guess (G)" });
  return element("span", { className: `chip ${style}`, onclick, title }, element("b", {}, label.layer), caption(label), doubt, use);
}

// The selected words of one turn, without the spaces that a double click takes along.
function selectedSpan() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const bubble = range.startContainer.parentElement?.closest("#chat div.bubble");
  if (!bubble?.contains(range.endContainer)) return null;
  const before = new Range();
  before.setStart(bubble, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const text = range.toString();
  const [value, start] = [text.trim(), length(before.toString()) + length(text) - length(text.trimStart())];
  return value && { index: Number(bubble.closest("li").dataset.index), span: { start, end: start + length(value), value } };
}

export class Chat {
  // `changed` is called after each change to the draft. `hide` takes the place of words that are personal data.
  constructor(changed, hide) {
    Object.assign(this, { changed, hide, cursor: 0, editor: null });
    // After the click that a selection ends with, which would close the editor again.
    document.addEventListener("mouseup", (event) => event.target.closest?.(".editor") || setTimeout(() => this.labelSelection()));
  }

  // It is read for personal data, so it has no labels.
  get isPrivacy() {
    return Boolean(this.draft.shown.suspects);
  }

  suspects(index) {
    return (this.draft.shown.suspects ?? []).filter((each) => each.turn === index - 1);
  }

  spans(index) {
    const part = this.draft.parts[index];
    if (!this.isPrivacy) return labelSpans(part);
    const marked = this.draft.shown.marked.filter((each) => each.turn === index - 1);
    const onclick = (each) => () => getSelection().isCollapsed && this.editHidden(index, each);
    return [
      ...marked.map((each) => ({ ...each, className: "marked", title: "The next build replaces it" })),
      ...surrogates(part),
      ...this.suspects(index).map((each) => ({ ...each, className: "suspect", title: `It may be personal: ${each.kind}`, onclick: onclick(each) })),
    ];
  }

  doubts() {
    return this.draft.parts.flatMap((part, index) => ((this.isPrivacy ? this.suspects(index) : ownLabels(part).filter(inDoubt)).length ? [index] : []));
  }

  clear() {
    Object.assign(this, { draft: null, editor: null });
    $("chat").replaceChildren();
  }

  show(draft) {
    const cursor = draft.shown.id === this.draft?.shown.id ? Math.min(this.cursor, draft.parts.length - 1) : 0;
    this.clear();
    this.draft = draft;
    this.first = (draft.isEditable ? layersFor(null) : draft.parts[0].labels).length && !this.isPrivacy ? 0 : 1;
    this.cursor = Math.max(this.first, cursor);
    this.draw();
  }

  // Only what has changed is replaced, so that a click or a selection under way is not lost.
  draw() {
    const { parts, clashes } = this.draft;
    const indexes = new Set([...parts.keys(), ...Object.keys(clashes).map(Number)]);
    [...indexes].forEach((index, place) => {
      const [old, item] = [$("chat").children[place], this.item(index)];
      if (!old) $("chat").append(item);
      else if (this.editor && old.contains(this.editor.node)) old.querySelector(".chips").replaceWith(item.querySelector(".chips"));
      else if (!old.isEqualNode(item)) old.replaceWith(item);
    });
    while ($("chat").children.length > indexes.size) $("chat").lastChild.remove();
    this.changed();
  }

  item(index) {
    const { parts, base, isEditable } = this.draft;
    const part = parts[index];
    const item = element("li", { className: `part ${part?.speaker ?? "whole"}`, hidden: index < this.first }, this.clash(index));
    item.dataset.index = index;
    if (!part) return item;
    item.classList.toggle("current", index === this.cursor);
    item.classList.toggle("edited", !isSame(part, base[index]));
    const tools = isEditable && element("span", { className: "tools" },
      index > 0 && button("Edit text", () => this.editText(index)),
      button("Labels", () => this.editLabels(index)),
      index > 0 && button("Swap speaker", () => this.swap(index)));
    const chips = (this.isPrivacy ? [] : shownLabels(parts, index)).map(([label, style]) => (
      chip(label, style, () => this.editLabels(index, label.layer), isEditable && (() => this.useGuesses(index, label.layer)))));
    item.prepend(
      element("div", { className: "who" }, element("span", {}, index ? `${index} · ${SPEAKERS[part.speaker]}` : "Whole dialogue"), tools),
      index ? element("div", { className: "bubble", onclick: () => this.point(index) }, ...markedText(part.text, this.spans(index))) : "",
      element("div", { className: "chips" }, ...chips));
    return item;
  }

  clash(index) {
    const mine = this.draft.clashes[index];
    const settle = (useMine) => () => {
      const { [index]: _, ...others } = this.draft.clashes;
      this.change(useMine ? this.draft.parts.with(index, mine) : this.draft.parts, others);
    };
    return mine && element("div", { className: "clash" },
      element("p", {}, "This has changed since you edited it. Your unsaved version:"),
      element("p", {}, mine.speaker && `${SPEAKERS[mine.speaker]}: `, ...markedText(mine.text, labelSpans(mine))),
      element("p", { className: "chips" }, ...ownLabels(mine).filter((l) => !isBlank(l)).map((l) => chip(l, ""))),
      index in this.draft.parts && button("Use mine", settle(true)),
      button("Drop mine", settle(false)));
  }

  point(index) {
    this.cursor = Math.max(this.first, Math.min(index, this.draft.parts.length - 1));
    [...$("chat").children].forEach((node, i) => node.classList.toggle("current", i === this.cursor));
    $("chat").children[this.cursor]?.scrollIntoView({ block: "nearest" });
  }

  nextDoubt() {
    const doubts = this.doubts();
    this.point(doubts.find((index) => index > this.cursor) ?? doubts[0] ?? this.cursor);
  }

  change(parts, clashes) {
    if (!this.draft.isEditable) return;
    this.draft.change(parts, clashes);
    this.close();
  }

  useGuesses(index, layer) {
    const open = ownLabels(this.draft.parts[index]).filter((l) => isWithheld(l) && guessed(l) && (layer ?? l.layer) === l.layer);
    this.change(open.reduce((parts, label) => settled(parts, index, label, guessed(label)), this.draft.parts));
  }

  swap(index) {
    this.change(this.draft.parts.map((part, i) => (index === undefined || i === index ? swapped(part) : part)));
  }

  // Closing keeps what was typed, which is in the draft already. Cancelling takes it back.
  close(cancel = false) {
    if (cancel && this.editor && this.draft.isEditable) this.draft.set(this.editor.before);
    if (this.editor?.node.contains(document.activeElement)) $("sheet").focus({ preventScroll: true });
    this.editor?.node.remove();
    this.editor = null;
    this.draw();
  }

  open(index, kind, make, ...buttons) {
    if (!this.draft.isEditable && kind !== "hidden") return;
    this.close();
    this.point(index);
    this.draft.mark();
    const before = this.draft.parts;
    const { fields, first } = make(before, index, (parts) => {
      this.draft.set(parts);
      this.draw();
    });
    const node = element("div", { className: `editor of-${kind}` }, ...fields, element("p", {}, ...buttons, button("Cancel", () => this.close(true), { title: "Escape" })));
    // Enter and Escape belong to the input method while a word is being composed.
    node.onkeydown = (event) => {
      if (event.isComposing || event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey || event.target.matches("button, summary")) return;
      event.preventDefault();
      event.stopPropagation();
      (node.querySelector(".primary") ?? node.querySelector("[title=Escape]")).click();
    };
    this.editor = { node, before, kind };
    $("chat").children[index].querySelector(".chips").before(node);
    first?.focus();
    node.scrollIntoView({ block: "nearest" });
  }

  doneButton() {
    return button("Done", () => this.close(), { className: "primary", title: "Enter" });
  }

  editText(index) {
    if (index > 0) this.open(index, "text", textEditor, this.doneButton());
  }

  editLabels(index, layer) {
    this.open(index, "labels", (...given) => labelEditor(...given, layer), this.doneButton());
  }

  editHidden(index, { start = 0, end = 0 } = this.suspects(index)[0] ?? {}) {
    if (!index) return;
    const editor = hideEditor(slice(this.draft.parts[index].text, start, end));
    const hide = () => this.hide({ turn: index - 1, start, words: editor.first.value.trim() });
    this.open(index, "hidden", () => editor, button("Hide everywhere", hide, { className: "primary", title: "Enter" }));
  }

  labelSelection() {
    const { index, span } = selectedSpan() || {};
    if (!span) return;
    if (!this.draft.isEditable) return this.editHidden(index, span);
    const choose = (layer, name) => {
      this.change(withSpan(this.draft.parts, index, { layer, name, ...span }));
      getSelection().removeAllRanges();
      if (!name || layerOf({ layer }).groups !== "none") this.editLabels(index, layer);
    };
    const fields = [element("p", {}, `Label “${span.value}” as`), ...spanChooser(this.draft.parts[index].speaker, choose)];
    this.open(index, "span", () => ({ fields }), button("It is personal data…", () => this.editHidden(index, span)));
  }
}
