// What stands above the work: a passing message, and what lasts as long as its cause.
import { NO_SERVER } from "./api.js";
import { $, button, fill, h, message, when } from "./dom.js";
import { on } from "./model/events.js";
import { workspace } from "./model/workspaces.js";

let latest = null;

export const dismissButton = () => button("Dismiss", () => notify(), "link");

export function notify(tone, text, ...actions) {
  latest = null;
  const buttons = actions.length > 0 ? actions : dismissButton();
  // That the server is gone has a line of its own, which clears itself.
  fill(
    $("#notice"),
    text &&
      text !== NO_SERVER &&
      h(`div.message.${tone}`, h("span", text), h("span.row.wrap", buttons)),
  );
}

/** Shows that work is under way, with a way to cancel, and then its error or the warnings that it returns. */
export async function busy(text, work, controller = new AbortController()) {
  notify(
    "plain",
    text,
    button("Cancel", () => controller.abort(), "link"),
  );
  latest = controller;
  try {
    const warnings = await work(controller.signal);
    if (latest === controller || warnings?.length > 0) notify("warn", warnings?.join(" "));
  } catch (error) {
    if (!controller.signal.aborted) notify("bad", error.message);
    else if (latest === controller) notify();
  }
}

function failureNotice(space) {
  const { failure, ...source } = space.source;
  const copy =
    source.site &&
    `What is kept here is an earlier copy${source.live?.fetched_at ? `, of ${when(source.live.fetched_at * 1000)}` : ""}.`;
  const showCopy = copy && button("Work with that copy", () => space.change({ source }), "link");
  return h("div.message.bad", h("span", `${failure} ${copy || ""}`), showCopy);
}

function showLasting() {
  const space = workspace();
  const { failure, notices = [] } = space.source;
  fill(
    $("#lasting"),
    failure ? failureNotice(space) : notices.map((text) => message("warn", text)),
  );
}

export function setUpNotices() {
  let shown;
  on("switch", () => notify());
  on("new release", () => ($("#new-release").hidden = false));
  $("#new-release button").onclick = () => location.reload();
  on("deleted elsewhere", (name) => notify("warn", `${name} was deleted in another tab.`));
  on("kept", (isKept) => {
    $("#not-kept").hidden = isKept;
  });
  on("change", () => {
    if (shown !== workspace().source) {
      shown = workspace().source;
      showLasting();
    }
    // An old copy's verdicts must not pass for those of a site that gave no answer.
    document.body.classList.toggle("unanswered", Boolean(shown.failure) && !workspace().isEdited);
  });
}
