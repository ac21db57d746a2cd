// Start-up.
import { NO_SERVER, call } from "./api.js";
import { $, onFilesPicked } from "./dom.js";
import { setUpDownloads } from "./downloads.js";
import { setUpDropping } from "./dropping.js";
import { setUpEditing } from "./editing.js";
import { setUpEditor } from "./editor.js";
import { setUpFields } from "./fields.js";
import { on } from "./model/events.js";
import { restore, show } from "./model/workspaces.js";
import { notify, setUpNotices } from "./notices.js";
import { openCaseInAddress, setUpSharing } from "./sharing.js";
import { openFile, openLocal, openSite, setUpSources } from "./sources.js";
import { setUpTabs } from "./tabs.js";
import { setUpAccess } from "./views/access.js";
import { setUpAudit } from "./views/audit.js";
import { setUpChanges } from "./views/changes.js";
import { setUpCrawl } from "./views/crawl.js";
import { setUpGenerator } from "./views/generator.js";
import { setUpGrid } from "./views/grid.js";
import { setUpHistory } from "./views/history.js";
import { setUpLogs } from "./views/logs.js";
import { setUpManySites } from "./views/many-sites.js";
import { setUpInspect } from "./views/inspect.js";
import { setUpPage } from "./views/page.js";
import { setUpUrls } from "./views/urls.js";
import { setUpWorkspaceList } from "./views/workspace-list.js";

const PARTS = [
  ...[
    setUpSources,
    setUpDownloads,
    setUpDropping,
    setUpEditor,
    setUpEditing,
    setUpWorkspaceList,
    setUpUrls,
  ],
  ...[
    setUpGenerator,
    setUpFields,
    setUpGrid,
    setUpAudit,
    setUpAccess,
    setUpChanges,
    setUpPage,
    setUpInspect,
    setUpCrawl,
  ],
  ...[setUpLogs, setUpHistory, setUpManySites, setUpSharing],
];

/** A reload stays with its workspace, unless the server now starts with something else. */
function isNewToThisTab({ label, robots }) {
  const sum = [...robots.base64].reduce(
    (hash, letter) => (hash * 31 + letter.charCodeAt(0)) | 0,
    0,
  );
  try {
    const isNew = sessionStorage.getItem("started with") !== `${label} ${sum}`;
    sessionStorage.setItem("started with", `${label} ${sum}`);
    return isNew;
  } catch {
    return true;
  }
}

async function start() {
  setUpNotices();
  setUpTabs();
  const [server, space] = await Promise.all([call("start"), restore()]);
  const { file, example } = server;
  for (const setUp of PARTS) setUp(server);
  for (const element of document.querySelectorAll("[data-needs-crawling]"))
    element.hidden = !server.may_crawl;
  document.body.classList.toggle("in-browser", server.is_in_browser);
  onFilesPicked($("#open-file"), $("#robots-file"), openFile);
  $("#use-example").onclick = () => openLocal(example, { urls: `${example.urls.join("\n")}\n` });
  if (!file || !isNewToThisTab(file)) show(space);
  else if (file.site) notify("warn", (await openSite(file)).join(" "));
  else await openLocal(file);
  for (const part of document.querySelectorAll("[inert]")) part.inert = false;
  openCaseInAddress();
}

$("#not-started").hidden = true;
start().catch((error) => {
  notify("bad", error.message);
  if (error.message === NO_SERVER) on("reconnected", () => location.reload());
});
