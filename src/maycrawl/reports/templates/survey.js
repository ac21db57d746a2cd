const table = document.querySelector("#matrix");
const body = table.tBodies[0];
const rows = [...body.rows];
const [words, crawler, level] = document.querySelectorAll("#filters input, #filters select");
const order = new Intl.Collator(undefined, { numeric: true });

function filter() {
  const wanted = words.value.trim().toLowerCase();
  for (const row of rows) {
    const cells = [...row.querySelectorAll("[data-level]")];
    const chosen = crawler.value ? [cells[crawler.value]] : cells;
    const text = `${row.cells[0].textContent} ${row.lastElementChild.textContent}`.toLowerCase();
    row.hidden =
      !text.includes(wanted) ||
      (level.value !== "" && !chosen.some((cell) => cell.dataset.level === level.value));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.querySelector("#filters output").value = `${shown} of ${rows.length} sites`;
}

function sort(header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const key = (row) => {
    const cell = row.cells[header.cellIndex];
    return cell.dataset.level ? String("brkupno".indexOf(cell.dataset.level)) : cell.textContent;
  };
  body.append(...[...rows].sort((a, b) => sign * order.compare(key(a), key(b))));
}

document.querySelector("#filters").hidden = false;
document.querySelector("#filters").addEventListener("input", filter);
for (const header of table.tHead.rows[0].cells) {
  header.addEventListener("click", () => sort(header));
}
filter();
