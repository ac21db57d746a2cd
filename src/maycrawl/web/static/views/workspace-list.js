// All workspaces: start one, switch, rename and delete.
import { $, button, count, fill, h, pill, when } from "../dom.js";
import { allRecords, create, open, remove, show, workspace } from "../model/workspaces.js";

const dialog = $("#workspaces");

function contents({ source, draft, list, logs, crawl, changedAt }) {
  const parts = [
    draft.text !== source.robots.text && "an edited draft",
    list && `URLs from ${list.name}`,
    logs.length > 0 && count(logs.length, "log"),
    crawl && "a crawl",
  ];
  const held = parts.filter(Boolean).join(", ");
  return `Changed on ${when(changedAt)}.${held && ` It holds ${held}.`}`;
}

function row(record, index, all) {
  const switchTo = async () => {
    dialog.close();
    show(await open(record));
  };
  const rename = async () => {
    const name = prompt("Name of the workspace", record.name)?.trim();
    if (name) await (await open(record)).change({ name });
    draw();
  };
  const askAndRemove = async () => {
    if (
      confirm(`Delete ${record.name}, with its draft and all that it holds? This cannot be undone.`)
    )
      await remove(record);
    draw();
  };
  const action = (text, onclick) =>
    h("button", { onclick, "aria-label": `${text} ${record.name}` }, text);
  const isTwin = all.slice(0, index).some(({ id }) => id === record.id);
  return h(
    "li.row.wrap.spread",
    h(
      "div",
      h(
        "div.row.wrap",
        button(record.name, switchTo, "link.name"),
        record.version === workspace().record.version && pill("plain", "On show"),
      ),
      h(
        "p.quiet",
        contents(record),
        isTwin && " Two tabs changed it at once, so both versions are kept.",
      ),
    ),
    h("div.row", action("Rename", rename), action("Delete", askAndRemove)),
  );
}

async function draw() {
  const records = await allRecords();
  fill(
    $("#workspace-list"),
    records.length > 0
      ? records.map(row)
      : h("li.quiet", "There are none yet. Load a site, or open a file."),
  );
}

export function setUpWorkspaceList() {
  $("#open-workspaces").onclick = async () => {
    await draw();
    dialog.showModal();
  };
  $("#new-workspace").onclick = () => show(create());
}
