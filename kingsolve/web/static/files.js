// Opening and saving the user's files, and the lists of what the server has stored.

import { call, Refusal } from "./api.js";
import { button, field, select } from "./controls.js";
import { h } from "./dom.js";

/** @typedef {{id: string, title: string, time: number}} Stored */

const MAX_BYTES = 4 * 1024 * 1024;

/** @type {(file: File) => Promise<[string, string]>} */
function encoded(file) {
  if (file.size > MAX_BYTES) throw new Refusal(`${file.name} is larger than 4 MiB.`);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve([file.name, String(reader.result).split(",")[1] ?? ""]);
    reader.onerror = () => reject(new Refusal(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
}

/** @param {string} [draft] The draft that a map, a board or an edition goes into. */
export function openButton(draft) {
  /** @param {{target: HTMLInputElement}} event */
  async function onchange({ target }) {
    const chosen = [...(target.files ?? [])];
    target.value = "";
    if (!chosen.length) return;
    const files = Object.fromEntries(await Promise.all(chosen.map(encoded)));
    const { address } = await call("open_files", { files, draft });
    if (location.hash === address) dispatchEvent(new HashChangeEvent("hashchange"));
    else location.hash = address;
  }
  const title = "Choose a file together with the map, boards or edition that it names";
  return h(
    "label.button.file",
    { title },
    "Open…",
    h("input", { type: "file", multiple: true, accept: ".toml,.json", onchange }),
  );
}

/** @type {(method: string, params: object) => Promise<{is_cut?: boolean}>} */
export async function download(method, params) {
  const file = await call(method, params);
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob([file.text]));
  anchor.download = file.name;
  anchor.click();
  URL.revokeObjectURL(anchor.href);
  return file;
}

/** @type {(kind: string) => Promise<Stored[]>} */
export const storedItems = async (kind) => (await call("stored_list", { kind })).items;

/**
 * Chooses the draft whose map and edition to use, or "" for the bundled ones.
 * @type {(drafts: Stored[], draft: string, onChange: (draft: string) => unknown) => import("./dom.js").Tag}
 */
export function mapAndEditionField(drafts, draft, onChange) {
  const sources = [["", "The bundled ones"], ...drafts.map(({ id, title }) => [id, `Those of “${title}”`])];
  return field("Map and edition", select("Map and edition", sources, draft, onChange));
}

/** @type {(kind: string, items: Stored[], address: (id: string) => string, reload: () => unknown) => import("./dom.js").Tag} */
export function storedView(kind, items, address, reload) {
  /** @param {Stored} item */
  async function remove({ id, title }) {
    if (!confirm(`Delete “${title}”?`)) return;
    await call("stored_delete", { kind, id });
    await reload();
  }
  /** @param {Stored} item */
  const itemView = (item) =>
    h(
      "li",
      {},
      h("a", { href: address(item.id) }, item.title),
      h(
        "small",
        {},
        new Date(1000 * item.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
      ),
      button("Delete", () => remove(item), { class: "quiet", "aria-label": `Delete ${item.title}` }),
    );
  return items.length
    ? h("ul.stored", {}, items.map(itemView))
    : h("p.note", {}, "None yet. They are stored as you go.");
}
