// Talks to the server, which holds all the logic.
import { $, saveAs } from "./dom.js";
import { emit } from "./model/events.js";

const LARGEST_UPLOAD = 32 * 1024 * 1024;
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

async function post(route, body, { signal, files, onProgress }, read) {
  const request = encoded(body, files);
  if (onProgress) request.headers.accept = JSON_LINES;
  try {
    const response = await fetch(`api/${route}`, { method: "POST", signal, ...request });
    if (response.ok) return await read(response);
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

/** Options: an abort `signal`, `files` as [field, blob, name], and `onProgress`. */
export const call = (route, body = {}, options = {}) =>
  post(route, body, options, (response) =>
    options.onProgress ? lastLine(response, options.onProgress) : response.json(),
  );

export const download = (kind, body, options) =>
  post(`download/${kind}`, body, options, async (response) => {
    saveAs(response.headers.get("content-disposition").split('"')[1], await response.blob());
  });

export function base64Of(file) {
  return new Promise((resolve, reject) => {
    if (file.size > LARGEST_UPLOAD)
      throw new Error(`${file.name} is larger than the limit of 32 MiB.`);
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(",") + 1));
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });
}
