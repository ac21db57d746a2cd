// Talks to the server, which holds all the logic.

const LARGEST_UPLOAD = 32 * 1024 * 1024;

async function post(route, body) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${route}`, request).catch(() => {
    throw new Error("The maycrawl server does not answer. Is `maycrawl serve` still running?");
  });
  if (response.ok) return response;
  const failure = await response.json().catch(() => ({}));
  throw new Error(failure.error ?? `The server failed (HTTP ${response.status}).`);
}

export const call = async (route, body = {}) => (await post(route, body)).json();

export async function download(kind, body) {
  const response = await post(`download/${kind}`, body);
  const link = document.createElement("a");
  link.download = response.headers.get("content-disposition").split('"')[1];
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Returns a function that refreshes one view. One request is under way at a time, and its reply
 * is dropped if a refresh was asked for meanwhile, so an old result never replaces a newer one.
 */
export function follower(route, panel, ask, show, fail) {
  let isRunning = false;
  let isStale = false;
  return async () => {
    isStale = true;
    if (isRunning) return;
    isRunning = true;
    panel.ariaBusy = "true";
    let finish;
    while (isStale) {
      isStale = false;
      const body = ask();
      finish = await Promise.resolve(body && call(route, body)).then(
        (reply) => () => show(reply),
        (error) => () => fail(error),
      );
    }
    isRunning = false;
    panel.ariaBusy = "false";
    finish();
  };
}

export function base64Of(file) {
  return new Promise((resolve, reject) => {
    if (file.size > LARGEST_UPLOAD) throw new Error(`${file.name} is larger than the limit of 32 MiB.`);
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(",") + 1));
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });
}
