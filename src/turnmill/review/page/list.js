// The list of dialogues, and the search and filters that choose it. They are part of the address.
import { $, button, call, counted, element, PAST, reporting, signed, words } from "./dom.js";
import { draftIds } from "./draft.js";

const [TYPING_PAUSE, SEARCH_PAUSE] = [250, 500];
const QUEUES = ["queue", "misses", "sample"];
const facetTitle = (name) => name.replace(/^(label|column):/, "");
const facetKind = (name) => ({ label: "Labels", column: "Kept columns" })[name.split(":")[0]] ?? "Dialogue";
const valueTitle = (name, value) => (name === "decision" ? PAST[value] ?? value : value);

export class List {
  // `open` shows a dialogue, and `begin` the first of another view.
  constructor(facets, open, begin) {
    Object.assign(this, { rows: [], total: 0, decided: 0, current: "", asked: 0 });
    const groups = Map.groupBy(facets, facetKind);
    $("facet").append(new Option("Filter by…", ""), ...[...groups].map(([label, names]) => (
      element("optgroup", { label }, ...names.map((name) => new Option(facetTitle(name), name))))));
    $("facet").onchange = reporting(() => this.addFilter($("facet").value));
    $("view").onchange = reporting(async () => {
      const view = $("view").value;
      // A queue is read whole, whatever was sought before.
      if (QUEUES.includes(view)) $("search").value = "";
      await this.ask(QUEUES.includes(view) ? { view, phrase: "", filters: [] } : { view });
      if (this.query.view === view) await begin();
    });
    // Whoever searches is not looking in the queue alone.
    const search = () => this.ask({ phrase: $("search").value.trim(), view: this.widened() });
    $("search").oninput = (event) => {
      clearTimeout(this.timer);
      if (!event.isComposing) this.timer = setTimeout(reporting(search), TYPING_PAUSE);
    };
    $("search").addEventListener("compositionend", $("search").oninput);
    $("search").onkeydown = reporting(async (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      clearTimeout(this.timer);
      await search();
      const row = this.rows.find((each) => each.id === this.query.phrase) ?? this.rows[0];
      if (row) await open(row.id);
    });
  }

  get isQueue() {
    return QUEUES.includes(this.query.view);
  }

  get isPrivacy() {
    return this.isQueue && this.query.view !== "queue";
  }

  async first() {
    await this.reachOpen();
    return (this.rows.find((row) => row.open && this.isQueue) ?? this.rows[0])?.id;
  }

  widened() {
    return this.query.view === "queue" ? "all" : this.query.view;
  }

  // Returns the id that the address names.
  async readAddress() {
    const given = new URLSearchParams(location.hash.slice(1));
    const filters = given.getAll("by").map((name, index) => [name, given.getAll("is")[index] ?? ""]);
    const query = { view: given.get("view") ?? "queue", phrase: given.get("q") ?? "", filters };
    $("search").value = query.phrase;
    if (JSON.stringify(query) !== JSON.stringify(this.query)) await this.load(query);
    return given.get("id");
  }

  address(id, { view, phrase, filters } = this.query) {
    const entries = [["id", id], ["view", view !== "queue" && view], ["q", phrase], ...filters.flatMap(([name, value]) => [["by", name], ["is", value]])];
    return `#${new URLSearchParams(entries.filter(([, value]) => value))}`;
  }

  async ask(changes) {
    await this.load({ ...this.query, ...changes });
    history.replaceState(null, "", this.address(this.current));
  }

  async load(query = this.query, start = 0) {
    const asked = ++this.asked;
    if (!this.searching) $("count").textContent = "Looking…";
    const { rows, total, decided, searching } = await call("search", { ...query, start });
    if (asked !== this.asked) return;
    Object.assign(this, { query, total, decided, searching, rows: [...this.rows.slice(0, start), ...rows] });
    $("view").value = query.view;
    $("filters").replaceChildren(...query.filters.map((filter) => element("span", { className: "chip" },
      element("b", {}, facetTitle(filter[0])),
      valueTitle(...filter),
      button("✕", reporting(() => this.ask({ filters: query.filters.filter((each) => each !== filter) })), { ariaLabel: "Remove filter" }))));
    this.draw();
    if (!searching) return this.drawBound();
    await new Promise((resolve) => setTimeout(resolve, SEARCH_PAUSE));
    if (asked === this.asked) await this.load(query);
  }

  async drawBound() {
    $("bound").textContent = this.query.view === "sample" ? await call("privacy/bound") : "";
  }

  async addFilter(name) {
    $("filters").querySelector("select")?.remove();
    if (!name) return;
    const values = await call("values", name);
    const select = element("select", { ariaLabel: "Filter value" }, new Option(`Choose the ${facetTitle(name)}…`, ""),
      ...values.map(([value, count]) => new Option(`${valueTitle(name, value)} (${count.toLocaleString("en")})`, value)));
    select.onchange = reporting(() => {
      $("facet").value = "";
      return this.ask({ filters: [...this.query.filters, [name, select.value]], view: this.widened() });
    });
    $("filters").append(select);
  }

  item(row) {
    const status = row.open ? row.state : row.decision.verdict;
    // A reason that most of a queue has says nothing.
    const reason = !["low_confidence", "likely_miss"].includes(row.reason) && words(row.reason);
    const why = row.open ? [reason, row.detail].filter(Boolean).join(": ") : signed(row.decision);
    const link = element("a", { href: this.address(row.id), className: status, title: why },
      element("span", { className: "opening" }, row.opening || "(no text is stored)"),
      element("small", {}, why || [counted(row.turns, "turn"), row.kind, row.split].filter(Boolean).join(" · ")),
      element("small", {}, row.id));
    link.dataset.id = row.id;
    return element("li", {}, link);
  }

  draw() {
    const done = `${this.decided} of ${this.total.toLocaleString("en")} ${this.isPrivacy ? "read" : "decided"}`;
    $("count").textContent = this.isQueue ? done : counted(this.total, "dialogue");
    Object.assign($("progress"), { max: this.total || 1, value: this.decided, hidden: !this.isQueue });
    if (this.searching) {
      $("count").textContent = "Searching the corpus. The first time, this takes as long as anonymize did.";
      $("progress").removeAttribute("value");
    }
    const more = this.rows.length < this.total && button("Show more", reporting(() => this.load(this.query, this.rows.length)));
    $("list").replaceChildren(...this.rows.map((row) => this.item(row)), more ? element("li", {}, more) : "");
    this.point(this.current);
  }

  point(id) {
    this.current = id;
    for (const link of $("list").querySelectorAll("a")) link.ariaCurrent = link.dataset.id === id ? "true" : null;
    $("list").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    const others = draftIds().filter((each) => each !== id);
    $("drafts").replaceChildren(others.length ? element("a", { href: this.address(others[0], this.isPrivacy ? { view: "all", filters: [] } : this.query) }, `Unsaved changes in ${counted(others.length, "other dialogue")}`) : "");
  }

  // The list keeps its order while one works through it, so a row is brought up to date in place.
  update({ id, open, decision }) {
    const row = this.rows.find((each) => each.id === id);
    if (!row || (row.open === open && JSON.stringify(row.decision) === JSON.stringify(decision))) return;
    this.decided += row.open - open;
    Object.assign(row, { open, decision });
    this.draw();
    reporting(() => this.drawBound())();
  }

  async neighbour(step) {
    const index = this.rows.findIndex((row) => row.id === this.current) + step;
    if (index === this.rows.length && index < this.total) await this.load(this.query, index);
    return this.rows[index]?.id;
  }

  // The privacy lists keep what was read, so the first that is open can be pages down.
  async reachOpen() {
    const isDue = () => this.isQueue && this.decided < this.total && !this.rows.some((row) => row.open);
    while (isDue() && this.rows.length < this.total) await this.load(this.query, this.rows.length);
  }

  // Where to go after a decision: in the queue, to the next that is still open.
  async onward() {
    const index = this.rows.findIndex((row) => row.id === this.current);
    if (!this.isQueue) return index < 0 ? undefined : this.neighbour(1);
    const later = () => this.rows.slice(index + 1).find((row) => row.open);
    if (!later() && this.rows.length < this.total) await this.load(this.query, this.rows.length);
    await this.reachOpen();
    return (later() ?? this.rows.find((row) => row.open && row.id !== this.current))?.id;
  }
}
