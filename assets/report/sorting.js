// Sorts a report's tables by a heading: up, then down, then back to the study's own order.
"use strict";

const NEXT = { none: "ascending", ascending: "descending", descending: "none" };
const collator = new Intl.Collator(undefined, { numeric: true });

// Numbers come before text, and blanks last, in either direction.
function compare(one, other, direction) {
  const kind = (cell) => ("number" in cell.dataset ? 0 : cell.textContent ? 1 : 2);
  if (kind(one) !== kind(other)) return kind(one) - kind(other);
  if (kind(one) === 0) return direction * (one.dataset.number - other.dataset.number || 0);
  return direction * collator.compare(one.textContent, other.textContent);
}

for (const table of document.querySelectorAll("table.sortable")) {
  const body = table.tBodies[0];
  const original = [...body.rows];
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    heading.querySelector("button").addEventListener("click", () => {
      const order = NEXT[heading.getAttribute("aria-sort") ?? "none"];
      const rows = [...original];
      for (const other of headings) other.removeAttribute("aria-sort");
      if (order !== "none") {
        heading.setAttribute("aria-sort", order);
        rows.sort((a, b) => compare(a.cells[column], b.cells[column], order === "ascending" ? 1 : -1));
      }
      for (const row of rows) body.append(row);
    });
  });
}
