// What can be done to a dialogue. It is a list of parts: first the dialogue itself, which has labels
// and no speaker, and then its turns. Each function here returns new parts and changes none.
import { findSpan, hasSpan, spanMover } from "./spans.js";

// The layers that can be edited, as the server declares them, and the confidence that means doubt.
export const schema = { layers: {}, doubt: 0 };

const NOTHING = "(none)";

export const layerOf = (label) => (Object.hasOwn(schema.layers, label.layer) ? schema.layers[label.layer] : undefined);
export const isBlank = (label) => !label.name && !label.value;
export const isSurrogate = (label) => label.layer === "surrogate";
export const isState = (label) => layerOf(label)?.slot_values;
export const noteOf = (label, name) => label.notes?.find((note) => note.name === name)?.value;
export const isPartial = (label) => noteOf(label, "partial") === "true";
// A blank that says that the layer is not known, and not that it is empty.
export const isWithheld = (label) => isBlank(label) && (isPartial(label) || noteOf(label, "guess") !== undefined);
export const inDoubt = (label) => label.confidence < schema.doubt || isWithheld(label);
export const fact = (label) => JSON.stringify([label.layer, label.name ?? "", label.value ?? "", label.group ?? "", label.start ?? null]);
export const namesFor = (layer, speaker) => layer.names_by_speaker[speaker] ?? layer.names;
export const reviewed = (label) => ({ ...label, origin: "reviewed", confidence: undefined });

export function applies(layer, speaker) {
  return speaker ? layer.level !== "dialogue" && ["any", speaker].includes(layer.speaker) : layer.level !== "turn";
}

export const layersFor = (speaker) => Object.entries(schema.layers).filter(([, layer]) => applies(layer, speaker));

// After a swap, the other side's labels are neither shown nor saved. Swapping back brings them back.
export const ownLabels = (part) => part.labels.filter((label) => layerOf(label) && applies(layerOf(label), part.speaker));

export function partsOf({ labels, turns }) {
  return [{ speaker: null, text: "", labels }, ...turns].map((part) => ({
    ...part,
    labels: (part.labels ?? []).filter((label) => layerOf(label) || (isSurrogate(label) && hasSpan(label))),
  }));
}

export function isSame(one, other) {
  const content = (part) => JSON.stringify([part.speaker, part.text, ownLabels(part).filter((l) => !isBlank(l) || isWithheld(l)).map(fact).sort()]);
  return Boolean(one && other) && content(one) === content(other);
}

export const swapped = (part) => ({ ...part, speaker: { user: "system", system: "user" }[part.speaker] ?? null });

// A corrected state carries on through the later turns that only repeated the wrong one.
export function withLabels(parts, index, labels) {
  const slot = (all, { layer, name }) => all.filter((l) => l.layer === layer && l.name === name);
  const same = (a, b) => a.map(fact).join() === b.map(fact).join();
  const tidy = (all) => all.filter((l) => !isBlank(l) || !all.some((other) => other.layer === l.layer && !isBlank(other)));
  const old = parts[index].labels;
  const slots = new Map([...old, ...labels].filter((l) => isState(l) && l.name).map((l) => [`${l.layer} ${l.name}`, l]));
  let carried = [...slots.values()].filter((each) => !same(slot(old, each), slot(labels, each)));
  return parts.map((part, i) => {
    if (i === index) return { ...part, labels: tidy(labels) };
    if (i < index || !carried.length || !ownLabels(part).some((l) => isState(l) && !isWithheld(l))) return part;
    carried = carried.filter((each) => same(slot(part.labels, each), slot(old, each)));
    const rest = part.labels.filter((l) => !slot(carried, l).length);
    return { ...part, labels: tidy([...rest, ...carried.flatMap((each) => slot(labels, each))]) };
  });
}

// What a layer last held before this part, where that is known.
function earlier(parts, index, name) {
  const own = (part) => ownLabels(part).filter((l) => l.layer === name);
  const last = parts.slice(0, index).map(own).findLast((labels) => labels.length && !labels.some(isWithheld)) ?? [];
  return last.filter((l) => !isBlank(l)).map((l) => reviewed({ ...l, start: undefined, end: undefined }));
}

// The labels that the model would have given, in place of a withheld one. It is null where the
// guess is a name that lacks its value or its words.
export function guessed(label) {
  const name = noteOf(label, "guess");
  if (name === NOTHING) return [];
  const { form, slot_values, closed } = layerOf(label);
  return name && form !== "span" && !slot_values && !closed ? [reviewed({ layer: label.layer, name })] : null;
}

// The ways to settle a withheld label at one stroke, by their titles.
export function settlements(parts, index, label) {
  const [guess, before] = [guessed(label), layerOf(label).running ? earlier(parts, index, label.layer) : []];
  const isNew = before.length && before[0].name !== guess?.[0]?.name;
  return [guess?.length && [`Use ${guess[0].name}`, guess], isNew && ["As before", before], ["None", []]].filter(Boolean);
}

export function settled(parts, index, label, labels) {
  const rest = parts[index].labels.filter((l) => l.layer !== label.layer);
  return withLabels(parts, index, [...rest, reviewed({ layer: label.layer }), ...labels]);
}

// A word, its span and the labels that quote it are mended together.
export function withText(parts, index, text) {
  const part = parts[index];
  const move = spanMover(part.text, text);
  const mended = new Map();
  const moved = part.labels.flatMap((label) => {
    if (!hasSpan(label)) return [layerOf(label).form === "span" ? { ...label, ...findSpan(label.value, text) } : label];
    const span = move(label);
    if (span.value === label.value) return [{ ...label, ...span }];
    if (!span.value) return layerOf(label) && layerOf(label).form !== "span" ? [{ ...label, start: undefined, end: undefined }] : [];
    mended.set(label.value, span.value);
    return isSurrogate(label) ? [] : [reviewed({ ...label, ...span })];
  });
  const quotesOld = (label) => !hasSpan(label) && mended.has(label.value) && !text.includes(label.value);
  const labels = moved.map((label) => (quotesOld(label) ? reviewed({ ...label, value: mended.get(label.value) }) : label));
  return withLabels(parts.with(index, { ...part, text }), index, labels);
}

// The groups that a layer's label can join, each by its first mention.
export function groupsIn(parts) {
  const grouped = parts.flatMap(ownLabels).filter((label) => label.group);
  return new Map([...Map.groupBy(grouped, (label) => label.group)].map(([group, [first]]) => [group, first.value ?? group]));
}

export function newGroup(parts) {
  const taken = groupsIn(parts);
  let number = taken.size + 1;
  while (taken.has(`ent-${number}`)) number++;
  return `ent-${number}`;
}

// Selected words become a span, in place of those of its layer that they overlap. Where the turn has
// the state that the layer's mentions go with, the state takes the value too.
export function withSpan(parts, index, span) {
  const part = parts[index];
  const layer = layerOf(span);
  const unknown = ownLabels(part).find((l) => l.layer === layer.learnt_from && isState(l) && isWithheld(l));
  if (unknown && span.name) return withSpan(settled(parts, index, unknown, earlier(parts, index, unknown.layer)), index, span);
  const overlapped = part.labels.filter((l) => l.layer === span.layer && l.start < span.end && l.end > span.start);
  const namesake = parts.flatMap(ownLabels).find((l) => l.layer === span.layer && l.value === span.value);
  const group = layer.groups === "none" ? undefined : (overlapped[0] ?? namesake)?.group;
  const labels = part.labels.filter((l) => !overlapped.includes(l)).concat(reviewed({ ...span, group }));
  const state = { layer: layer.learnt_from, name: span.name, value: span.value };
  const names = layerOf(state)?.names ?? [];
  const follows = span.name && isState(state) && ownLabels(part).some((l) => l.layer === state.layer);
  if (!follows || (names.length && !names.includes(span.name))) return withLabels(parts, index, labels);
  // Another mention in this turn is an alternative, and stays.
  const isAmong = (spans, l) => spans.some((x) => x.layer === span.layer && x.name === l.name && x.value === l.value);
  const isReplaced = (l) => l.layer === state.layer && (fact(l) === fact(state) || ((l.name === span.name || isAmong(overlapped, l)) && !isAmong(labels, l)));
  return withLabels(parts, index, [...labels.filter((l) => !isReplaced(l)), reviewed(state)]);
}
