// The market and the players' figures, and plans in words.

import { about } from "./api.js";
import { capitalized, goodIcon, panel } from "./controls.js";
import { h } from "./dom.js";

/** @typedef {import("./board.js").Board} Board */
/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./types.js").Line} Line */
/** @typedef {import("./types.js").Player} Player */

/** @param {Player} player */
export const seatBadge = ({ fill, ink, name }) =>
  h("span.seat", { style: { background: fill, color: ink }, "aria-hidden": true }, [...name][0]);

/** @param {import("./types.js").Goods} goods */
const goodsView = (goods) =>
  Object.entries(goods).map(([good, count]) => h("span.count", {}, goodIcon(good), count));

/** @param {Player} player */
function playerView(player) {
  const held = Object.values(player.hold).reduce((sum, count) => sum + count, 0);
  const stocked = Object.entries(player.depots).filter(([, goods]) => Object.keys(goods).length);
  const role = player.character ?? player.team;
  const figures = [
    `Airship ${player.airship}`,
    `train ${player.train}`,
    `◆ ${player.diamonds}/${player.diamond_limit ?? 0}`,
    player.tokens && `tokens ${player.tokens}`,
  ];
  return h(
    "li.player",
    { "aria-current": player.is_acting },
    h(
      "div.name",
      {},
      seatBadge(player),
      h("b", {}, player.name, role && h("small", {}, ` ${capitalized(role)}`)),
      h("span.cash", {}, `$${player.cash}`, h("small", {}, ` · ${player.score} pts`)),
    ),
    h("div", {}, figures.filter(Boolean).join(" · ")),
    h("div", {}, `Hold ${held}/${player.capacity ?? 0} `, goodsView(player.hold)),
    stocked.map(([at, goods]) => h("div", {}, `Depot ${at} `, goodsView(goods))),
    player.cards.length > 0 &&
      h(
        "div.laid",
        {},
        player.cards.map((card) => h("span.chip", {}, card)),
      ),
  );
}

/**
 * Puts the picture on the board, and returns the panels that go beside it.
 * @type {(board: Board, shown: import("./types.js").Shown) => Child}
 */
export function showTable(board, { picture, table }) {
  board.show(picture);
  board.mark(
    "mover",
    table.players.flatMap((player) => (player.is_acting && player.ship ? [player.ship] : [])),
  );
  const prices = table.market.map(({ good, price, tiles }) =>
    h(
      "li",
      {},
      goodIcon(good, false),
      h("span", {}, good, tiles > 0 && h("small", {}, ` ${tiles} face up`)),
      h("b", {}, `$${price}`),
    ),
  );
  const abilities = table.players.flatMap(({ name, ability, special }) =>
    special ? [h("h3", {}, name), h("p", {}, ability && `${ability}. `, `Special card: ${special}.`)] : [],
  );
  return [
    panel(`Round ${table.round} of ${about.rounds}`, h("ul.market", {}, prices)),
    h("section.panel.flush", { "aria-label": "Players" }, h("ul", {}, table.players.map(playerView))),
    abilities.length > 0 && h("details.panel", {}, h("summary", {}, "Abilities"), abilities),
  ];
}

/** @param {import("./types.js").TurnWords[]} turns */
export function turnsView(turns) {
  const items = turns.map(({ card, steps }) =>
    h("li", {}, card && h("span.chip", {}, card), h("span", {}, capitalized(steps.join(", ")) || "—")),
  );
  return h("ol.turns", {}, items);
}

/** @param {Line} line */
export function chanceView({ win_chance, win_error, lead, simulations, exact }) {
  const error = simulations ? ` ± ${Math.max(0.1, 100 * win_error).toFixed(1)}` : exact ? " exact" : "";
  return h(
    "span.chance",
    {},
    h("b", {}, `${(100 * win_chance).toFixed(1)}%`),
    h("small", {}, `${error} to win · lead ${lead < 0 ? "−" : "+"}${Math.abs(lead).toFixed(1)}`),
    h("span.bar", { style: { "--share": `${100 * win_chance}%` } }),
  );
}

/** @param {string[]} reasons */
export const reasonsView = (reasons) =>
  h(
    "ul.reasons",
    {},
    reasons.map((reason) => h("li", {}, reason.replace("+/-", "±"))),
  );
