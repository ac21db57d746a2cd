import { capital, facts, h, pill, withCode } from "../dom.js";
import { lineLink } from "../editor.js";

export const TONES = { error: "bad", warning: "warn", info: "plain" };
const BASES = {
  typical: "A guess from the URLs that sites usually have.",
  assumed: "It rests on how a crawler reads the file, which its operator has not published.",
};
const MOST_LINKS = 8;
const MOST_CASES = 200;
let titles = {};

export const setUpFindings = (server) => (titles = server.finding_titles);

/** `link` makes a line's number a link, which is right only if the finding is about the draft. */
export function findingCard(finding, { action, link = lineLink, isOpen = false } = {}) {
  const tone = TONES[finding.severity];
  const links = finding.lines.slice(0, MOST_LINKS).map((line) => h("span", link(line)));
  const more = finding.lines.length - links.length;
  const who = finding.agents[0] === "*" ? "any unnamed crawler" : finding.agents[0];
  const further = finding.diagnostics.filter(
    (diagnostic) => !finding.message.includes(diagnostic.message),
  );
  const caseRow = ({ line, message: text }) => h("li", line && [link(line), ": "], text);
  const cases = further.length > 0 && h("ul.list", further.slice(0, MOST_CASES).map(caseRow));
  return h(
    `article.box.toned.${tone}`,
    h(
      "div.row.wrap",
      pill(tone, capital(finding.severity)),
      h("h3", titles[finding.id]),
      h("code.quiet", finding.id),
    ),
    h("p", finding.message),
    cases && (isOpen ? cases : h("details", h("summary", "Each case"), cases)),
    facts(
      ["Where", links.length > 0 && h("div.row.wrap", links, more > 0 && `and ${more} more`)],
      ["Example", finding.example && [h("code", finding.example), who && ` for ${who}`]],
      ["Basis", BASES[finding.basis]],
      ["Remedy", withCode(finding.remedy)],
    ),
    action,
  );
}
