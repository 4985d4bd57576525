// The controls that change one part. Each hands on the dialogue's new parts at every input.
import { button, element } from "./dom.js";
import { groupsIn, inDoubt, isBlank, isWithheld, layersFor, namesFor, newGroup, ownLabels, reviewed, settlements, withLabels, withText } from "./labels.js";
import { findSpan, hasSpan } from "./spans.js";

const described = (layer, name) => {
  const hint = layer.hints[name];
  return hint ? `${name} · ${hint.length > 16 ? `${hint.slice(0, 15)}…` : hint}` : name;
};

export function textEditor(parts, index, update) {
  const box = element("textarea", { value: parts[index].text, ariaLabel: "Text", className: "bubble" });
  box.oninput = () => update(withText(parts, index, box.value));
  box.setSelectionRange(box.value.length, box.value.length);
  return { fields: [box], first: box };
}

// A source's own choice stays on offer, even if the pack lacks it.
function chooser(ariaLabel, value, options, blank, caption = (each) => each) {
  const all = [...new Set([...options, value].filter(Boolean))];
  const select = element("select", { ariaLabel }, new Option(blank, ""), ...all.map((each) => new Option(caption(each), each)));
  return Object.assign(select, { value: value ?? "" });
}

let lists = 0;

function suggester(ariaLabel, value, options, placeholder) {
  const list = element("datalist", { id: `list-${lists++}` }, ...options.map((each) => new Option(each)));
  const input = element("input", { ariaLabel, value: value ?? "", placeholder, autocomplete: "off" });
  input.setAttribute("list", list.id);
  return element("span", {}, input, list);
}

const valueOf = (control) => (control?.querySelector("input") ?? control)?.value.trim() ?? "";

function nameControl(label, layer, speaker) {
  const names = namesFor(layer, speaker);
  const blank = isWithheld(label) ? "not known" : layer.many ? "add…" : "none";
  if (!names.length) return suggester(label.layer, label.name, layer.used, blank);
  return chooser(label.layer, label.name, names, blank, (name) => described(layer, name));
}

function valueControl(label, layer, name, value) {
  const [title, options] = [`${label.layer} value`, layer.values[name] ?? []];
  if (layer.closed) return chooser(title, name === label.name ? value : "", options, "choose…");
  return layer.form === "span" ? suggester(title, value, [], "words of the turn") : suggester(title, value, options, "value");
}

function groupControl(label, parts) {
  const groups = groupsIn(parts);
  const caption = (group) => (groups.has(group) ? `of ${groups.get(group)}` : "of a new entity");
  return chooser(`${label.layer} group`, label.group, [...groups.keys(), newGroup(parts)], "of no entity", caption);
}

// `row.label()` is the label as its controls have it: the very same one if they are untouched.
function labelRow(label, layer, parts, index) {
  const { speaker, text } = parts[index];
  const name = nameControl(label, layer, speaker);
  let value = layer.form === "category" ? null : valueControl(label, layer, label.name, label.value);
  const group = layer.groups === "none" ? null : groupControl(label, parts);
  const remove = button("✕", () => {
    for (const control of row.querySelectorAll("input, select")) control.value = "";
    row.dispatchEvent(new Event("input", { bubbles: true }));
    (name.querySelector("input") ?? name).focus();
  }, { ariaLabel: `Remove ${label.layer}`, className: "remove" });
  const row = element("div", { className: inDoubt(label) ? "doubt" : "" }, name, value, group, remove);
  name.oninput = () => value?.replaceWith((value = valueControl(label, layer, valueOf(name), valueOf(value))));
  row.label = () => {
    const typed = { name: valueOf(name), value: value ? valueOf(value) : label.value ?? "", group: group ? group.value : label.group ?? "" };
    // A source may refine a category with a value, which goes with its name.
    if (!value && typed.name !== label.name) typed.value = "";
    const isUntouched = Object.entries(typed).every(([key, each]) => each === (label[key] ?? "").trim());
    const span = layer.form === "span" || hasSpan(label) ? findSpan(typed.value, text, label.start) : {};
    row.classList.toggle("blank", isBlank(typed));
    row.classList.toggle("wrong", !isBlank(typed) && !isUntouched && (!typed.name || (layer.form === "span" && !hasSpan(span))));
    if (isUntouched) return label.origin ? label : null;
    return isBlank(typed) ? null : reviewed({ ...label, ...typed, ...span });
  };
  row.label();
  return row;
}

function layerRows(name, layer, parts, index, own = ownLabels(parts[index]).filter((label) => label.layer === name)) {
  const box = element("div", { className: "rows" }, ...own.map((label) => labelRow(label, layer, parts, index)));
  const offerAnother = () => {
    const last = box.lastChild?.label();
    if (!box.lastChild || (layer.many && last && !isBlank(last))) box.append(labelRow({ layer: name }, layer, parts, index));
  };
  offerAnother();
  box.oninput = offerAnother;
  const settle = (labels) => () => {
    const rows = layerRows(name, layer, parts, index, labels.length ? labels : [reviewed({ layer: name })]);
    whole.replaceWith(rows);
    rows.dispatchEvent(new Event("input", { bubbles: true }));
    rows.querySelector("select, input").focus();
  };
  const ways = own.filter(isWithheld).flatMap((label) => settlements(parts, index, label));
  const offers = ways.length && element("div", { className: "names offers" }, ...ways.map(([title, labels]) => button(title, settle(labels))));
  const whole = element("div", { className: "layer" }, element("b", { title: layer.description }, name), box, offers);
  return whole;
}

// `wanted` is a layer to begin in. Otherwise it is the first label in doubt.
export function labelEditor(parts, index, update, wanted) {
  const part = parts[index];
  const isInUse = ([name, layer]) => layer.names.length || layer.used.length || part.labels.some((l) => l.layer === name);
  const { true: usual = [], false: others = [] } = Object.groupBy(layersFor(part.speaker), (each) => Boolean(isInUse(each)));
  const rows = (layers) => layers.map(([name, layer]) => layerRows(name, layer, parts, index));
  const more = others.length && element("details", { open: !usual.length }, element("summary", {}, "Other layers"), ...rows(others));
  const form = element("div", { className: "labels" }, ...rows(usual), more);
  const hidden = part.labels.filter((label) => !ownLabels(part).includes(label));
  form.oninput = () => {
    const labels = [...form.querySelectorAll(".rows > div")].map((row) => row.label()).filter(Boolean);
    update(withLabels(parts, index, [...labels, ...hidden]));
  };
  const controls = [...form.querySelectorAll("select, input")];
  const first = controls.find((each) => (wanted ? each.ariaLabel === wanted : each.closest(".doubt"))) ?? controls[0];
  return { fields: [form], first };
}

// The words to hide can be typed too, so that no mouse is needed.
export function hideEditor(words) {
  const first = element("input", { value: words, ariaLabel: "Words to hide", placeholder: "words of the turn", autocomplete: "off" });
  const advice = "From the next build on, these words are replaced in every dialogue, even where they mean something else. Hide a whole value: “Will Baker”, not “Will”.";
  return { fields: [first, element("small", {}, advice)], first };
}

// What selected words can be labelled as. `choose` gets a layer and a name, which may be empty.
export function spanChooser(speaker, choose) {
  const layers = layersFor(speaker).filter(([, layer]) => layer.form === "span");
  return layers.map(([name, layer]) => {
    const listed = namesFor(layer, speaker);
    const offered = (listed.length ? listed : layer.used).map((each) => button(described(layer, each), () => choose(name, each)));
    const typed = !listed.length && button("new name…", () => choose(name, ""));
    return element("div", { className: "layer" }, element("b", {}, name), element("div", { className: "names" }, ...offered, typed));
  });
}
