// Each result knows its inputs. A quick one is redone when they change, and a slow one marked stale.
import { call } from "./api.js";
import { button, fill, h, message } from "./dom.js";
import { on } from "./model/events.js";
import { workspace } from "./model/workspaces.js";

const LONG_FILE = 50_000;
const LONG_LIST = 5000;
const TYPING_PAUSE = 350;
const PATIENCE = 300;

export const areSame = (a, b) =>
  a.length === b.length && a.every((value, index) => value === b[index]);
const isCostly = ({ draft, list, crawlFiles }) =>
  draft.text.length > LONG_FILE || list?.urls.length > LONG_LIST || crawlFiles.length > 0;

/**
 * Keeps a panel true to the workspace on show. `inputs(space)` lists all that `ask(space)` depends on.
 * `show` gets the reply, or null if nothing was asked. `alsoIn` is another element that shows it.
 * `files(space)` are sent along.
 * Returns a function that looks at the inputs again.
 */
export function follow({
  route,
  panel,
  alsoIn = panel,
  inputs,
  ask,
  files = () => [],
  show,
  clear = () => fill(panel),
  fail = () => {},
}) {
  let wanted = [];
  let running = null;

  async function answer(asked, signal) {
    try {
      const body = ask(asked[0]);
      const reply = body ? await call(route, body, { signal, files: files(asked[0]) }) : null;
      return () => show(reply, asked[0]);
    } catch (error) {
      return () => {
        clear();
        fill(panel, message("bad", error.message));
        fail(error);
      };
    }
  }

  // One request is under way at a time, and its reply is dropped if the inputs have moved on.
  async function catchUp(waitsForPause) {
    let asked, finish;
    panel.ariaBusy = alsoIn.ariaBusy = "true";
    while (asked !== wanted) {
      asked = wanted;
      running = Object.assign(new AbortController(), { since: Date.now() });
      if (waitsForPause) await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE));
      if (asked === wanted) finish = await answer(asked, running.signal);
    }
    running = null;
    finish();
    panel.ariaBusy = alsoIn.ariaBusy = "false";
  }

  function refresh({ isForced = false, isTyping = false } = {}) {
    const space = workspace();
    const now = [space, ...inputs(space)];
    if (!isForced && areSame(now, wanted)) return;
    const isAnother = space !== wanted[0];
    wanted = now;
    if (isAnother) clear();
    if (!running) catchUp(isTyping && isCostly(space));
    else if (isAnother || Date.now() - running.since > PATIENCE) running.abort();
  }

  on("change", () =>
    refresh({ isTyping: document.activeElement.matches("textarea, input:not([type])") }),
  );
  on("reconnected", () => refresh({ isForced: true }));
  return refresh;
}

/**
 * Work that runs only when asked, with progress and a way to cancel. Each owner, by default each
 * workspace, has its own run, which goes on while another is on show.
 */
export function job({ panel, doing, inputs = () => [], show, again, owner = workspace }) {
  const runs = new WeakMap();
  const [status, result] = [h("div.stack", { role: "status" }), h("div.stack")];
  const [words, bar] = [h("span"), h("progress", { "aria-label": doing })];
  const cancel = button("Cancel", () => stop(runs.get(owner())));
  const underWay = h("div.box.stack", h("div.row.spread", words, cancel), bar);
  const stale = h(
    "div.message.warn.row.wrap.spread",
    h("span", again?.why),
    again && button(again.label, () => again.run()),
  );
  let drawn;
  panel.append(status, result);

  /** Work that has a `job` first ends with its results so far. A second click waits for nothing. */
  function stop(run) {
    if (!run.job || run.isStopping) return run.controller.abort();
    run.isStopping = true;
    call("stop", { job: run.job }).catch(() => run.controller?.abort());
    draw();
  }

  function draw() {
    const run = runs.get(owner()) ?? {};
    const isStale = Boolean(run.reply) && !areSame(run.inputs, inputs(owner()));
    const states = run.controller ? [underWay] : [run.failure, isStale && stale].filter(Boolean);
    if (!areSame([...status.children], states)) fill(status, states);
    words.textContent = run.isStopping
      ? "Stopping, to show what was found so far…"
      : run.progress || doing;
    if (run.fraction) bar.value = run.fraction;
    else bar.removeAttribute("value");
    result.classList.toggle("stale", isStale || Boolean(run.failure?.matches(".bad")));
    if (drawn === run.reply) return;
    drawn = run.reply;
    fill(result, run.reply && show(run.reply, owner()));
  }

  /** Resolves to {reply, isStopping}, or to nothing if it brought no new reply. */
  async function start(route, body, files) {
    const its = owner();
    const former = runs.get(its);
    former?.controller?.abort();
    const run = { controller: new AbortController(), inputs: inputs(its) };
    const onProgress = (told) => {
      Object.assign(run, told);
      draw();
    };
    runs.set(its, run);
    draw();
    try {
      run.reply = await call(route, body, { signal: run.controller.signal, files, onProgress });
    } catch (error) {
      const [tone, text] = run.controller.signal.aborted
        ? ["plain", "Cancelled."]
        : ["bad", error.message];
      const retry = again && !former?.reply && button("Try again", () => again.run());
      const earlier = former?.reply ? " The result below is the earlier one." : "";
      run.failure = h(`div.message.${tone}.row.wrap.spread`, h("span", text + earlier), retry);
      Object.assign(run, { reply: former?.reply, inputs: former?.inputs });
    }
    run.controller = null;
    draw();
    return run.failure ? null : run;
  }

  function forget() {
    runs.get(owner())?.controller?.abort();
    runs.delete(owner());
    draw();
  }

  function restore(reply, itsInputs) {
    runs.set(owner(), { reply, inputs: itsInputs });
    draw();
  }

  on("change", draw);
  return { start, forget, restore, draw, hasRun: () => runs.has(owner()) };
}
