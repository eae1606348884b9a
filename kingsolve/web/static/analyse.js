// The view Analyse: the best plans, the user's own plan, and the proved best round.

import { about, call, Search } from "./api.js";
import { Board } from "./board.js";
import {
  button,
  checkbox,
  choices,
  columns,
  field,
  heading,
  link,
  numberInput,
  panel,
  range,
  row,
  select,
  status,
  textInput,
} from "./controls.js";
import { h, renderView } from "./dom.js";
import { openButton, storedItems } from "./files.js";
import { clearMenu, Entry } from "./menu.js";
import { chanceView, reasonsView, showTable, turnsView } from "./table.js";

/** @typedef {import("./types.js").Line} Line */
/** @typedef {import("./types.js").Plan} Plan */
/** @typedef {import("./types.js").Shown} Shown */
/** @typedef {{title: string, faults: import("./types.js").Fault[], status: string, player: string}} Named */
/** @typedef {Shown & Named & {has_plan: boolean, has_decision: boolean, has_objective: boolean, cards: string[], cities: string[]}} Position */
/** @typedef {{lost: number, error: number, own: Line, best: Line?}} Verdict */
/** @typedef {{plan: Plan, turns: Line["turns"], value: number, bound: number, proved: boolean}} Round */

const TABS = /** @type {const} */ (["Best plans", "Your plan", "Best round"]);
const SECONDS = ["2", "5", "20", "120"];

/** @type {(root: HTMLElement, draft?: string) => Promise<void>} */
export async function showAnalysis(root, draft) {
  if (!draft) {
    const ids = (await storedItems("drafts")).map((item) => item.id);
    const last = ids.find((id) => id === sessionStorage.getItem("draft")) ?? ids[0];
    return location.replace(`#/analyse/${last ?? (await call("draft_new", { start: "example" })).id}`);
  }
  /** @type {Position} */
  const position = await call("analysis_view", { draft });
  sessionStorage.setItem("draft", draft);
  if (!position.faults.length) return new Analysis(root, draft, position).open("Best plans");
  const edit = link("Edit", `#/edit/${draft}/${position.faults[0].part}`, { class: "primary" });
  const faults = h(
    "ul.faults",
    {},
    position.faults.map((fault) => h("li", {}, fault.text)),
  );
  renderView(
    root,
    heading(position.title, edit),
    h("div.page", {}, panel("Mend these faults first", faults)),
  );
}

class Analysis {
  board = new Board();
  search = new Search(() => this.render());
  /** @type {typeof TABS[number]} */
  tab = "Best plans";
  seconds = 5;
  objective = "score";
  /** @type {Record<string, any>} */
  whatIf = { fix_cards: {} };
  /** @type {Line[]} */
  lines = [];
  chosen = 0; // the line that is open
  /** @type {Verdict?} */
  verdict = null;
  /** @type {Round?} */
  round = null;
  /** @type {Shown?} */
  drawn = null;
  wanted = ""; // the plan to draw, as JSON
  isDrawing = false;

  /**
   * @param {HTMLElement} root
   * @param {string} draft
   * @param {Position} position
   */
  constructor(root, draft, position) {
    this.root = root;
    this.draft = draft;
    this.position = position;
    if (position.has_objective) this.objective = "";
    /** @type {Entry<import("./types.js").EnteredPlan>} */
    this.entry = new Entry("plan_step", { draft }, () => this.start());
  }

  /** @param {typeof TABS[number]} tab */
  open(tab) {
    this.tab = tab;
    return tab === "Your plan" ? this.entry.resume() : this.start();
  }

  async start() {
    const { draft, seconds, whatIf: what_if } = this;
    const plan = this.entry.answer?.plan;
    this.search.stop();
    Object.assign(this, { lines: [], chosen: 0, verdict: null, round: null });
    this.draw(null);
    if (this.tab === "Best plans" && this.position.has_decision) {
      await this.search.run("suggest", { draft, seconds, what_if }, ({ lines }) => {
        this.lines = lines;
        this.point(Math.min(this.chosen, lines.length - 1));
      });
    } else if (this.tab === "Your plan" && plan) {
      await this.search.run("evaluate", { draft, seconds, plan }, (verdict) => {
        this.verdict = verdict;
        this.render();
      });
    } else if (this.tab === "Best round") {
      await this.search.run(
        "solve",
        { draft, seconds, what_if, objective: this.objective || null },
        (round) => {
          this.round = round;
          this.draw(round.plan);
        },
      );
    }
  }

  /** @param {number} index */
  point(index) {
    this.chosen = index;
    return this.draw(this.lines[index].plan);
  }

  /**
   * One drawing is asked for at a time, and then only the latest.
   * @param {Plan?} plan
   */
  async draw(plan) {
    const before = this.wanted;
    this.wanted = plan ? JSON.stringify(plan) : "";
    if (!plan) this.drawn = null;
    this.render();
    if (this.isDrawing || this.wanted === before) return;
    this.isDrawing = true;
    try {
      for (let asked = ""; this.wanted && asked !== this.wanted; ) {
        asked = this.wanted;
        const drawn = await call("draw_plan", { draft: this.draft, plan: JSON.parse(asked) });
        this.drawn = this.wanted ? drawn : null;
        this.render();
      }
    } finally {
      this.isDrawing = false;
    }
  }

  render() {
    const { position, draft, tab, board } = this;
    const entered = tab === "Your plan" ? this.entry.answer : null;
    const table = showTable(board, this.drawn ?? entered ?? position);
    if (!entered) clearMenu(board);
    board.mark("chosen", this.lines[this.chosen]?.hexes ?? []);
    const tabs = position.has_plan && choices("Question", TABS, tab, (next) => this.open(next));
    const body =
      tab === "Best plans" ? this.linesView() : tab === "Your plan" ? this.ownView() : this.roundView();
    const actions = [
      openButton(),
      link("Edit", `#/edit/${draft}/position`),
      link("Play on", `#/play/new/${draft}`),
    ];
    renderView(
      this.root,
      heading(position.title, actions),
      columns(table, board.element, [
        h("div.tabs", {}, tabs),
        h("section.panel", { key: tab }, body),
        position.has_plan && tab !== "Your plan" && this.whatIfView(),
      ]),
    );
  }

  /** @param {string} words */
  searchView(words) {
    const stop = () => {
      this.search.stop();
      this.render();
    };
    const setSeconds = (/** @type {string} */ value) => {
      this.seconds = Number(value);
      return this.start();
    };
    return h(
      "div.search",
      { class: this.search.isRunning && "running" },
      status(words),
      select(
        "Time to think",
        SECONDS.map((value) => [value, `${value} s`]),
        String(this.seconds),
        setSeconds,
      ),
      this.search.isRunning ? button("Stop", stop) : button("Again", () => this.start()),
    );
  }

  linesView() {
    if (!this.position.has_decision) return status(this.position.status);
    const items = this.lines.map((line, index) => {
      const point = () => this.point(index);
      const cards = h(
        "span.cards",
        {},
        line.turns.map((turn) => turn.card || turn.steps.join(", ")).join(" "),
      );
      const props = {
        class: "line",
        "aria-pressed": index === this.chosen,
        onpointerenter: point,
        onfocus: point,
      };
      return h("li", {}, button([cards, chanceView(line)], point, props));
    });
    const line = this.lines[this.chosen];
    return [
      this.searchView(this.position.has_plan ? `Plans for ${this.position.player}` : this.position.status),
      h("ol.lines", { "aria-label": "Plans, the best first" }, items),
      line?.plan && [turnsView(line.turns), reasonsView(line.reasons)],
    ];
  }

  ownView() {
    const { entry, verdict } = this;
    const turns = turnsView(entry.answer?.turns ?? []);
    const menu = entry.menu(this.board);
    if (!entry.answer?.plan)
      return [status(`Enter a plan for ${this.position.player}.`), turns, menu, row(entry.buttons())];
    const loss = verdict?.best
      ? `It loses ${verdict.lost.toFixed(1)} ± ${verdict.error.toFixed(1)} points.`
      : "No better plan was found.";
    const best = verdict?.best;
    const point = {
      onpointerenter: () => this.draw(best?.plan ?? null),
      onpointerleave: () => this.draw(null),
    };
    const keys = { onfocus: point.onpointerenter, onblur: point.onpointerleave };
    return [
      this.searchView(verdict ? loss : "Measuring your plan…"),
      h("div", {}, verdict && h("div.line", {}, h("span.cards", {}, "Yours"), chanceView(verdict.own))),
      turns,
      row(entry.buttons()),
      verdict && reasonsView(verdict.own.reasons),
      best && [
        button([h("span.cards", {}, "The best"), chanceView(best)], point.onpointerenter, {
          class: "line",
          ...point,
          ...keys,
        }),
        turnsView(best.turns),
      ],
    ];
  }

  roundView() {
    const { round } = this;
    const objectives = [...(this.position.has_objective ? [""] : []), "score", "cash"];
    const setObjective = (/** @type {string} */ objective) => {
      this.objective = objective;
      return this.start();
    };
    const words = round?.proved
      ? `Proved: ${round.value} is the most.`
      : `Not proved: ${round?.value} found, at most ${round?.bound}.`;
    return [
      this.searchView(round ? words : this.search.isRunning ? "Solving…" : "No plan."),
      field(
        "Highest",
        choices("Highest", objectives, this.objective, setObjective, (name) => name || "as the file says"),
      ),
      turnsView(round?.turns ?? []),
      h(
        "p.note",
        {},
        "This round alone, after upkeep, if the rivals do nothing. It need not be the plan that wins most often.",
      ),
    ];
  }

  whatIfView() {
    const { whatIf, position } = this;
    /** @type {(key: string, value: unknown) => Promise<void>} */
    const set = (key, value) => {
      whatIf[key] = value;
      return this.start();
    };
    /** @type {(label: string, key: string, names: string[]) => import("./dom.js").Tag} */
    const oneOf = (label, key, names) => {
      const options = [["", "—"], ...names.map((name) => [name])];
      return field(
        label,
        select(label, options, whatIf[key]?.[0] ?? "", (name) => set(key, name ? [name] : [])),
      );
    };
    /** @type {(label: string, key: string) => import("./dom.js").Tag} */
    const hexes = (label, key) =>
      field(
        label,
        textInput(label, whatIf[key]?.join(" ") ?? "", (text) => set(key, text.match(/[^\s,]+/g) ?? []), {
          placeholder: "such as C5 D7",
        }),
      );
    const cards = range(1, about.turns).map((turn) =>
      select(
        `Card for turn ${turn}`,
        [["", "—"], ...position.cards.map((card) => [card])],
        whatIf.fix_cards[turn] ?? "",
        (card) => set("fix_cards", { ...whatIf.fix_cards, [turn]: card || null }),
      ),
    );
    return h(
      "details.panel",
      {},
      h("summary", {}, "What if…"),
      field("Cards", h("div.four", {}, cards)),
      oneOf("Play the card", "require_cards", position.cards),
      oneOf("Keep the card", "forbid_cards", position.cards),
      oneOf("Ship to", "require_deliveries", position.cities),
      oneOf("Do not ship to", "forbid_deliveries", position.cities),
      hexes("Stop on", "require_stops"),
      hexes("Do not stop on", "forbid_stops"),
      field(
        "Keep cash",
        numberInput("Keep cash", whatIf.keep_cash ?? 0, (cash) => set("keep_cash", cash)),
      ),
      checkbox("Build nothing", whatIf.no_building ?? false, (isOn) => set("no_building", isOn)),
    );
  }
}
