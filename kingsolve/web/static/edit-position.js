// The editor of a position: pieces by clicks on the board, and the figures beside it.

import { about } from "./api.js";
import { Board } from "./board.js";
import {
  button,
  capitalized,
  choices,
  columns,
  field,
  goodIcon,
  numberInput,
  panel,
  range,
  row,
  select,
  textInput,
} from "./controls.js";
import { h } from "./dom.js";
import { seatBadge } from "./table.js";

/** @typedef {import("./edit.js").Change} Change */
/** @typedef {import("./types.js").Goods} Goods */
/** @typedef {{name: string, at: string, demand: number, room: number, tile: string?}} City */
/** @typedef {{cities: City[], factories: Goods, tracks: {cities: string[], hexes: string[]}[]}} Places */
/** @typedef {{prices: number[], tile_demand: number, start_cash: number, deck: Goods, discard: Goods}} Numbers */
/** @typedef {import("./types.js").Shown & Places & Numbers & {phase: string, start_player: number, to_plan: number}} View */

const ADVICE = /** @type {Record<string, string>} */ ({
  Airship: "Click the hex that the airship is on.",
  Depots: "Click a rail hex to place a depot, and again to remove it.",
  Link: "Click a city, each hex of Eva's link, and the other city. A click on a laid link removes it.",
  count: "Click each factory that has so many goods, and each city that has so much room.",
  tile: "Click a city to put this tile on it, and again to take it off.",
});

/** @param {import("./edit.js").Editing<View>} editing */
export function positionEditor(editing) {
  const board = new Board();
  const tool = { name: "Airship", seat: 0, count: 0, good: "", link: /** @type {string[]} */ ([]) };
  const player = () => editing.view.table.players[tool.seat];

  /** @param {() => Change[] | undefined} changes */
  const change = (changes) =>
    editing.edit("set_position", () => {
      const list = changes();
      return list && { changes: list, revision: editing.view.revision };
    });
  /** @type {(path: Change["path"], value: unknown) => Promise<unknown>} */
  const set = (path, value) => change(() => [{ path, value }]);

  /** @param {Partial<typeof tool>} next */
  function use(next) {
    Object.assign(tool, { link: [] }, next);
    editing.show();
  }

  /** @type {(at: string, used: typeof tool) => Change[] | undefined} */
  function changesAt(at, { name, seat, count, good }) {
    const { cities, factories, table, tile_demand } = editing.view;
    const city = cities.find((each) => each.at === at);
    if (name === "Airship") return [{ path: ["players", seat, "ship"], value: at }];
    if (name === "Depots")
      return [{ path: ["players", seat, "depots", at], value: at in table.players[seat].depots ? null : {} }];
    if (name === "Link") return linkChanges(at, city);
    if (name === "count" && at in factories) return [{ path: ["factories", at], value: count }];
    if (name === "count") return city && [{ path: ["cities", city.name, "room"], value: count }];
    return (
      city && [
        { path: ["cities", city.name], value: city.tile === good ? null : { tile: good, room: tile_demand } },
      ]
    );
  }

  /** @type {(at: string, city?: City) => Change[] | undefined} */
  function linkChanges(at, city) {
    const { cities, tracks } = editing.view;
    const [start, ...hexes] = tool.link;
    const first = cities.find((each) => each.at === start);
    if (!first && !city)
      return [{ path: ["tracks"], value: tracks.filter((track) => !track.hexes.includes(at)) }];
    tool.link = city ? (hexes.length ? [] : [at]) : [...tool.link, at];
    if (first && city && hexes.length)
      return [{ path: ["tracks"], value: [...tracks, { cities: [first.name, city.name], hexes }] }];
  }

  board.onPick = (at) => {
    const used = { ...tool };
    if (tool.name === "Airship" && !Object.keys(player().depots).length) tool.name = "Depots";
    return change(() => changesAt(at, used));
  };

  /**
   * A button for each good that adds one, and one that takes one away.
   * @type {(label: string, path: Change["path"], goods: () => Goods) => import("./dom.js").Tag}
   */
  function goodsEditor(label, path, goods) {
    /** @type {(good: string, more: number) => Promise<unknown>} */
    const add = (good, more) =>
      change(() => [{ path, value: { ...goods(), [good]: Math.max(0, (goods()[good] ?? 0) + more) } }]);
    const steppers = Object.keys(about.goods).map((good) => {
      const count = goods()[good] ?? 0;
      return h(
        "span.stepper",
        { class: count > 0 && "filled" },
        button([goodIcon(good, false), count], () => add(good, 1), {
          "aria-label": `More ${good}, now ${count}`,
          title: `One more ${good}`,
        }),
        button("−", () => add(good, -1), { "aria-label": `Less ${good}`, disabled: !count }),
      );
    });
    return h("div.goods", { role: "group", "aria-label": label }, steppers);
  }

  /**
   * The faults of a field, shown under it.
   * @param {string} name
   */
  const faultsAt = (name) =>
    h(
      "div",
      {},
      editing.view.faults.map((fault) => fault.field.startsWith(name) && h("p.bad", {}, fault.text)),
    );

  function playerView() {
    const { seat } = tool;
    const { name, character, cash, tokens, airship, train, depots } = player();
    const own = ["players", seat];
    const characters = [
      ["", "None (basic game)"],
      ...about.characters.map((each) => [each, capitalized(each)]),
    ];
    /** @param {string} value */
    const setCharacter = (value) =>
      change(() => [
        { path: [...own, "character"], value: value || null },
        ...["team", "tokens"].map((key) => ({ path: [...own, key], value: null })),
        { path: ["start_player"], value: null },
      ]);
    /** @param {string} at */
    const depotView = (at) => {
      const remove = button(`${at} ×`, () => set([...own, "depots", at], null), {
        class: "quiet",
        "aria-label": `Remove the depot at ${at}`,
      });
      return h(
        "div.field",
        {},
        remove,
        goodsEditor(
          `Depot ${at}`,
          [...own, "depots", at],
          () => editing.view.table.players[seat].depots[at] ?? {},
        ),
      );
    };
    const tools = [
      "Airship",
      "Depots",
      ...(character === "eva" || editing.view.tracks.length ? ["Link"] : []),
    ];
    return h(
      "div.stack",
      { key: seat },
      field(
        "Place",
        choices("Place", tools, tool.name, (name) => use({ name })),
      ),
      field(
        "Name",
        textInput("Name", name, (value) => set([...own, "name"], value)),
      ),
      field("Character", select("Character", characters, character ?? "", setCharacter)),
      field(
        "Cash",
        numberInput("Cash", cash, (value) => set([...own, "cash"], value)),
      ),
      character &&
        field(
          "Tokens",
          numberInput("Tokens", tokens, (value) => set([...own, "tokens"], value)),
        ),
      field(
        "Airship",
        choices("Airship level", range(1, about.levels), airship, (value) => set([...own, "airship"], value)),
      ),
      field(
        "Train",
        choices("Train level", range(1, about.levels), train, (value) => set([...own, "train"], value)),
      ),
      field(
        "Hold",
        goodsEditor("Hold", [...own, "hold"], () => editing.view.table.players[seat].hold),
      ),
      faultsAt(`players[${seat}].hold`),
      Object.keys(depots).map(depotView),
    );
  }

  function playersView() {
    const { players } = editing.view.table;
    const seats = range(0, players.length - 1);
    const add = () => set(["players", players.length], { cash: editing.view.start_cash });
    const shifted = (/** @type {number} */ seat) =>
      seat === tool.seat ? null : seat - Number(seat > tool.seat);
    const remove = () =>
      change(() => [
        { path: ["players", tool.seat], value: null },
        { path: ["to_plan"], value: shifted(editing.view.to_plan) },
        { path: ["start_player"], value: players[0].team ? null : shifted(editing.view.start_player) },
      ]);
    return panel(
      null,
      choices(
        "Player",
        seats,
        tool.seat,
        (seat) => use({ seat, name: "Airship" }),
        (seat) => [seatBadge(players[seat]), players[seat].name],
      ),
      playerView(),
      row(
        button("Add a player", add, { disabled: !about.players.includes(players.length + 1) }),
        button("Remove this player", remove, { disabled: !about.players.includes(players.length - 1) }),
      ),
    );
  }

  function planningView() {
    const keys = ["phase", "turn", "to_move", "stage", "pending"].map((key) => [key]);
    const laid = editing.view.table.players.flatMap((_, seat) =>
      ["cards", "extra_cards", "diamonds", "owes"].map((key) => ["players", seat, key]),
    );
    const restart = () => change(() => [...keys, ...laid].map((path) => ({ path, value: null })));
    return [
      h("p.note", {}, "This position is not at the start of planning."),
      row(button("Take the cards back", restart)),
    ];
  }

  function tableView() {
    const { table, prices, phase, start_player, to_plan } = editing.view;
    const names = table.players.map((each, seat) => [String(seat), each.name]);
    /** @type {(label: string, key: string, seat: number) => import("./dom.js").Tag} */
    const seatField = (label, key, seat) =>
      field(
        label,
        select(label, names, String(seat), (value) => set([key], Number(value))),
      );
    const faceUp = () =>
      Object.fromEntries(editing.view.table.market.map(({ good, tiles }) => [good, tiles]));
    const priceRows = table.market.map(({ good, price }) =>
      h(
        "div.field",
        {},
        h("span", {}, goodIcon(good, false), good),
        choices(`Price of ${good}`, prices, price, (value) => set(["market", "prices", good], value)),
      ),
    );
    return [
      panel(
        null,
        field(
          "Round",
          choices("Round", range(1, about.rounds), table.round, (round) => set(["round"], round)),
        ),
        seatField("Advise", "to_plan", to_plan),
        !table.players[0].team && seatField("Starts", "start_player", start_player),
        (phase !== "planning" || table.players.some((each) => each.cards.length)) && planningView(),
      ),
      panel(
        "Market",
        priceRows,
        h("h3", {}, "Face-up tiles"),
        goodsEditor("Face-up tiles", ["market", "face_up"], faceUp),
        faultsAt("market"),
        h(
          "details",
          {},
          h("summary", {}, "Piles, which follow from the prices"),
          h("h3", {}, "Deck"),
          goodsEditor("Deck", ["market", "deck"], () => editing.view.deck),
          h("h3", {}, "Discard pile"),
          goodsEditor("Discard pile", ["market", "discard"], () => editing.view.discard),
        ),
      ),
    ];
  }

  function brushesView() {
    const pickCount = (/** @type {number} */ count) => use({ name: "count", count });
    return panel(
      "Factories and cities",
      h("h3", {}, "A factory's goods, or a city's room"),
      row(
        choices("Goods or room", range(0, 9), tool.name === "count" && tool.count, pickCount),
        numberInput("Another number", tool.count, pickCount),
      ),
      h("h3", {}, "A city's tile"),
      row(
        choices(
          "City tile",
          Object.keys(about.goods),
          tool.name === "tile" && tool.good,
          (good) => use({ name: "tile", good }),
          goodIcon,
        ),
      ),
    );
  }

  return () => {
    const { picture, table, faults } = editing.view;
    tool.seat = Math.min(tool.seat, table.players.length - 1);
    board.show(picture);
    board.mark(
      "fault",
      faults.flatMap((fault) => fault.hexes),
    );
    board.mark("chosen", tool.link);
    const advice = h("p.hint.advice", { role: "status" }, ADVICE[tool.name]);
    const verdict = h("div.panel.stuck", { tabindex: 0 }, editing.faults());
    return columns([brushesView(), tableView()], board.element, [advice, playersView(), verdict]);
  };
}
