// The view Edit: the list of drafts, and what the editors of a position, a map and an edition share.

import { about, call, inOrder } from "./api.js";
import { button, capitalized, choices, field, heading, link, panel, row, textInput } from "./controls.js";
import { h, renderView } from "./dom.js";
import { editionEditor } from "./edit-edition.js";
import { mapEditor } from "./edit-map.js";
import { positionEditor } from "./edit-position.js";
import { download, mapAndEditionField, openButton, storedItems, storedView } from "./files.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./types.js").Fault} Fault */
/** @typedef {{path: (string | number)[], value: unknown}} Change */

/**
 * @template View
 * @typedef {object} Editing
 * @property {string} draft
 * @property {View & {title: string, revision: string, faults: Fault[], can_undo: boolean}} view As it is stored.
 * @property {(method: string, params: () => object | undefined) => Promise<unknown>} edit The parameters are
 *   worked out once earlier edits are done. Without any, nothing is sent.
 * @property {() => void} [onUndo]
 * @property {() => void} show
 * @property {() => Child} faults
 */

const EDITORS = { position: positionEditor, map: mapEditor, edition: editionEditor };

/** @param {HTMLElement} root */
export async function showDrafts(root) {
  let drafts = await storedItems("drafts");
  const table = { players: 4, draft: "" };

  /** @type {(start: string, part?: string) => Promise<void>} */
  async function create(start, part = "position") {
    const base = start === "board" ? {} : { players: table.players, draft: table.draft || null };
    location.hash = `#/edit/${(await call("draft_new", { start, ...base })).id}/${part}`;
  }

  /** @param {Partial<typeof table>} change */
  function set(change) {
    Object.assign(table, change);
    show();
  }

  async function reload() {
    drafts = await storedItems("drafts");
    set({ draft: "" });
  }

  function show() {
    const position = panel(
      "New position",
      field(
        "Players",
        choices("Players", about.players, table.players, (players) => set({ players })),
      ),
      mapAndEditionField(drafts, table.draft, (draft) => set({ draft })),
      row(
        button("Empty table", () => create("empty"), { class: "primary" }),
        button("Random set-up", () => create("dealt")),
        button("The example", () => create("example")),
      ),
    );
    const box = panel(
      "Your own box",
      h(
        "p",
        {},
        "The bundled maps are our own, and the cards, airships and upgrade prices are assumed. For advice that fits your table, paint your boards and fill in your numbers, once.",
      ),
      row(button("Paint a board", () => create("board", "map"), { class: "primary" })),
    );
    const list = panel(
      "Your drafts",
      storedView("drafts", drafts, (id) => `#/edit/${id}/position`, reload),
    );
    renderView(
      root,
      heading("Edit", openButton()),
      h("div.page.halves", {}, h("div.stack", {}, position, box), list),
    );
  }
  show();
}

/** @type {(root: HTMLElement, draft: string, part: string) => Promise<void>} */
export async function showEditor(root, draft, part) {
  const load = () => call("draft_view", { draft, part });
  /** @type {Editing<any>} */
  const editing = { draft, view: await load(), edit, show, faults };
  const body = EDITORS[/** @type {keyof typeof EDITORS} */ (part)](editing);
  sessionStorage.setItem("draft", draft);

  /** @type {Editing<unknown>["edit"]} */
  function edit(method, params) {
    return inOrder(async () => {
      const keys = params();
      try {
        if (keys) await call(method, { draft, ...keys });
      } finally {
        editing.view = await load(); // also after a refusal, which another tab may have caused
        show();
      }
    });
  }

  function undo() {
    editing.onUndo?.();
    return edit("draft_undo", () => ({}));
  }

  function faults() {
    /** @type {Fault[]} */
    const all = editing.view.faults;
    const own = all.filter((fault) => fault.part === part);
    const others = [...new Set(all.map((fault) => fault.part))].filter((other) => other !== part);
    return h(
      "div.verdict",
      { role: "status" },
      own.length
        ? h(
            "ul.faults",
            {},
            own.map((fault) => h("li", {}, fault.text)),
          )
        : null,
      !own.length && (part !== "position" || !all.length) && h("p.good", {}, `✓ The ${part} has no faults.`),
      others.map(
        (other) =>
          other !== "position" &&
          h("p", {}, h("a", { href: `#/edit/${draft}/${other}` }, `The ${other} has faults.`)),
      ),
    );
  }

  function show() {
    const { title, can_undo } = editing.view;
    const tabs = Object.keys(EDITORS).map((name) =>
      link(capitalized(name), `#/edit/${draft}/${name}`, { "aria-current": name === part && "page" }),
    );
    const rename = (/** @type {string} */ title) => edit("draft_rename", () => ({ title }));
    renderView(
      root,
      h(
        "div.heading",
        {},
        h("h1", { "aria-label": `Edit ${title}` }, textInput("Title", title, rename)),
        h("nav.choices", { "aria-label": "Parts of the draft" }, tabs),
        row(
          button("Undo", undo, { disabled: !can_undo }),
          openButton(draft),
          button(`Save ${part}`, () => download("draft_file", { draft, part })),
          link("Play on", `#/play/new/${draft}`),
          link("Analyse", `#/analyse/${draft}`, { class: "primary" }),
        ),
      ),
      body(),
    );
  }
  show();
}
