// The view Puzzles: the course, and the collection by theme and level.

import { call } from "./api.js";
import { capitalized, choices, field, heading, link, panel, range, select } from "./controls.js";
import { h, renderView } from "./dom.js";

/** @typedef {{id: string, difficulty: number, themes: string[], round: number, players: number, character: string?}} Listing */
/** @typedef {{id: string, title: string, text: string}} Lesson */
/** @typedef {{puzzles: Listing[], themes: string[], course: Lesson[], progress: Record<string, string>}} Collection */

const RESULTS = /** @type {Record<string, string>} */ ({
  solved: "✓ solved",
  shown: "solution seen",
  tried: "tried",
});

/** @param {string} theme */
const themeWords = (theme) => capitalized(theme.replaceAll("-", " "));

/** @returns {{theme: string, level: number}} */
const storedFilter = () => JSON.parse(sessionStorage.getItem("filter") ?? '{"theme": "", "level": 0}');

/** @param {Collection} collection */
export function filtered({ puzzles }) {
  const { theme, level } = storedFilter();
  return puzzles.filter(
    (each) => (!theme || each.themes.includes(theme)) && (!level || each.difficulty === level),
  );
}

/** @param {HTMLElement} root */
export async function showPuzzles(root) {
  /** @type {Collection} */
  const collection = await call("puzzle_list");
  const { course, progress, themes } = collection;
  /** @param {{id: string}[]} items */
  const solved = (items) =>
    `${items.filter(({ id }) => progress[id] === "solved").length} of ${items.length} solved`;
  /** @param {string} id */
  const result = (id) => progress[id] && h("small.result", { class: progress[id] }, RESULTS[progress[id]]);

  /** @param {Listing} puzzle */
  const tile = ({ id, difficulty, themes, round, players, character }) =>
    h(
      "a.tile",
      { href: `#/puzzles/${id}` },
      h(
        "span.stars",
        { role: "img", "aria-label": `Level ${difficulty}` },
        "★".repeat(difficulty) + "☆".repeat(5 - difficulty),
      ),
      h("b", {}, themeWords(themes.join(", "))),
      h("small", {}, `Round ${round} · ${players} players`, character && ` · ${capitalized(character)}`),
      result(id),
    );

  /** @param {object} change */
  function filter(change) {
    sessionStorage.setItem("filter", JSON.stringify({ ...storedFilter(), ...change }));
    show();
  }

  function show() {
    const { theme, level } = storedFilter();
    const puzzles = filtered(collection);
    const next = course.find(({ id }) => progress[id] !== "solved");
    const lessons = course.map(({ id, title }) =>
      h("li", {}, h("a", { href: `#/puzzles/${id}` }, title), result(id)),
    );
    const themeOptions = [["", "Any"], ...themes.map((name) => [name, themeWords(name)])];
    renderView(
      root,
      heading(
        "Puzzles",
        next && link(`Next lesson: ${next.title}`, `#/puzzles/${next.id}`, { class: "primary" }),
      ),
      h(
        "div.page.two",
        {},
        panel(
          "The course",
          h("p.note", {}, `One idea at a time. ${solved(course)}.`),
          h("ol.course", {}, lessons),
        ),
        panel(
          "The collection",
          h(
            "p.note",
            { role: "status" },
            `Find the best round. The levels are computed. ${solved(puzzles)}.`,
          ),
          field(
            "Theme",
            select("Theme", themeOptions, theme, (theme) => filter({ theme })),
          ),
          field(
            "Level",
            choices(
              "Level",
              range(0, 5),
              level,
              (level) => filter({ level }),
              (level) => level || "Any",
            ),
          ),
          h("div.tiles", {}, puzzles.map(tile)),
        ),
      ),
    );
  }
  show();
}
