// A client of `kingsolve engine` for Node.js 18 or later. It needs no package.
//   node client.mjs                       starts `kingsolve engine`
//   node client.mjs python -m kingsolve   starts `python -m kingsolve engine`
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

class Engine {
  #child;
  #ended;
  #lastId = 0;
  #pending = new Map();

  constructor(command = "kingsolve", ...args) {
    this.#child = spawn(command, [...args, "engine"], { stdio: ["pipe", "pipe", "inherit"] });
    this.#child.on("error", (error) => this.#end(error));
    this.#child.on("close", (status) => this.#end(new Error(`the engine ended with status ${status}`)));
    this.#child.stdin.on("error", () => {}); // "close" reports it
    createInterface({ input: this.#child.stdout }).on("line", (line) => this.#receive(JSON.parse(line)));
  }

  // Aborting `signal` cancels a search, which then resolves with its best plan so far.
  call(method, params = {}, { onProgress, signal } = {}) {
    if (this.#ended) return Promise.reject(this.#ended);
    const id = ++this.#lastId;
    this.#send({ id, method, params: onProgress ? { ...params, progress: true } : params });
    const cancel = () => this.#send({ method: "cancel", params: { id } });
    if (signal?.aborted) cancel();
    else signal?.addEventListener("abort", cancel, { once: true });
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject, onProgress }));
  }

  close() {
    this.#child.stdin.end();
  }

  #send(message) {
    this.#child.stdin.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
  }

  #receive({ id, method, params, result, error }) {
    if (method === "progress") return this.#pending.get(params.id)?.onProgress(params);
    const failure = error && Object.assign(new Error(), error);
    if (id === null) return this.#end(failure); // a line that the engine could not read
    const request = this.#pending.get(id);
    this.#pending.delete(id);
    if (failure) request?.reject(failure);
    else request?.resolve(result);
  }

  #end(error) {
    this.#ended ??= error;
    for (const { reject } of this.#pending.values()) reject(error);
    this.#pending.clear();
  }
}

const engine = new Engine(...process.argv.slice(2));
try {
  const { position } = await engine.call("new_game", { players: 2, seed: 1 });
  const plan = await engine.call("suggest", { position, work: 20000, notation: true });
  console.log(`Suggested:\n${plan.notation}`);

  const verdict = await engine.call("check", { position, plan });
  console.log(`Legal: ${verdict.legal}, score ${verdict.score}`);

  const steps = plan.turns.map(({ card }) => ({ do: "plan", card }));
  const next = await engine.call("apply", { position, steps });
  console.log(`The cards are laid, and seat ${next.to_move} is to move`);

  await engine
    .call("apply", { position, steps: [{ do: "funds" }] })
    .catch((error) => console.log(`Error ${error.code}: ${error.message}`));

  // Stop the solver as soon as it has a plan as good as the suggestion.
  const enough = new AbortController();
  const onProgress = ({ value }) => value >= verdict.score && enough.abort();
  const best = await engine.call("solve", { position, engine: "search" }, { onProgress, signal: enough.signal });
  console.log(`Solved: score ${best.value}, at most ${best.bound}`);
} finally {
  engine.close();
}
