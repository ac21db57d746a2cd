// The back end of the page with no install. Nothing that the user gives it leaves the browser.
import { $, base64Of } from "../dom.js";
import { emit } from "../model/events.js";
import { Engine } from "./engine.js";

// These follow each key press, in this order. All other work has a worker of its own.
const QUICK = ["open", "load/address", "load/given", "explain", "check", "diff", "audit"];
const EDITS = ["generate", "fix", "allow", "download/robots"];
const LARGEST_FILE = 2 * 1024 * 1024 + 1;
const SECONDS_FOR_A_SITE = 20;

function showLoading(fraction) {
  $("#loading").hidden = fraction === null;
  const bar = $("#loading progress");
  if (fraction > 0 && fraction < 1) bar.value = fraction;
  else bar.removeAttribute("value");
}

const quick = new Engine({ onLoading: showLoading });
const long = new Engine({ patience: 0 });

async function run(route, body, { signal, files, onProgress }) {
  const message = { route, body: JSON.stringify(body), files: files || [] };
  const engine = [...QUICK, ...EDITS].includes(route) ? quick : long;
  const answer = await engine.ask(message, { signal, onProgress, rank: QUICK.indexOf(route) });
  if (route === "audit") keepForOffline();
  if (answer.filename) return { name: answer.filename, blob: new Blob([answer.content]) };
  const reply = JSON.parse(new TextDecoder().decode(answer.content));
  if (answer.status === 200) return reply;
  throw Object.assign(new Error(reply.error), { status: answer.status });
}

async function startOf(response) {
  const [reader, chunks] = [response.body?.getReader(), []];
  for (let size = 0; reader && size < LARGEST_FILE; size += chunks.at(-1).length) {
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value);
  }
  reader?.cancel();
  return new Blob(chunks);
}

/** A browser tells nothing of why it could not read another site's file, so neither do we. */
async function load({ url: address }, options) {
  const { url } = await run("load/address", { url: address }, options);
  const deadline = AbortSignal.timeout(SECONDS_FOR_A_SITE * 1000);
  const signal = AbortSignal.any([deadline, options.signal].filter(Boolean));
  let given;
  try {
    const response = await fetch(url, { credentials: "omit", cache: "no-store", signal });
    given = {
      robots: { base64: await base64Of(await startOf(response)), status: response.status },
      final_url: response.url,
      content_type: response.headers.get("content-type"),
    };
  } catch {
    options.signal?.throwIfAborted();
    throw Object.assign(new Error(`This page may not read ${url}.`), { unread: url });
  }
  return run("load/given", { url: address, ...given }, options);
}

let isKept = false;

/** Only after the first audit, which must not wait for the rest of the files. */
function keepForOffline() {
  if (isKept || !navigator.serviceWorker) return;
  isKept = true;
  navigator.serviceWorker.register("service-worker.js").catch(() => {});
}

export async function post(route, body, options) {
  if (route === "load") return load(body, options);
  if (route !== "start") return run(route, body, options);
  quick.start();
  if (navigator.serviceWorker?.controller)
    navigator.serviceWorker.oncontrollerchange = () => emit("new release");
  return (await fetch(new URL("../engine/start.json", import.meta.url))).json();
}
