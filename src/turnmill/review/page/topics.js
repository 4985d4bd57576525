// The list of topics, in which they are renamed, merged and accepted. Each change is saved at once.
import { $, call, counted, element } from "./dom.js";

export class Topics {
  // `address` gives the link to a topic's dialogues.
  constructor(address) {
    Object.assign(this, { address, topics: [], made: [], work: Promise.resolve() });
    $("topics-all").onchange = () => {
      for (const row of $("topic-list").children) row.box.checked = $("topics-all").checked;
      this.drawButtons();
    };
    for (const [action, past] of Object.entries({ name: "merged", accept: "accepted", withdraw: "no longer accepted" })) {
      $(`topics-${action}`).onclick = () => this.inTurn(async () => {
        const topics = this.chosen().map((row) => row.topic.name);
        await this.change({ action, topics });
        for (const box of $("topics").querySelectorAll(":checked")) box.checked = false;
        return `Saved: ${counted(topics.length, "topic")} ${past}.`;
      });
    }
    $("topics-undo").onclick = () => this.inTurn(async () => {
      await this.change({ action: "undo", undoes: this.made.at(-1) });
      return "Change taken back.";
    });
  }

  async open() {
    this.draw(await call("topics"));
    $("topics").showModal();
  }

  chosen() {
    return [...$("topic-list").children].filter((row) => row.box.checked);
  }

  // A click on a button also ends the typing of a name, which must be saved first.
  inTurn(action) {
    const say = (textContent, className = "") => Object.assign($("topics-status"), { textContent, className });
    this.work = this.work.then(action).then(say, (error) => say(`Not saved. ${error.message}`, "error")).then(() => this.drawButtons());
  }

  async change(request) {
    try {
      const answer = await call("topics/change", { ...request, version: this.version });
      this.made = request.undoes ? this.made.slice(0, -1) : [...this.made, answer.time];
      this.draw(answer);
    } catch (error) {
      if (error.isStale) this.draw(await call("topics"));
      throw error;
    }
  }

  rename(row) {
    const name = row.field.value.trim();
    if (!name) row.field.value = row.topic.name;
    if (!name || name === row.topic.name) return;
    this.inTurn(async () => {
      const before = this.topics.length;
      await this.change({ action: "name", topics: [row.topic.name], name });
      return this.topics.length < before ? `Saved: merged with ${name}.` : "Saved: renamed.";
    });
  }

  row() {
    const box = element("input", { type: "checkbox", onchange: () => this.drawButtons() });
    const field = element("input", { ariaLabel: "Topic name", maxLength: 100, onchange: () => this.rename(row) });
    const row = element("li", { box, field }, box, field, element("span"), element("ul"));
    return row;
  }

  // A row stays, with its tick and whatever is being typed in it, as long as its topic does.
  draw({ version, topics }) {
    Object.assign(this, { version, topics });
    const list = $("topic-list");
    const old = new Map([...list.children].map((row) => [row.topic.ids.join(), row]));
    const rows = topics.map((topic) => {
      const row = old.get(topic.ids.join()) ?? this.row();
      if (row.topic?.name !== topic.name) row.field.value = topic.name;
      row.topic = topic;
      row.box.ariaLabel = `Choose ${topic.name}`;
      const badge = topic.accepted ? ["accept", "accepted"] : topic.new && ["", "new"];
      row.querySelector("span").replaceChildren(
        badge ? element("b", { className: `badge ${badge[0]}` }, badge[1]) : "",
        element("a", { href: this.address(topic.name), onclick: () => $("topics").close() }, counted(topic.size, "dialogue")));
      row.querySelector("ul").replaceChildren(...topic.examples.map((text) => element("li", {}, text)));
      return row;
    });
    if (rows.length !== list.children.length || rows.some((row, index) => row !== list.children[index])) list.replaceChildren(...rows);
    this.drawButtons();
  }

  drawButtons() {
    const chosen = this.chosen().map((row) => row.topic);
    $("topics-name").disabled = chosen.length < 2;
    $("topics-accept").disabled = !chosen.length;
    $("topics-withdraw").hidden = !chosen.some((topic) => topic.accepted);
    $("topics-undo").disabled = !this.made.length;
  }
}
