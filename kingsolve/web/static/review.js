// The view Review: a game's decisions on its plot of winning chances, and its mistakes to try again.

import { call, Search } from "./api.js";
import { Board } from "./board.js";
import {
  button,
  capitalized,
  columns,
  field,
  heading,
  link,
  panel,
  row,
  select,
  status,
} from "./controls.js";
import { h, renderView } from "./dom.js";
import { analyse, saveGame } from "./game.js";
import { clearMenu, Entry } from "./menu.js";
import { showTable } from "./table.js";

/** @typedef {import("./types.js").Shown} Shown */
/** @typedef {{player: number, entry: number, when: string, played: string, loss: string, points_lost: number}} Played */
/** @typedef {Played & {mark: string?, better: string?, reason: string?}} Decision */
/** @typedef {{plot: string, moments: {entry: number, x: number}[], decisions: Decision[], account: string[][], unseen: number}} Result */
/** @typedef {Shown & {seat: number?, is_over: boolean, review: Result?}} Reviewed */

const MARKS = /** @type {Record<string, string>} */ ({ inaccuracy: "?!", mistake: "?", blunder: "??" });

/** @type {(root: HTMLElement, game: string) => Promise<void>} */
export async function showReview(root, game) {
  await new Review(root, game, await call("review_view", { game })).open();
}

class Review {
  board = new Board();
  reviewing = new Search(() => this.render());
  search = new Search(() => this.render()); // for a play that is tried again
  seconds = 20;
  progress = { done: 0, total: 1 };
  /** @type {Decision?} */
  decision = null;
  /** @type {(Shown & {hexes: string[]})?} */
  shown = null;
  isAnswerShown = false;
  /** @type {Entry<import("./types.js").Entered & {words: string[]}>?} */
  retry = null;
  /** @type {Decision?} */
  verdict = null;

  /**
   * @param {HTMLElement} root
   * @param {string} game
   * @param {Reviewed} reviewed
   */
  constructor(root, game, reviewed) {
    this.root = root;
    this.game = game;
    this.reviewed = reviewed;
    this.seat = reviewed.seat ?? reviewed.review?.decisions[0]?.player ?? 0;
  }

  get decisions() {
    return this.reviewed.review?.decisions.filter((each) => each.player === this.seat) ?? [];
  }

  async open() {
    this.decision = this.shown = this.retry = null;
    this.render();
    if (this.decisions.length) await this.go(this.decisions[0]);
  }

  async run() {
    const { game, seconds } = this;
    await this.reviewing.run("review_run", { game, seconds }, (progress, isLast) => {
      this.progress = isLast ? { done: 0, total: 1 } : progress;
      this.render();
    });
    this.reviewed = await call("review_view", { game });
    await this.open();
  }

  /**
   * @param {Decision} decision
   * @param {boolean} better
   */
  async go(decision, better = false) {
    this.search.stop();
    this.shown = await call("review_board", { game: this.game, entry: decision.entry, better });
    Object.assign(this, { decision, isAnswerShown: better, retry: null, verdict: null });
    this.render();
    const current = this.root.querySelector('.decisions [aria-pressed="true"]');
    if (current instanceof HTMLElement) current.closest("ol")?.scrollTo(0, current.offsetTop - 70);
  }

  /** @param {Decision} decision */
  tryAgain({ entry }) {
    const params = { game: this.game, entry };
    this.retry = new Entry("retry_step", params, async ({ steps, menu }) => {
      this.search.stop();
      this.verdict = null;
      this.render();
      if (menu.options.length) return;
      await this.search.run("retry_answer", { ...params, steps }, (verdict) => {
        this.verdict = verdict;
      });
    });
    return this.retry.go([]);
  }

  render() {
    const { reviewed, game, decision, board } = this;
    const { review } = reviewed;
    const table = showTable(board, this.retry?.answer ?? this.shown ?? reviewed);
    if (!this.retry) clearMenu(board);
    board.mark("chosen", this.retry ? [] : (this.shown?.hexes ?? []));
    const actions = [
      button("Analyse", () => analyse(game, decision?.entry)),
      reviewed.seat !== null && !reviewed.is_over && link("Go on playing", `#/play/${game}`),
      button("Save", () => saveGame(game)),
    ];
    const right = review
      ? [
          h("section.panel.flush", {}, this.plotView(review)),
          panel(
            null,
            decision
              ? this.retry
                ? this.retryView(decision)
                : this.decisionView(decision)
              : status("No decision to review."),
          ),
          panel(null, this.listView()),
          this.accountView(review),
          h("details.panel", {}, h("summary", {}, "Review again"), h("div.stack", {}, this.startView())),
        ]
      : panel(null, status("See what each decision lost, and what was luck."), this.startView());
    renderView(this.root, heading("Review", actions), columns(table, board.element, right));
  }

  startView() {
    const { done, total } = this.progress;
    const setSeconds = (/** @type {string} */ value) => {
      this.seconds = Number(value);
    };
    const { isRunning } = this.reviewing;
    return [
      field(
        "Time",
        select(
          "Time",
          ["2", "20", "60", "120"].map((value) => [value, `${value} s`]),
          String(this.seconds),
          setSeconds,
        ),
      ),
      row(button("Review the game", () => this.run(), { class: "primary", disabled: isRunning })),
      isRunning && h("progress", { max: total, value: done, "aria-label": "Decisions judged" }),
    ];
  }

  /** @param {Result} review */
  plotView({ plot, moments }) {
    /** @param {Decision} decision */
    const place = ({ entry }) =>
      ([...moments].reverse().find((moment) => moment.entry <= entry) ?? moments[0]).x;
    /**
     * The decisions' list does the same for the keyboard.
     * @param {MouseEvent} event
     */
    const onclick = (event) => {
      const { left, width } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
      const distance = (/** @type {Decision} */ each) =>
        Math.abs(place(each) - (event.clientX - left) / width);
      const [nearest] = this.decisions.sort((one, other) => distance(one) - distance(other));
      return nearest && this.go(nearest);
    };
    /** @param {Decision} decision */
    const at = (decision) => ({ style: { left: `${100 * place(decision)}%` }, "aria-hidden": true });
    return h(
      "div.plot",
      { onclick },
      h("img", {
        src: `data:image/svg+xml,${encodeURIComponent(plot)}`,
        alt: "Each player's chance of winning through the game",
      }),
      this.decision && h("span.now", at(this.decision)),
      this.decisions.map((each) => each.mark && h(`span.mark.${each.mark}`, at(each), MARKS[each.mark])),
    );
  }

  /** @param {Decision} decision */
  stepsView(decision) {
    const { decisions } = this;
    const index = decisions.indexOf(decision);
    const mistake = [...decisions.slice(index + 1), ...decisions.slice(0, index)].find((each) => each.mark);
    /** @type {(text: string, target?: Decision) => import("./dom.js").Tag} */
    const step = (text, target) => button(text, () => target && this.go(target), { disabled: !target });
    return row(
      step("Previous", decisions[index - 1]),
      step("Next", decisions[index + 1]),
      step("Next mistake", mistake),
    );
  }

  /** @param {Decision} decision */
  decisionView(decision) {
    const { when, played, loss, better, reason, mark } = decision;
    const toggle = () => this.go(decision, !this.isAnswerShown);
    return [
      this.stepsView(decision),
      status(`${when}: ${played}`),
      h(
        "p",
        { class: mark && "bad" },
        better ? `It ${loss.replace("+/-", "±")}.` : "No better play was found.",
      ),
      better &&
        row(
          button("Try again", () => this.tryAgain(decision), { class: "primary" }),
          button("Show the better play", toggle, { "aria-pressed": this.isAnswerShown }),
        ),
      this.isAnswerShown && h("p.hint", {}, h("b", {}, capitalized(better ?? "")), ". ", reason),
    ];
  }

  /** @param {Decision} decision */
  retryView(decision) {
    const { retry, verdict } = this;
    const lost = verdict?.better ? `It ${verdict.loss.replace("+/-", "±")}.` : "No better play was found.";
    const asking = this.search.isRunning ? "Judging…" : `${decision.when}: find a better play.`;
    return [
      status(verdict ? `${verdict.mark ? "Not yet." : "Good."} ${lost}` : asking, {
        class: verdict && (verdict.mark ? "bad" : "good"),
      }),
      h("p", {}, capitalized(retry?.answer?.words.join(", ") ?? "")),
      retry?.menu(this.board),
      row(
        retry?.buttons(),
        button("Show the better play", () => this.go(decision, true)),
      ),
      this.stepsView(decision),
    ];
  }

  listView() {
    const seats = this.reviewed.table.players.map((player, seat) => [String(seat), player.name]);
    const setSeat = (/** @type {string} */ seat) => {
      this.seat = Number(seat);
      return this.open();
    };
    const items = this.decisions.map((each) => {
      const mark =
        each.mark && h(`span.mark.${each.mark}`, { role: "img", "aria-label": each.mark }, MARKS[each.mark]);
      const loss = each.points_lost >= 0.05 && `−${each.points_lost.toFixed(1)}`;
      const content = [
        h("small", {}, each.when.replace("Round ", "R")),
        h("span", {}, each.played),
        mark,
        h("b", {}, loss),
      ];
      return h(
        "li",
        {},
        button(content, () => this.go(each), { "aria-pressed": each === this.decision }),
      );
    });
    return [
      field("Decisions of", select("Decisions of", seats, String(this.seat), setSeat)),
      h("ol.decisions", {}, items),
    ];
  }

  /** @param {Result} review */
  accountView({ account, unseen }) {
    const rows = account[0].map((title, line) =>
      h(
        "tr",
        {},
        h("th", { scope: "row" }, title),
        account.slice(1).map((player) => h(line ? "td" : "th", {}, player[line])),
      ),
    );
    return h(
      "details.panel",
      {},
      h("summary", {}, "Skill and luck"),
      h(
        "div.scroll",
        { tabindex: 0, role: "group", "aria-label": "Points of lead" },
        h("table.account", {}, h("tbody", {}, rows)),
      ),
      unseen > 0 &&
        h("p.note", {}, `Decisions left out, since their player's cards were not all seen: ${unseen}.`),
    );
  }
}
