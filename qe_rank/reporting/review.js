// Filters and sorts the review page's rows. It only hides and moves them, so users' text is never parsed again.
"use strict";

const table = document.getElementById("segments");
const rows = [...table.tBodies[0].rows];
const [flag, under, search] = ["flag", "under", "search"].map((id) => document.getElementById(id));

function hasChosenFlag(row) {
  const flags = row.dataset.flags.split(" ").filter(Boolean);
  if (flag.value === "any") return flags.length > 0;
  if (flag.value === "none") return flags.length === 0;
  return !flag.value || flags.some((name) => `flag ${name}` === flag.value);
}

function hasText(row, text) {
  return [...row.querySelectorAll(".text, .id")].some((cell) => cell.textContent.toLowerCase().includes(text));
}

function filter() {
  const limit = under.value === "" ? Infinity : Number(under.value);
  const text = search.value.toLowerCase();
  for (const row of rows) {
    row.hidden = !(hasChosenFlag(row) && Number(row.dataset.score) < limit && hasText(row, text));
  }
  document.getElementById("shown").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
}

// Rows with a blank value, such as those with no flag, come last. Ties keep the lowest score first.
function compare(key, direction) {
  return (first, second) => {
    const [a, b] = [first.dataset[key], second.dataset[key]];
    if (!a || !b) return Number(!a) - Number(!b);
    return direction * (key === "number" || key === "score" ? a - b : a.localeCompare(b));
  };
}

function sortBy(heading) {
  const descending = heading.getAttribute("aria-sort") === "ascending";
  table.querySelector("[aria-sort]").removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  for (const row of [...rows].sort(compare(heading.dataset.sort, descending ? -1 : 1))) {
    table.tBodies[0].append(row);
  }
}

for (const heading of table.querySelectorAll("th[data-sort]")) {
  heading.addEventListener("click", () => sortBy(heading));
}
const filters = document.getElementById("filters");
filters.addEventListener("input", filter);
filters.addEventListener("change", filter);
filters.hidden = false;
filter();
