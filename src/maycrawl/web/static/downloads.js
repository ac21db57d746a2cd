import { NO_SERVER, download } from "./api.js";
import { $, saveAs } from "./dom.js";
import { bytesOf } from "./model/draft.js";
import { workspace } from "./model/workspaces.js";
import { busy } from "./notices.js";
import { anyUrls, realUrls, verdictQuestion } from "./views/urls.js";

const ASKS = {
  robots: () => ({}),
  results: (space) => verdictQuestion(space, anyUrls(space), space.crawlFiles.length > 0),
  config: (space) => verdictQuestion(space, anyUrls(space), false),
  audit: realUrls,
  diff: (space) => ({ ...realUrls(space), old: space.baseline() }),
};

function saveWithoutServer(kind, { draft, source }, error) {
  if (error.message !== NO_SERVER) throw error;
  const bytes = kind === "robots" && draft.text && !source.live?.truncated && bytesOf(draft);
  if (!bytes) throw new Error("This download needs the server.");
  saveAs("robots.txt", new Blob([bytes]));
}

export function setUpDownloads() {
  const menu = $("#downloads");
  const close = () => {
    menu.open = false;
    menu.firstElementChild.focus();
  };
  menu.addEventListener("keydown", (event) => event.key === "Escape" && close());
  document.addEventListener("click", (event) => {
    if (!menu.contains(event.target)) menu.open = false;
  });
  for (const button of menu.querySelectorAll("button")) {
    button.onclick = () => {
      close();
      const [kind, space] = [button.dataset.download, workspace()];
      const files = ["results", "audit", "diff"].includes(kind) && space.crawlFiles;
      const body = { ...ASKS[kind](space), ...space.about() };
      const save = (signal) => download(kind, body, { signal, files });
      busy("Preparing the download…", (signal) =>
        save(signal).catch((error) => saveWithoutServer(kind, space, error)),
      );
    };
  }
}
