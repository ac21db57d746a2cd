// One live page's resources and noindex, under the draft.
import { drawn } from "../blocks.js";
import { $, notChecked, trouble } from "../dom.js";
import { identity } from "../model/draft.js";
import { on } from "../model/events.js";
import { workspace } from "../model/workspaces.js";
import { job } from "../results.js";
import { liveQuestion } from "./live-question.js";
import { proposalsBox } from "./proposals.js";

let test;

const show = (reply) => [
  trouble(reply),
  proposalsBox(reply, run),
  drawn(reply.report, { isDraft: true }),
  notChecked(reply),
];

async function run() {
  const question = await liveQuestion("page", ["pageRender"]);
  if (question)
    test.start("page", { ...question, render: Boolean(workspace().field("pageRender")) });
}

export function setUpPage() {
  test = job({
    panel: $("#page-result"),
    doing: "Fetching the page and its files…",
    inputs: (space) => [...identity(space.draft), space.field("page"), space.field("pageRender")],
    again: {
      why: "The draft or the address has changed since this test.",
      label: "Test again",
      run,
    },
    show,
  });
  $("#page-form").onsubmit = (event) => {
    event.preventDefault();
    run();
  };
  on("change", () => {
    const { site } = workspace().source;
    Object.assign($("#page-url"), {
      required: !site,
      placeholder: site ? `${site}/` : "https://www.example.com/products/red-mug",
    });
  });
}
