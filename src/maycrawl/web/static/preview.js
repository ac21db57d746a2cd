// An edit that the server has proved, shown before it is taken.
import { drawn } from "./blocks.js";
import { $, fill, focusPanel, h, message } from "./dom.js";
import { workspace } from "./model/workspaces.js";
import { busy, notify } from "./notices.js";

/** `fetchEdit(space, signal)` gives {robots, patch, effect, problems}. `then` runs once it is applied. */
export function previewEdit(title, fetchEdit, then = () => {}) {
  const space = workspace();
  const from = space.draft;
  return busy("Proving the edit…", async (signal) => {
    const { robots, patch, effect, problems } = await fetchEdit(space, signal);
    if (space !== workspace()) return;
    if (space.draft.text !== from.text)
      throw new Error("The draft changed meanwhile. Ask for the edit again.");
    const refusals = problems
      .filter(({ code }) => code === "proof-failed")
      .map((problem) => message("warn", problem.message));
    const dialog = $("#preview");
    $("#preview-title").textContent = title;
    $("#preview-apply").disabled = !patch;
    fill(
      $("#preview-body"),
      h(
        `h3.${["the site", "your URLs"].includes(effect.search_loses) ? "message.bad" : ""}`,
        `Proved: ${effect.headline}`,
      ),
      refusals,
      !patch && h("p", "This changes no line."),
      drawn(effect.report),
    );
    $("#preview-apply").onclick = (event) => {
      event.preventDefault();
      dialog.close();
      focusPanel($(".results > [role=tabpanel]:not([hidden])"));
      try {
        space.takeEdit(robots, from);
        then();
      } catch (error) {
        notify("bad", error.message);
      }
    };
    dialog.showModal();
  });
}
