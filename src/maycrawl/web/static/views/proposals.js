// The Allow lines that a page test or a crawl proposes, each with a button.
import { button, count, h } from "../dom.js";
import { previewEdit } from "../preview.js";
import { callWithEvidence } from "./urls.js";

const isOwn = (url, reply) => reply.own_origins.some((origin) => url.startsWith(`${origin}/`));

/** `then` runs once some are applied. Those for another host's robots.txt get no button. */
export function proposalsBox(reply, then) {
  const byLine = new Map();
  for (const {
    allow,
    url,
    redirects_to: target,
    agent,
    also_opens: alsoOpens,
  } of reply.resources) {
    if (!allow || !isOwn(target ?? url, reply)) continue;
    if (!byLine.has(allow)) byLine.set(allow, []);
    byLine.get(allow).push({ allow, url: target ?? url, agent, alsoOpens });
  }
  const apply = (title, proposals) => () =>
    previewEdit(
      title,
      (space, signal) =>
        callWithEvidence("allow", space, { proposals: proposals.slice(0, 1000) }, signal),
      then,
    );
  const row = ([allow, same]) => {
    const [{ url, alsoOpens }] = same;
    const files = new Set(same.map((one) => one.url)).size;
    const words = `Opens ${files > 1 ? `${count(files, "file")}, such as ` : ""}${url}.${alsoOpens ? ` It also opens ${alsoOpens}.` : ""}`;
    const action = h(
      "button.apply",
      { onclick: apply(`Add "${allow}"`, same), "aria-label": `Apply ${allow}` },
      "Apply",
    );
    return h("li.row.spread", h("div", h("code", allow), h("p.quiet", words)), action);
  };
  const all =
    byLine.size > 1 &&
    button(
      "Apply all",
      apply("Add the proposed Allow lines", [...byLine.values()].flat()),
      "apply.primary",
    );
  return (
    byLine.size > 0 &&
    h(
      "section.box",
      h("div.row.spread", h("h3", "Lines that would open the blocked files"), all),
      h("ul.list", [...byLine].map(row)),
    )
  );
}
