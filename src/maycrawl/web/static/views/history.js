// The timeline that `maycrawl watch` has recorded.
import { call, follower } from "../api.js";
import { $, busy, count, fill, h, message, pill } from "../dom.js";
import { on, open, state } from "../state.js";

const MOST_VERSIONS = 200;
const panel = $("#history");
let chosen = null;

const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function eventRow({ kind, alert, message: text, details }) {
  const tone = kind === "recovered" ? "good" : alert ? "bad" : "plain";
  return h("li", pill(tone, kind), " ", text, h("ul.details", details.map((detail) => h("li", detail))));
}

function versionCard(site, version, events) {
  const onclick = () =>
    busy("Opening…", async () => open(await call("history/version", { site, version: version.version })));
  const answer = version.status ? `HTTP ${version.status}, ${count(version.size, "byte")}` : "no connection";
  const isFile = ["ok", "html"].includes(version.state);
  return h(
    "article.box",
    h(
      "div.row.wrap.spread",
      h("div", h("h3", `Version ${version.version}`), h("p.quiet", `${when(version.first_seen)}; ${answer}`)),
      isFile && h("button", { onclick }, "Open in the editor"),
    ),
    h("ul.list", events.filter((event) => event.version === version.version).map(eventRow)),
  );
}

function show({ sites, site, versions, events }) {
  if (sites.length === 0) {
    const command = h("code", "maycrawl watch https://www.example.com");
    return fill(panel, h("p.quiet", "No site is being watched yet. To start a timeline, run ", command));
  }
  const onchange = ({ target }) => {
    chosen = target.value;
    refresh();
  };
  const choices = sites.map((url) => h("option", { selected: url === site }, url));
  fill(
    panel,
    h("label", "Site", h("select", { onchange, "data-key": "site" }, choices)),
    versions.slice(-MOST_VERSIONS).toReversed().map((version) => versionCard(site, version, events)),
    versions.length > MOST_VERSIONS && h("p.quiet", "`maycrawl history` shows the earlier versions."),
  );
}

const ask = () => ({ site: chosen ?? state.source.label });
const refresh = follower("history", panel, ask, show, (error) => fill(panel, message("bad", error.message)));

export const setUpHistory = () => on("tab", (name) => name === "history" && refresh());
