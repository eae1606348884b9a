// The view Play: a new game, and the stored ones.

import { about, call } from "./api.js";
import { button, checkbox, choices, field, heading, panel, range, row, textInput } from "./controls.js";
import { h, renderView } from "./dom.js";
import { mapAndEditionField, openButton, storedItems, storedView } from "./files.js";

/** @type {(root: HTMLElement, draft?: string) => Promise<void>} */
export async function showGames(root, draft = "") {
  let [games, drafts] = await Promise.all([storedItems("games"), storedItems("drafts")]);
  const game = {
    hasBots: true,
    level: 2,
    players: 2,
    seat: 0,
    standard: false,
    draft,
    fromPosition: false,
    seed: "",
  };
  if (draft) {
    /** @type {Partial<import("./types.js").Shown>} */
    const { table } = await call("analysis_view", { draft }); // there is none while the draft has faults
    game.fromPosition = Boolean(table);
    game.hasBots = !table?.players.some((player) => player.cards.includes("?"));
  }

  /** @param {Partial<typeof game>} change */
  function set(change) {
    Object.assign(game, change);
    game.seat = Math.min(game.seat, game.players - 1);
    show();
  }

  async function start() {
    const { players, standard, seat } = game;
    const seed = /^\d+$/.test(game.seed) ? Number(game.seed) : game.seed || null;
    const more = {
      level: game.hasBots ? game.level : null,
      seed,
      draft: game.draft || null,
      from_position: game.fromPosition,
    };
    location.hash = `#/play/${(await call("game_new", { players, standard, seat, ...more })).id}`;
  }

  async function reload() {
    games = await storedItems("games");
    show();
  }

  function show() {
    const setUp = [
      field(
        "Players",
        choices("Players", about.players, game.players, (players) => set({ players })),
      ),
      field(
        "You are",
        choices(
          "You are",
          range(0, game.players - 1),
          game.seat,
          (seat) => set({ seat }),
          (seat) => about.seats[seat],
        ),
      ),
      field(
        "Rules",
        choices(
          "Rules",
          [false, true],
          game.standard,
          (standard) => set({ standard }),
          (is) => (is ? "Standard, with characters" : "Basic"),
        ),
      ),
    ];
    const bots = [
      field(
        "Bots' level",
        choices("Bots' level", range(1, 4), game.level, (level) => set({ level })),
      ),
      field(
        "Seed",
        textInput("Seed", game.seed, (seed) => set({ seed }), { placeholder: "any", inputmode: "numeric" }),
      ),
    ];
    const form = panel(
      "New game",
      field(
        "Game",
        choices(
          "Game",
          [true, false],
          game.hasBots,
          (hasBots) => set({ hasBots }),
          (has) => (has ? "Against the bots" : "Follow a real table"),
        ),
      ),
      mapAndEditionField(drafts, game.draft, (draft) => set({ draft, fromPosition: false })),
      game.draft &&
        field(
          "",
          checkbox("Start from its position", game.fromPosition, (fromPosition) => set({ fromPosition })),
        ),
      h("div.stack", {}, !game.fromPosition && setUp),
      h(
        "div.stack",
        {},
        game.hasBots
          ? bots
          : h("p.note", {}, "You click what every player and tile does, and can ask for hints."),
      ),
      row(button("Start the game", start, { class: "primary" })),
    );
    const list = panel(
      "Your games",
      storedView("games", games, (id) => `#/play/${id}`, reload),
    );
    renderView(root, heading("Play", openButton()), h("div.page.halves", {}, form, list));
  }
  show();
}
