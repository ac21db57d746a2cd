// Python takes a second to start in a browser, and keeps nothing between requests. So the page at
// the root stays open, runs the real workers, and lends them to the pages of the tests.
(() => {
  const channel = new BroadcastChannel("lent workers");
  const [idle, lent, borrowed] = [[], new Map(), new Map()];

  function lend(id, url) {
    const worker = idle.pop() ?? new Worker(url, { type: "module" });
    const pass = (reply) => channel.postMessage({ id, reply });
    const keepIfUnused = () => worker.isFree && !lent.has(id) && idle.push(worker);
    lent.set(id, worker);
    worker.onerror = (event) => pass({ failure: `${event.message}` });
    worker.onmessage = ({ data }) => {
      worker.isFree = "isReady" in data || "status" in data;
      pass(data);
      keepIfUnused();
    };
    if (worker.isFree) pass({ isReady: true });
    // The borrower holds this lock for as long as its page lives.
    navigator.locks.request(id, () => lent.delete(id) && keepIfUnused());
  }

  function serve({ data: { id, url, request } }) {
    if (url) return lend(id, url);
    const worker = lent.get(id);
    if (!worker) return;
    worker.isFree = false;
    if (request) worker.postMessage(request);
    else worker.terminate();
  }

  class BorrowedWorker {
    id = crypto.randomUUID();

    constructor(url) {
      borrowed.set(this.id, this);
      navigator.locks.request(this.id, () => {
        channel.postMessage({ id: this.id, url: `${url}` });
        return new Promise(() => {});
      });
    }

    postMessage(request) {
      channel.postMessage({ id: this.id, request });
    }

    terminate() {
      borrowed.delete(this.id);
      channel.postMessage({ id: this.id });
    }
  }

  if (location.pathname === "/") {
    channel.onmessage = serve;
  } else {
    channel.onmessage = ({ data }) => borrowed.get(data.id)?.onmessage({ data: data.reply });
    window.Worker = BorrowedWorker;
  }
})();
