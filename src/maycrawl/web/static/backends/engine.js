// One worker with Python in it, and the requests that wait for it.

// To start anew takes seconds, so work that nobody wants any more first gets this long to end.
const PATIENCE = 3000;

export class Engine {
  #worker = null;
  #isReady = false;
  #waiting = [];
  #running = null;
  #giveUp = null;

  /** `onLoading` gets how much of the engine has arrived, and null once it runs or has failed. */
  constructor({ patience = PATIENCE, onLoading = () => {} }) {
    Object.assign(this, { patience, onLoading });
  }

  start() {
    if (this.#worker) return;
    this.onLoading(0);
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.onerror = (event) =>
      this.#hear({ failure: event.message ?? "A file is missing." });
  }

  /** Resolves to {status, content, filename}. Those of a lower `rank` go first. */
  ask(message, { signal, onProgress, rank = 0 }) {
    signal?.throwIfAborted();
    return new Promise((resolve, reject) => {
      const request = { message, onProgress, rank, resolve, reject };
      signal?.addEventListener("abort", () => this.#drop(request, signal.reason));
      this.#waiting.push(request);
      this.start();
      // One key press makes several requests, and all of them must be there to be ranked.
      setTimeout(() => this.#next());
    });
  }

  #next() {
    if (this.#running || !this.#isReady) return;
    this.#running = this.#waiting.sort((a, b) => a.rank - b.rank).shift();
    if (this.#running) this.#worker.postMessage(this.#running.message);
  }

  #drop(request, reason) {
    request.reject(reason);
    this.#waiting = this.#waiting.filter((other) => other !== request);
    if (request !== this.#running) return;
    request.onProgress = null;
    this.#giveUp = setTimeout(() => this.#restart(), this.patience);
  }

  #restart() {
    clearTimeout(this.#giveUp);
    this.#worker.terminate();
    [this.#worker, this.#isReady, this.#running] = [null, false, null];
    if (this.#waiting.length > 0) this.start();
  }

  #hear(data) {
    if ("loaded" in data) return this.onLoading(data.loaded);
    if ("progress" in data) return this.#running?.onProgress?.(data);
    if (data.failure) return this.#fail(data.failure);
    if (data.isReady) {
      this.#isReady = true;
      this.onLoading(null);
    } else {
      clearTimeout(this.#giveUp);
      this.#running.resolve(data);
      this.#running = null;
    }
    this.#next();
  }

  #fail(cause) {
    const failed = this.#isReady ? [this.#running] : this.#waiting.splice(0);
    const words = this.#isReady
      ? "The browser stopped this work, probably for lack of memory. The installed program takes larger inputs."
      : "The engine could not be loaded. Check your connection, and reload the page.";
    for (const request of failed)
      request?.reject(new Error(`${words} (${cause.slice(-200).trim()})`));
    this.onLoading(null);
    this.#restart();
  }
}
