// The one seam: the same Python answers either from a server, or from a worker in this browser.
import * as browser from "./backends/browser.js";
import * as server from "./backends/server.js";
import { $, saveAs } from "./dom.js";

export const { NO_SERVER } = server;

const { post } = $('meta[name="engine"]')?.content === "browser" ? browser : server;

/** Options: an abort `signal`, `files` as [field, blob, name], and `onProgress`. */
export const call = (route, body = {}, options = {}) => post(route, body, options);

export async function download(kind, body, options) {
  const { name, blob } = await post(`download/${kind}`, body, options);
  saveAs(name, blob);
}
