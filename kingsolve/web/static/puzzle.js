// The view of one puzzle: an attempt by clicks, hints, and the solution step by step.

import { call, Search } from "./api.js";
import { Board } from "./board.js";
import { button, columns, heading, link, panel, row, status } from "./controls.js";
import { h, renderView } from "./dom.js";
import { clearMenu, Entry } from "./menu.js";
import { filtered } from "./puzzles.js";
import { reasonsView, showTable, turnsView } from "./table.js";

/** @typedef {import("./types.js").EnteredPlan} EnteredPlan */
/** @typedef {{question: string, difficulty: number, briefing: Record<string, string[]>, hints: string[]}} Puzzle */

/** @type {(root: HTMLElement, id: string) => Promise<void>} */
export async function showPuzzle(root, id) {
  /** @type {[Puzzle, import("./puzzles.js").Collection]} */
  const [puzzle, collection] = await Promise.all([call("puzzle_view", { puzzle: id }), call("puzzle_list")]);
  const lesson = collection.course.find((each) => each.id === id);
  /** @type {{id: string}[]} */
  const list = lesson ? collection.course : filtered(collection);
  const next = list
    .slice(list.findIndex((each) => each.id === id) + 1)
    .find((each) => collection.progress[each.id] !== "solved");
  const board = new Board();
  const search = new Search(show);
  let hints = 0;
  /** @type {string[]} */
  let losses = [];
  /** @type {{steps: import("./types.js").Step[], explanation: string[], shown: EnteredPlan}?} */
  let solution = null;

  /** @type {Entry<EnteredPlan>} */
  const entry = new Entry("puzzle_step", { puzzle: id }, async ({ steps, value = 0, optimum = 0 }) => {
    search.stop();
    losses = [];
    show();
    if (value >= optimum) return;
    await search.run("puzzle_losses", { puzzle: id, steps }, (answer) => {
      losses = answer.losses;
    });
  });

  /** @param {number} count The steps of the solution to play. */
  async function playSolution(count) {
    const { steps, explanation } = solution ?? (await call("puzzle_solution", { puzzle: id }));
    solution = {
      steps,
      explanation,
      shown: await call("puzzle_step", { puzzle: id, steps: steps.slice(0, count), picks: [] }),
    };
    show();
  }

  /** @param {NonNullable<typeof solution>} solution */
  function solutionView({ steps, explanation, shown }) {
    const count = shown.steps.length;
    const isOver = count === steps.length;
    const leave = () => {
      solution = null;
      show();
    };
    clearMenu(board);
    return [
      status(`The solution: step ${count} of ${steps.length}.`),
      row(
        button("Previous", () => playSolution(count - 1), { disabled: !count }),
        button("Next step", () => playSolution(count + 1), { disabled: isOver, class: "primary" }),
        button("End", () => playSolution(steps.length), { disabled: isOver }),
        button("Close", leave, { class: "quiet" }),
      ),
      turnsView(shown.turns),
      isOver && reasonsView(explanation),
    ];
  }

  /** @param {EnteredPlan} answer */
  function attemptView({ turns, value, optimum = 0 }) {
    const isSolved = value !== undefined && value >= optimum;
    const words = isSolved ? `Solved: ${value} is the optimum.` : `You reached ${value} of ${optimum}.`;
    const hint = () => {
      hints += 1;
      show();
    };
    return [
      status(value === undefined ? "Click a card, then a lit hex or a choice." : words, {
        class: value !== undefined && (isSolved ? "good" : "bad"),
      }),
      turnsView(turns),
      entry.menu(board),
      reasonsView(search.isRunning ? ["Finding the turns that lost points…"] : losses),
      row(
        entry.buttons(),
        button("Hint", hint, { disabled: hints === puzzle.hints.length }),
        button("Solution", () => playSolution(0)),
      ),
      h(
        "div",
        { "aria-live": "polite" },
        puzzle.hints.slice(0, hints).map((text) => h("p.hint", {}, text)),
      ),
      isSolved && next && row(link("Next puzzle", `#/puzzles/${next.id}`, { class: "primary" })),
    ];
  }

  function show() {
    if (!entry.answer) return;
    const table = showTable(board, solution?.shown ?? entry.answer);
    const facts = Object.entries(puzzle.briefing).map(([title, lines]) => [
      h("h3", {}, title),
      reasonsView(lines),
    ]);
    renderView(
      root,
      heading(
        lesson?.title ?? `Puzzle ${id}, level ${puzzle.difficulty}`,
        link("All puzzles", "#/puzzles"),
        next && link("Skip", `#/puzzles/${next.id}`),
      ),
      columns(table, board.element, [
        panel(null, h("p.question", {}, puzzle.question), lesson && h("p.note", {}, lesson.text)),
        h(
          "section.panel",
          { key: Boolean(solution) },
          solution ? solutionView(solution) : attemptView(entry.answer),
        ),
        h("details.panel", {}, h("summary", {}, "Points, prices and abilities"), facts),
      ]),
    );
  }
  await entry.resume();
}
