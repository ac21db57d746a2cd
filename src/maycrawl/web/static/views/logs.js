// Access logs: where crawlers spend their visits.
import { drawn } from "../blocks.js";
import { $, fill, h, message, notChecked, number, onFilesPicked, trouble } from "../dom.js";
import { asFile } from "../model/draft.js";
import { on } from "../model/events.js";
import { workspace } from "../model/workspaces.js";
import { notify } from "../notices.js";
import { job } from "../results.js";
import { isOnShow } from "../tabs.js";
import { setUpSuggestions } from "./suggestions.js";
import { anyUrls, anyUrlsIdentity } from "./urls.js";

const MEGABYTE = 1024 * 1024;
let reading, suggestions, largest;

const logFiles = (space) =>
  space.record.logs
    .map((log) => ["log", space.attachment(log), log.name])
    .filter(([, blob]) => blob);

/** What `logs` and `suggest` both take. */
const logsQuestion = (space) => ({
  ...space.about(),
  ...anyUrls(space),
  log_format: space.field("logFormat"),
});
const logsIdentity = (space) => [
  `${space.record.logs.map(({ key }) => key)}`,
  space.field("logFormat"),
  anyUrlsIdentity(space),
];

function show(reply) {
  const [summary, ...rest] = drawn(reply.report);
  return [summary, trouble(reply), rest, notChecked(reply)];
}

/** Past requests are judged by the file that was loaded, since no crawler has seen the draft. */
function read() {
  const space = workspace();
  const hasBaseline = space.source.live || space.source.robots.base64;
  const robots = hasBaseline ? space.baseline() : asFile(space.draft);
  reading.start("logs", { ...logsQuestion(space), robots }, logFiles(space));
}

function setLogs(space, logs) {
  space.change({ logs });
  suggestions.forget();
  if (logs.length > 0) read();
  else reading.forget();
}

export function addLogs(...files) {
  const space = workspace();
  const kept = space.record.logs.filter(
    (log) =>
      space.attachment(log) &&
      !files.some(({ name, size }) => name === log.name && size === log.size),
  );
  if ([...kept, ...files].reduce((sum, { size }) => sum + size, 0) > largest - MEGABYTE) {
    return notify(
      "bad",
      `The logs are larger than the limit of ${number(largest / MEGABYTE)} MiB. Compress them with gzip, or take fewer days.`,
    );
  }
  setLogs(space, [
    ...kept,
    ...files.map((file) => ({ key: space.attach(file), name: file.name, size: file.size })),
  ]);
}

function showFiles() {
  const space = workspace();
  const { logs } = space.record;
  const row = (log) => {
    const remove = h(
      "button.link",
      {
        onclick: () =>
          setLogs(
            space,
            logs.filter((other) => other !== log),
          ),
        "aria-label": `Remove ${log.name}`,
      },
      "Remove",
    );
    return h(
      "li.row.spread",
      space.attachment(log)
        ? h("span", log.name)
        : message("bad", `The browser could not keep ${log.name}.`),
      remove,
    );
  };
  fill($("#log-files"), logs.length > 0 && h("ul.list", logs.map(row)));
  $("#suggesting").hidden = logs.length === 0;
}

export function setUpLogs({ limits }) {
  let shown;
  largest = limits.upload_bytes;
  reading = job({
    panel: $("#logs-result"),
    doing: "Reading the logs…",
    inputs: (space) => [...logsIdentity(space), space.source.robots.base64, space.source.site],
    again: {
      why: "The URLs, the format or the loaded file have changed since the logs were read.",
      label: "Read them again",
      run: read,
    },
    show,
  });
  suggestions = setUpSuggestions({
    question: logsQuestion,
    identity: logsIdentity,
    files: logFiles,
  });
  onFilesPicked($("#add-logs"), $("#logs-file"), addLogs);
  const resume = () =>
    isOnShow("logs") && !reading.hasRun() && logFiles(workspace()).length > 0 && read();
  on("tab", resume);
  on("switch", resume);
  on("change", () => {
    if (shown === workspace().record.logs) return;
    shown = workspace().record.logs;
    showFiles();
  });
}
