// Calls to the server. Leaving a view ends its searches.

/** @typedef {import("./types.js").About} About */

/** A message for the user. */
export class Refusal extends Error {}

let view = new AbortController();
let waiting = 0;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

export function leaveView() {
  view.abort();
  view = new AbortController();
}

/**
 * @param {string} method
 * @param {object} params
 * @param {AbortSignal} [signal]
 */
async function post(method, params, signal) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`api/${method}`, {
    method: "POST",
    headers,
    body: JSON.stringify(params),
    signal,
  }).catch(lost);
  if (response.status === 413) throw new Refusal("That is too large to send.");
  if (!response.ok) throw new Refusal((await response.json()).error);
  return response;
}

/** @type {(error: unknown) => never} */
function lost(error) {
  if (error instanceof DOMException) throw error;
  throw new Refusal("The server does not answer. Start kingsolve serve as before: your work is stored.");
}

/** @type {<T>(work: Promise<T>) => Promise<T>} */
function counted(work) {
  waiting += 1;
  document.body.dataset.waiting = "";
  return work.finally(() =>
    setTimeout(() => {
      waiting -= 1;
      if (!waiting) delete document.body.dataset.waiting;
    }),
  );
}

/** @type {(method: string, params?: object) => Promise<any>} */
export async function call(method, params = {}) {
  const { signal } = view;
  const { result } = await counted(post(method, params).then((response) => response.json()));
  if (signal.aborted) throw new DOMException("The view was left.", "AbortError");
  return result;
}

/**
 * Runs an edit after those before it, so that each of several quick clicks sees the one before.
 * @param {() => Promise<unknown>} edit
 */
export function inOrder(edit) {
  const done = queue.then(edit);
  queue = done.catch(() => {});
  return counted(done);
}

/** One search at a time: starting another ends the one before. */
export class Search {
  /** @type {AbortController?} */
  #running = null;
  #view = view.signal;

  /** @param {() => void} onChange Called when it starts or ends. */
  constructor(onChange) {
    this.onChange = onChange;
    this.#view.addEventListener("abort", () => this.#running?.abort());
  }

  get isRunning() {
    return this.#running !== null;
  }

  stop() {
    this.#running?.abort();
    this.#running = null;
  }

  /** @type {(method: string, params: object, onAnswer: (answer: any, isLast: boolean) => void) => Promise<void>} */
  async run(method, params, onAnswer) {
    this.stop();
    if (this.#view.aborted) return;
    const own = new AbortController();
    this.#running = own;
    this.onChange();
    try {
      const { body } = await post(method, params, own.signal);
      const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
      for (let text = ""; !own.signal.aborted; ) {
        const { value, done } = await reader.read().catch(lost);
        if (done) lost(null);
        const lines = (text + value).split("\n");
        text = lines.pop() ?? "";
        const last = JSON.parse(lines.pop() ?? "{}");
        if (last.error) throw new Refusal(last.error);
        if (last.result) return onAnswer(last.result, true);
        if (last.progress) onAnswer(last.progress, false);
      }
    } finally {
      if (this.#running === own) this.#running = null;
      this.onChange();
    }
  }
}

/** The game's fixed names and counts. It is filled before the first view is shown. */
export const about = /** @type {About} */ ({});
