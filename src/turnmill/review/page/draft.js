// A dialogue as it is on screen. Editors write to it at every keystroke, and it writes itself to the
// browser's storage, so there is no state in which the screen, a reload and Accept would differ.
import { isSame, ownLabels, partsOf } from "./labels.js";

let prefix = "";
// This tab's own drafts, which another tab on the same dialogue must not replace.
const own = new Map();

export function useWorkspace(name) {
  prefix = `turnmill/${name}/`;
}

export const draftIds = () => Object.keys(localStorage).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));

// This tab's decisions, last first out. They outlive a reload and the server.
export const decisionsMade = {
  all: () => JSON.parse(sessionStorage.getItem(prefix) ?? "[]"),
  set: (steps) => sessionStorage.setItem(prefix, JSON.stringify(steps.slice(-50))),
  add: (step) => decisionsMade.set([...decisionsMade.all(), step]),
};

export class Draft {
  // It goes on with what this tab or this browser last held of the dialogue, or else with `earlier`.
  constructor(shown, earlier) {
    this.shown = shown;
    this.base = this.parts = partsOf(shown.dialogue);
    this.clashes = {}; // your version of a part that someone else has changed too
    this.past = [];
    this.written = own.get(shown.id) ?? localStorage.getItem(prefix + shown.id);
    const stored = this.written ?? earlier;
    if (stored && this.isEditable) this.merge(JSON.parse(stored));
  }

  get isEditable() {
    return this.shown.verdicts.includes("accept");
  }

  get hasClashes() {
    return Object.keys(this.clashes).length > 0;
  }

  get isUnsaved() {
    return this.hasClashes || this.parts.some((part, index) => !isSame(part, this.base[index]));
  }

  merge({ base, parts, clashes }) {
    this.clashes = clashes;
    parts.forEach((part, index) => {
      if (isSame(part, base[index]) || isSame(part, this.base[index])) return;
      if (isSame(base[index], this.base[index])) this.parts = this.parts.with(index, part);
      else this.clashes[index] = part;
    });
    this.store();
  }

  // One step for Undo begins here.
  mark() {
    this.past.push({ parts: this.parts, clashes: this.clashes });
  }

  set(parts, clashes = this.clashes) {
    Object.assign(this, { parts, clashes });
    this.store();
  }

  change(parts, clashes) {
    this.mark();
    this.set(parts, clashes);
  }

  // Whether there was a change to take back.
  undo() {
    const isNow = (step) => step.clashes === this.clashes && step.parts.every((part, index) => isSame(part, this.parts[index]));
    while (this.past.length && isNow(this.past.at(-1))) this.past.pop();
    const step = this.past.pop();
    if (step) this.set(step.parts, step.clashes);
    return Boolean(step);
  }

  toString() {
    return JSON.stringify({ base: this.base, parts: this.parts, clashes: this.clashes });
  }

  store() {
    const key = prefix + this.shown.id;
    if (this.isUnsaved) {
      own.set(this.shown.id, (this.written = String(this)));
      localStorage.setItem(key, this.written);
    } else {
      own.delete(this.shown.id);
      if (localStorage.getItem(key) === this.written) localStorage.removeItem(key);
    }
  }

  saved() {
    this.past = [];
    this.base = this.parts;
    this.set(this.parts, {});
  }

  submission() {
    const [whole, ...turns] = this.parts.map((part) => ({ ...part, labels: ownLabels(part) }));
    return { id: this.shown.id, version: this.shown.version, labels: whole.labels, turns };
  }
}
