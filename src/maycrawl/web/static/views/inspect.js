// A list of URLs, each followed to its end under the draft.
import { drawn } from "../blocks.js";
import { $, count, csvButton, h, lines, notChecked, trouble } from "../dom.js";
import { identity } from "../model/draft.js";
import { on } from "../model/events.js";
import { withoutPasswords } from "../model/workspace.js";
import { workspace } from "../model/workspaces.js";
import { job } from "../results.js";
import { loginFor } from "../sources.js";
import { anyUrls, anyUrlsIdentity } from "./urls.js";

const isEither = (space) =>
  lines(space.field("inspectUrls")).length === 0 && space.list?.indexed_though_blocked;
const FIELDS = ["inspectUrls", "inspectWant", "inspectAgents", "inspectAsCrawlers"];
let inspecting;

function show(reply) {
  const [headline, ...rest] = drawn(reply.report);
  const csv = csvButton("Download a row for each URL, as CSV", "inspect.csv", reply.csv);
  return [headline, trouble(reply), rest, h("p", csv), notChecked(reply)];
}

function run() {
  const space = workspace();
  const text = space.field("inspectUrls");
  const typed = lines(text);
  const login = loginFor(typed[0] ?? "") ?? loginFor(space.source.site);
  if (withoutPasswords(text) !== text) space.setField("inspectUrls", withoutPasswords(text));
  const agents = space.field("inspectAgents").trim();
  inspecting.start("inspect", {
    ...space.about(),
    ...(typed.length > 0 ? { urls: typed, pasted: true } : anyUrls(space)),
    agents: agents ? [agents] : [],
    want: space.field("inspectWant") || (isEither(space) ? "either" : null),
    private: typed.length > 0 || Boolean(space.source.private),
    as_crawlers: Boolean(space.field("inspectAsCrawlers")),
    login,
  });
}

export function setUpInspect({ may_crawl: mayCrawl }) {
  $("#no-inspecting").hidden = mayCrawl;
  inspecting = job({
    panel: $("#inspect-result"),
    doing: "Following the URLs…",
    inputs: (space) => [
      ...identity(space.draft),
      anyUrlsIdentity(space),
      ...FIELDS.map((name) => space.field(name)),
    ],
    again: { why: "The draft or the list has changed since.", label: "Inspect again", run },
    show,
  });
  $("#inspect-form").onsubmit = (event) => {
    event.preventDefault();
    run();
  };
  on("change", () => {
    const space = workspace();
    const known = (space.list?.urls.length ?? 0) + lines(space.field("urls")).length;
    $("#inspect-form option").textContent = isEither(space)
      ? "be found or leave: show both ways"
      : "be found in search";
    $("#inspect-urls").required = known === 0;
    $("#inspect-source").textContent = known
      ? `Leave it empty to take the ${count(known, "URL")} under Test.`
      : "For an export or a sitemap, add it under Test and leave this empty.";
  });
}
