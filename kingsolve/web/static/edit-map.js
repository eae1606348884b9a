// The editor of a map: painting its boards, and turning and joining them.

import { about } from "./api.js";
import { Board } from "./board.js";
import {
  button,
  choices,
  columns,
  field,
  goodIcon,
  numberInput,
  panel,
  row,
  select,
  textInput,
} from "./controls.js";
import { h } from "./dom.js";
import { download } from "./files.js";

/** @typedef {{name: string, at: string, wants: string, demand: number}} City */
/** @typedef {{picture: import("./types.js").Picture, name: string, boards: {name: string, hexes: string[]}[], cities: City[]}} View */

const ADVICE = /** @type {Record<string, string>} */ ({
  city: "Click a hex for the city, then type its name.",
  factory: "Click a hex for the factory.",
  Rail: "Click the rail's start, each bend and its end: a city, a place off the edge, or a hex twice.",
  Land: "Click a hex to clear it, or a place off the edge to add a hex.",
  "No hex": "Click a hex to cut it out of its board.",
  Board: "Click a board to choose it. Then turn it, or click off the edge to fit it there.",
});
const NUDGES = /** @type {const} */ ([
  [3, "←", "left"],
  [4, "↖", "up left"],
  [5, "↗", "up right"],
  [2, "↙", "down left"],
  [1, "↘", "down right"],
  [0, "→", "right"],
]);

/** @param {import("./edit.js").Editing<View>} editing */
export function mapEditor(editing) {
  const board = new Board();
  const tool = { name: "city", good: "chemicals", board: 0, city: "", corners: /** @type {string[]} */ ([]) };
  editing.onUndo = () => use({});

  /** @param {Partial<typeof tool>} next */
  function use(next) {
    Object.assign(tool, { corners: [] }, next);
    editing.show();
  }

  /** @param {object} params */
  const changeBoard = (params) => {
    use({ name: "Board" });
    return editing.edit("change_board", () => ({ board: tool.board, ...params }));
  };

  /** @param {string} at */
  async function layRail(at) {
    const before = tool.corners;
    if (at === before[before.length - 1]) return use({});
    const corners = [...before, at];
    const isEnd = at.includes(",") || editing.view.cities.some((city) => city.at === at);
    use({ corners: before.length && isEnd ? [] : corners });
    if (!before.length) return;
    await editing
      .edit("lay_rail", () => ({ corners }))
      .catch((error) => {
        use({ corners: before });
        throw error;
      });
  }

  board.onPick = async (at) => {
    const { name, good } = tool;
    if (name === "Rail") return layRail(at);
    if (name === "Board") {
      const index = editing.view.boards.findIndex((each) => each.hexes.includes(at));
      return index < 0 ? changeBoard({ to: at }) : use({ board: index });
    }
    const known = editing.view.cities.map((city) => city.name);
    await editing.edit("paint", () => ({ at, good, cell: { Land: "land", "No hex": "hole" }[name] ?? name }));
    const added = name === "city" && editing.view.cities.find((city) => !known.includes(city.name));
    if (added) use({ city: added.at });
    const input = added && document.getElementById(`city-${added.at}`);
    if (input instanceof HTMLInputElement) {
      input.focus();
      input.select();
    }
  };

  /** @param {City} city */
  function cityView({ name, at, wants, demand }) {
    /** @param {object} keys */
    const set = (keys) => editing.edit("paint", () => ({ at, cell: "city", good: wants, ...keys }));
    return h(
      "li",
      { key: at },
      h("span.chip", {}, at),
      textInput(`Name of the city on ${at}`, name, (name) => set({ name }), { id: `city-${at}` }),
      goodIcon(wants),
      numberInput(`Demand of ${name}`, demand, (demand) => set({ demand }), { min: 1 }),
    );
  }

  function paintView() {
    /** @type {(label: string, name: string) => import("./dom.js").Tag} */
    const byGood = (label, name) =>
      field(
        label,
        choices(
          label,
          Object.keys(about.goods),
          tool.name === name && tool.good,
          (good) => use({ name, good }),
          goodIcon,
        ),
      );
    return panel(
      "Paint",
      byGood("City wants", "city"),
      byGood("Factory", "factory"),
      field(
        "Tool",
        choices("Tool", ["Rail", "Land", "No hex", "Board"], tool.name, (name) => use({ name })),
      ),
      h(
        "p.note.key",
        {},
        Object.keys(about.goods).map((good) => h("span", {}, goodIcon(good, false), good)),
      ),
    );
  }

  function boardsView() {
    const { name, boards } = editing.view;
    /** @param {string} name */
    const add = async (name) => {
      await editing.edit("add_board", () => (name ? { name } : undefined));
      use({ name: "Board", board: editing.view.boards.length - 1 });
    };
    const names = boards.map((each, index) => [String(index), `${index + 1}. ${each.name}`]);
    return panel(
      "Boards",
      field(
        "Map",
        textInput("Name of the map", name, (name) => editing.edit("rename_map", () => ({ name }))),
      ),
      select("Add a board", [["", "Add a board…"], ...about.boards.map((each) => [each])], "", add),
      field(
        "Chosen",
        select("Chosen board", names, String(tool.board), (index) =>
          use({ name: "Board", board: Number(index) }),
        ),
      ),
      field(
        "Its name",
        textInput("Name of the board", boards[tool.board].name, (name) => changeBoard({ name })),
      ),
      row(
        button("↺ Turn left", () => changeBoard({ turn: -1 })),
        button("↻ Turn right", () => changeBoard({ turn: 1 })),
      ),
      h(
        "div.choices",
        { role: "group", "aria-label": "Move the board" },
        NUDGES.map(([nudge, arrow, words]) =>
          button(arrow, () => changeBoard({ nudge }), { "aria-label": `Move ${words}` }),
        ),
      ),
      row(
        button("Save board", () =>
          download("draft_file", { draft: editing.draft, part: "board", board: tool.board }),
        ),
        button("Remove", () => changeBoard({ remove: true }), { disabled: boards.length === 1 }),
      ),
    );
  }

  return () => {
    const { picture, boards, cities, faults } = editing.view;
    tool.board = Math.min(tool.board, boards.length - 1);
    board.show(picture);
    board.mark(
      "fault",
      faults.flatMap((fault) => (fault.part === "map" ? fault.hexes : [])),
    );
    board.mark("chosen", tool.name === "Board" ? boards[tool.board].hexes : tool.corners);
    // The newest city stands beside the board, so that its name is typed in view.
    const newest = cities.find((city) => tool.name === "city" && city.at === tool.city);
    const others = cities.filter((city) => city !== newest);
    const list = panel("Cities and their demand", h("ul.cities", {}, others.map(cityView)));
    const words = h("p", { role: "status" }, ADVICE[tool.name]);
    const advice = h("div.hint.advice", {}, words, newest && h("ul.cities", {}, cityView(newest)));
    return columns([boardsView(), panel(null, editing.faults())], board.element, [advice, paintView(), list]);
  };
}
