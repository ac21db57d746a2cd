// A dropped file goes to the view that it is for.
import { $, lines } from "./dom.js";
import { openFile } from "./sources.js";
import { showTab } from "./tabs.js";
import { openCrawl } from "./views/crawl.js";
import { addLogs } from "./views/logs.js";
import { upload } from "./views/urls.js";

async function startsWithUrls(file) {
  const rows = lines(await file.slice(0, 4000).text()).slice(0, 5);
  return rows.length > 0 && rows.every((row) => /^(https?:\/)?\//.test(row));
}

async function kindOf(file, target) {
  const { name } = file;
  if (target.closest("#crawl") || /\.crawl(\.gz)?$/i.test(name)) return "crawl";
  if (target.closest("#logs") || /(^|[._-])(access|logs?)([._-]|$)/i.test(name)) return "logs";
  if (/robots.*\.txt$/i.test(name)) return "robots";
  const isList =
    target.closest("#test") ||
    /\.(csv|tsv|xlsx?|ods|zip|gz|xml)$/i.test(name) ||
    (await startsWithUrls(file));
  return isList ? "urls" : "robots";
}

export function setUpDropping() {
  document.ondragover = (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  };
  document.ondrop = async (event) => {
    const files = [...event.dataTransfer.files];
    if (files.length === 0) return;
    event.preventDefault();
    if ($("main").hidden) return;
    const kind = await kindOf(files[0], event.target);
    if (kind === "robots") return openFile(files[0]);
    const [view, take] = {
      logs: ["logs", addLogs],
      crawl: ["crawl", openCrawl],
      urls: ["test", upload],
    }[kind];
    showTab(view);
    take(...files);
  };
}
