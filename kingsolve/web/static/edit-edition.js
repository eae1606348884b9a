// The editor of an edition: a form for the numbers on the cards and boards.

import { about } from "./api.js";
import { button, capitalized, field, numberInput, panel, range, row, textInput } from "./controls.js";
import { h } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./edit.js").Change["path"]} Path */
/** @typedef {{edition: Record<string, any>, assumed: string[]}} View */

/** @type {Record<string, string>} */
const WORDS = {
  deck_per_good: "Tiles of each good in the deck",
  spare_per_good: "Tiles of each good set aside",
  tile_demand: "Goods that a tile asks for",
  start: "Starting cash",
  reginald_start: "Reginald's starting cash",
  shared_depot: "Depot beside a rival's",
  victor_discount: "Victor's discount",
  track_hex: "A hex of Eva's link",
  ezekiel: "Ezekiel's fee",
};

/** @param {string} key */
const words = (key) => WORDS[key] ?? capitalized(key.replaceAll("_", " "));

/** @param {import("./edit.js").Editing<View>} editing */
export function editionEditor(editing) {
  /** @type {(path: Path, value: unknown) => Promise<unknown>} */
  const set = (path, value) =>
    editing.edit("set_edition", () => ({ changes: [{ path, value }], revision: editing.view.revision }));

  /** @type {(label: string, ...path: Path) => Child} */
  function number(label, ...path) {
    const { edition, assumed, faults } = editing.view;
    const name = path
      .map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`))
      .join("")
      .slice(1);
    const isAssumed = assumed.includes(name);
    const isWrong = faults.some(
      (fault) => fault.part === "edition" && fault.field !== "cards" && name.startsWith(fault.field),
    );
    const value = path.reduce((/** @type {any} */ inner, key) => inner[key], edition);
    const input = numberInput(label + (isAssumed ? ", assumed" : ""), value, (next) => set(path, next), {
      "aria-invalid": isWrong,
    });
    return h("span.number", { class: isAssumed && "assumed" }, input);
  }

  /** @type {(title: string, section: string, ...children: Child[]) => Child} */
  const part = (title, section, ...children) =>
    panel(
      title,
      children,
      editing.view.faults.map(
        (fault) => fault.part === "edition" && fault.field.startsWith(section) && h("p.bad", {}, fault.text),
      ),
    );

  /** @type {(head: Child[], rows: Child[][]) => Child} */
  const table = (head, rows) =>
    h(
      "table.numbers",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          head.map((cell) => h(cell ? "th" : "td", {}, cell)),
        ),
      ),
      h(
        "tbody",
        {},
        rows.map(([first, ...cells]) =>
          h(
            "tr",
            {},
            h("th", { scope: "row" }, first),
            cells.map((cell) => h("td", {}, cell)),
          ),
        ),
      ),
    );

  /** @type {(title: string, label: string, path: Path, first?: number) => Child[]} */
  const byLevel = (title, label, path, first = 1) => [
    title,
    ...range(first, about.levels).map((level) => number(`${label}, level ${level}`, ...path, level - first)),
  ];

  /** @type {(section: string, keys: string[]) => Child} */
  const singles = (section, keys) =>
    keys.map((key) =>
      h(
        "div.field.wide",
        {},
        h("span", { "aria-hidden": true }, words(key)),
        number(`${words(key)} (${section})`, section, key),
      ),
    );

  function cardsView() {
    /** @type {{id: string}[]} */
    const cards = editing.view.edition.cards;
    const rows = cards.map(({ id }, index) => [
      textInput(`Name of card ${index + 1}`, id, (name) => set(["cards", index, "id"], name)),
      ...["order", "speed", "diamonds"].map((key) => number(`Card ${id}, ${key}`, "cards", index, key)),
      button("×", () => set(["cards", index], null), { class: "quiet", "aria-label": `Remove card ${id}` }),
    ]);
    const add = () =>
      set(["cards", cards.length], {
        id: `card${cards.length + 1}`,
        order: cards.length + 1,
        speed: 1,
        diamonds: 0,
      });
    return part(
      "Movement cards",
      "cards",
      table(["Card", "Order", "Speed", "Diamonds", ""], rows),
      row(button("Add a card", add)),
    );
  }

  /** @param {string} team */
  function shipView(team) {
    const name = words(team);
    const special = editing.view.edition.ships[team].special && [
      h("span", { "aria-hidden": true }, "Special card's order"),
      number(`${name}, special card's order`, "ships", team, "special", "order"),
      h("span", { "aria-hidden": true }, "and diamonds"),
      number(`${name}, special card's diamonds`, "ships", team, "special", "diamonds"),
    ];
    const rows = [
      byLevel("Hold", `${name}, hold`, ["ships", team, "hold"]),
      byLevel("Diamonds", `${name}, diamonds`, ["ships", team, "diamonds"]),
    ];
    return part(
      `${name} airship`,
      `ships.${team}`,
      table(["Level", ...range(1, about.levels)], rows),
      special && row(special),
    );
  }

  return () => {
    const { edition, assumed } = editing.view;
    /** @param {string} text */
    const setTrack = (text) =>
      set(
        ["market", "track"],
        (text.match(/[^\s,$]+/g) ?? []).map((each) => (/^\d+$/.test(each) ? Number(each) : each)),
      );
    const kinds = ["airship", "train"];
    return h(
      "div.page.masonry",
      {},
      panel(
        null,
        field(
          "Name",
          textInput("Name of the edition", edition.name, (name) => set(["name"], name)),
        ),
        h(
          "p",
          {},
          `${assumed.length} numbers are assumed, not read from a real copy. They have a dashed frame and a question mark. Replace them with those in your box.`,
        ),
        editing.faults(),
      ),
      cardsView(),
      part(
        "Market",
        "market",
        field("Prices", textInput("Prices, lowest first", edition.market.track.join(" "), setTrack)),
        singles("market", ["deck_per_good", "spare_per_good", "tile_demand"]),
      ),
      part(
        "Upgrade prices",
        "upgrades",
        table(
          ["Level", ...range(2, about.levels)],
          kinds.map((kind) => byLevel(words(kind), `Price of the ${kind}`, ["upgrades", kind], 2)),
        ),
      ),
      Object.keys(edition.ships).map(shipView),
      part("Dollars", "money", singles("money", Object.keys(edition.money))),
      part(
        "Points",
        "points",
        singles("points", ["dollar", "depot"]),
        table(
          ["Level", ...range(1, about.levels)],
          kinds.map((kind) => byLevel(words(kind), `Points for the ${kind}`, ["points", kind])),
        ),
      ),
    );
  };
}
