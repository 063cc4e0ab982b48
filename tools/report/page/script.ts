/** Filters and pages the lists. The page is whole without it. */
export const SCRIPT: string = String.raw`
const byId = (id) => document.getElementById(id);
const root = document.documentElement;
const [form, filter, statusFilter, layerFilter] = ["filters", "filter", "status", "layer"].map(byId);
const lists = [...document.querySelectorAll("[data-page]")].map((section) => ({
  section,
  page: Number(section.dataset.page),
  more: section.querySelector(".more"),
  items: [...section.querySelector("[data-items]").children],
}));

// Where scripts run, a noscript element holds its markup as one piece of text, which costs little until it is wanted.
const foldedIn = (item) => item.querySelector("noscript");
function unfold(item) {
  const folded = foldedIn(item);
  if (folded) folded.outerHTML = folded.textContent;
}

const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'" };
const texts = new Map();
function textOf(item) {
  if (!texts.has(item)) {
    const folded = foldedIn(item)?.textContent.replace(/<[^>]*>/g, "").replace(/&#?\w+;/g, (each) => ENTITIES[each]);
    texts.set(item, (folded ? item.firstElementChild.textContent + " " + folded : item.textContent).toLowerCase());
  }
  return texts.get(item);
}

function show(list, limit) {
  const { section, items, matching, more, page } = list;
  const shown = new Set(matching.slice(0, limit));
  for (const item of items) item.classList.toggle("off", !shown.has(item));
  shown.forEach(unfold);
  const left = matching.length - shown.size;
  list.limit = limit;
  more.hidden = left === 0;
  more.textContent = "Show " + Math.min(left, page * 4) + " more" + (left > page * 4 ? " of " + left.toLocaleString("en") : "");
  section.querySelector(".none").hidden = matching.length > 0;
  section.classList.toggle("empty", matching.length === 0);
  document.querySelector('[data-count="' + section.id + '"]').textContent = matching.length.toLocaleString("en");
}

function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  const [status, layer] = [statusFilter.value, layerFilter.value];
  const matches = (item) =>
    (!status || item.dataset.status === status) &&
    (!layer || item.dataset.layer === layer) &&
    words.every((word) => textOf(item).includes(word));
  root.classList.toggle("filtered", words.length > 0 || status !== "" || layer !== "");
  for (const list of lists) {
    list.matching = list.items.filter(matches);
    show(list, list.page);
  }
  byId("matches").textContent = lists.map((list) => list.section.id + ": " + list.matching.length).join(", ");
}

function clearFilter() {
  form.reset();
  applyFilter();
}

// A link may lead to something that is filtered out, on a later page or closed.
function reveal(hash) {
  const target = byId(hash.slice(1));
  if (!target) return;
  if (target.offsetParent === null && root.classList.contains("filtered")) clearFilter();
  if (target.localName === "details") {
    unfold(target);
    target.classList.remove("off");
    target.open = true;
    target.firstElementChild.focus({ preventScroll: true });
  }
  target.scrollIntoView();
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  applyFilter();
  scrollTo(0, Math.min(scrollY, document.querySelector("header").offsetHeight));
});
for (const list of lists) {
  list.more.addEventListener("click", () => {
    const next = list.matching[list.limit];
    show(list, list.limit + list.page * 4);
    const stop = next.querySelector("summary") ?? Object.assign(next, { tabIndex: -1 });
    stop.focus();
  });
}
addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link) reveal(link.hash);
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape") clearFilter();
  if (event.key !== "/" || event.target === filter || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  filter.select();
  filter.focus();
});
byId("theme").addEventListener("click", () => {
  const current = root.style.colorScheme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  root.style.colorScheme = current === "dark" ? "light" : "dark";
});
root.classList.add("scripted");
applyFilter();
reveal(location.hash);
`;
