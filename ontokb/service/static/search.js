// Search as you type. Without scripts, the form leads to a page of results.
import { byId, element, request } from "./dom.js";

const input = byId("search").elements.q;
const list = byId("hits");
let hits = [];
let chosen = -1;

function choose(index) {
  chosen = index;
  [...list.children].forEach((item, i) => (item.ariaSelected = i === index));
  input.setAttribute("aria-activedescendant", index < 0 ? "" : `hit-${index}`);
}

function show(found) {
  hits = found;
  list.replaceChildren(
    ...hits.map((hit, i) =>
      element(
        "li",
        { id: `hit-${i}`, role: "option", onmousedown: () => location.assign(hit.url) },
        element("span", { className: "word" }, hit.lemma),
        element("small", {}, `${hit.lang} · ${hit.degree.toLocaleString("en")}`),
      ),
    ),
  );
  list.hidden = !hits.length;
  input.ariaExpanded = !list.hidden;
  choose(-1);
}

input.addEventListener("input", async () => {
  const q = input.value;
  choose(-1);
  if (!q.trim()) return show([]);
  const page = await request(`/api/search?${new URLSearchParams({ q, limit: 8 })}`).then(
    (response) => response.json(),
    () => ({ items: [] }),
  );
  // Answers can overtake each other.
  if (input.value === q && document.activeElement === input) show(page.items);
});

input.addEventListener("keydown", (event) => {
  if (event.key === "ArrowDown") choose(Math.min(chosen + 1, hits.length - 1));
  else if (event.key === "ArrowUp") choose(Math.max(chosen - 1, -1));
  else if (event.key === "Escape") show([]);
  else if (event.key === "Enter" && chosen >= 0) location.assign(hits[chosen].url);
  else return;
  event.preventDefault();
});

input.addEventListener("blur", () => show([]));

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    input.focus();
  }
});
