// The view of one game, against the bots or at a real table.

import { about, call, Refusal, Search } from "./api.js";
import { Board } from "./board.js";
import { button, capitalized, columns, heading, link, panel, row, status } from "./controls.js";
import { h, renderView } from "./dom.js";
import { download } from "./files.js";
import { menuView, NO_MENU } from "./menu.js";
import { chanceView, reasonsView, showTable, turnsView } from "./table.js";

/**
 * @typedef {object} Progress
 * @property {boolean} is_playable
 * @property {string} revision
 * @property {string} status
 * @property {string} you
 * @property {boolean} has_bots
 * @property {boolean} waits A bot or chance is next.
 * @property {boolean} has_hint
 * @property {boolean} is_over
 * @property {import("./types.js").Menu} menu
 * @property {string[]} planned
 * @property {string[]} log
 * @property {string} file
 */
/** @typedef {import("./types.js").Shown & Progress} Game */
/** @typedef {{step: string?, hex: string?, line: import("./types.js").Line?}} Hint */

/**
 * @param {string} game
 * @param {number} [entry]
 */
export async function analyse(game, entry) {
  location.hash = `#/analyse/${(await call("draft_from_game", { game, entry })).id}`;
}

/** @param {string} game */
export async function saveGame(game) {
  if ((await download("game_file", { game })).is_cut) {
    throw new Refusal(
      "The saved file stops at the start of this round, since the bots' cards are still face down.",
    );
  }
}

/** @type {(root: HTMLElement, id: string) => Promise<void>} */
export async function showGame(root, id) {
  /** @type {Game} */
  let game = await call("game_view", { game: id });
  if (!game.is_playable && !game.status) return location.replace(`#/review/${id}`);
  if (!game.is_playable) {
    const command = h("code", {}, `kingsolve play "${game.file}"`);
    const why = h("div.page", {}, panel(null, status(game.status), command));
    return renderView(root, heading("Play", link("Review", `#/review/${id}`)), why);
  }
  const board = new Board();
  const bots = new Search(show);
  const advice = new Search(show);
  /** @type {string[]} */
  let picks = [];
  /** @type {Hint?} */
  let hint = null;

  /** @param {Game} next */
  function update(next) {
    if (next.revision !== game.revision) hint = null;
    if (!next.menu.trail.length) picks = [];
    game = next;
    show();
  }

  const advance = () => game.waits && bots.run("game_advance", { game: id }, update);

  /** @type {(method: string, params?: {picks?: string[], text?: string}) => Promise<void>} */
  async function change(method, params = {}) {
    advice.stop();
    try {
      const next = await call(method, { game: id, revision: game.revision, ...params });
      picks = params.picks ?? [];
      update(next);
    } catch (error) {
      if (error instanceof Refusal) update(await call("game_view", { game: id }));
      throw error;
    } finally {
      advance();
    }
  }

  async function askHint() {
    await advice.run("game_hint", { game: id }, (answer) => {
      hint = answer;
    });
    update(await call("game_view", { game: id }));
  }

  /** @param {SubmitEvent} event */
  async function correct(event) {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    await change("game_correct", { text: String(new FormData(form).get("text")) });
    form.reset();
  }

  function adviceView() {
    const { line, step } = hint ?? {};
    const go = button("Play it", () => change("game_play_planned"), { class: "primary" });
    return [
      step && h("p.hint", {}, capitalized(step)),
      game.planned.length > 0 &&
        h("div.hint.planned", {}, h("span", {}, capitalized(game.planned.join(", "))), go),
      line && [
        h("div.line", {}, h("span.cards", {}, "The plan"), chanceView(line)),
        turnsView(line.turns),
        reasonsView(line.reasons),
      ],
    ];
  }

  function show() {
    const table = showTable(board, game);
    board.mark("chosen", hint?.hex ? [hint.hex] : []);
    const isBusy = bots.isRunning || game.waits;
    const menu = menuView(board, isBusy ? NO_MENU : game.menu, picks, (next) =>
      change("game_step", { picks: next }),
    );
    const log = [...game.log].reverse().map((line) => h("li", {}, line));
    const words = h("input", {
      name: "text",
      "aria-label": "Correction",
      placeholder: "Blue cash 12",
      autocomplete: "off",
    });
    const review = link("Review", `#/review/${id}`, { class: game.is_over && "primary" });
    renderView(
      root,
      heading(
        `You are ${game.you}, ${game.has_bots ? "against the bots" : "at a real table"}`,
        button("Analyse", () => analyse(id)),
        review,
        button("Save", () => saveGame(id)),
      ),
      columns(table, board.element, [
        panel(
          null,
          h("div.search", { class: (bots.isRunning || advice.isRunning) && "running" }, status(game.status)),
          menu,
          row(
            button("Undo", () => change("game_undo"), { disabled: bots.isRunning }),
            button("Hint", askHint, { disabled: isBusy || !game.has_hint || advice.isRunning }),
            game.waits && !bots.isRunning && button("Go on", advance, { class: "primary" }),
          ),
          h("div.stack", { "aria-live": "polite" }, adviceView()),
        ),
        panel(
          "So far",
          h("ol.log", { tabindex: 0, "aria-label": "The steps so far, the latest first" }, log),
        ),
        h(
          "details.panel",
          {},
          h("summary", {}, "Correct the position"),
          h("form.row", { onsubmit: correct }, words, h("button", { disabled: isBusy }, "Correct")),
          reasonsView(about.corrections),
        ),
        h(
          "details.panel",
          {},
          h("summary", {}, "Go on in the terminal"),
          h("code", {}, `kingsolve ${game.has_bots ? "play" : "table"} "${game.file}"`),
        ),
      ]),
    );
  }
  show();
  await advance();
}
