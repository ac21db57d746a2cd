// The back end of `maycrawl serve`.
import { $ } from "../dom.js";
import { emit } from "../model/events.js";

const RETRY_AFTER = 2000;
const JSON_LINES = "application/x-ndjson";

export const NO_SERVER = "The maycrawl server does not answer.";

function refusal(status, reply) {
  const tooLarge =
    status === 413 &&
    "A proxy in front of maycrawl refuses a request this large. In nginx, raise client_max_body_size.";
  return Object.assign(
    new Error(reply?.error ?? (tooLarge || `The server failed (HTTP ${status}).`)),
    { status },
  );
}

function lostServer() {
  if ($("#no-server").hidden) {
    $("#no-server").hidden = false;
    waitForServer();
  }
  return new Error(NO_SERVER);
}

async function waitForServer() {
  const answers = () =>
    fetch("icon.svg").then(
      (response) => response.ok,
      () => false,
    );
  do await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER));
  while (!(await answers()));
  $("#no-server").hidden = true;
  emit("reconnected");
}

function encoded(body, files) {
  if (!files?.length)
    return { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  const form = new FormData();
  form.append("request", JSON.stringify(body));
  for (const [field, blob, name] of files) form.append(field, blob, name);
  return { body: form, headers: {} };
}

async function read(response, onProgress) {
  const attachment = response.headers.get("content-disposition");
  if (attachment) return { name: attachment.split('"')[1], blob: await response.blob() };
  return onProgress ? lastLine(response, onProgress) : response.json();
}

export async function post(route, body, { signal, files, onProgress }) {
  const request = encoded(body, files);
  if (onProgress) request.headers.accept = JSON_LINES;
  try {
    const response = await fetch(`api/${route}`, { method: "POST", signal, ...request });
    if (response.ok) return await read(response, onProgress);
    const reply = await response.json().catch(() => null);
    const isFromProxy = !reply && response.status >= 502;
    throw isFromProxy ? lostServer() : refusal(response.status, reply);
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof TypeError ? lostServer() : error;
  }
}

/** Lines of progress, and then one with the reply. */
async function lastLine(response, onProgress) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    for (const line of lines.map((text) => JSON.parse(text))) {
      if (line.status === 200) return line.reply;
      if (line.status) throw refusal(line.status, line.reply);
      onProgress(line);
    }
  }
  throw refusal(500);
}
