import { byId, element, request } from "./dom.js";

const MOST_ROWS = 1000;
const form = byId("sparql");
const { query } = form.elements;

function cell(node) {
  const isOurs = node?.type === "uri" && node.value.startsWith(form.dataset.base + "term/");
  if (!isOurs) return element("td", {}, node?.value ?? "");
  const path = node.value.slice(form.dataset.base.length);
  return element("td", {}, element("a", { href: `/${path}` }, path));
}

function table({ head, results }) {
  const row = (cells) => element("tr", {}, ...cells);
  const rows = results.bindings.slice(0, MOST_ROWS);
  return element(
    "table",
    {},
    element("thead", {}, row(head.vars.map((name) => element("th", {}, name)))),
    element("tbody", {}, ...rows.map((found) => row(head.vars.map((name) => cell(found[name]))))),
  );
}

async function run() {
  const response = await request("/sparql", {
    method: "POST",
    headers: { accept: "application/sparql-results+json, text/turtle" },
    body: new URLSearchParams({ query: query.value }),
  });
  if (!response.headers.get("content-type").includes("json")) {
    return ["Triples", element("pre", {}, await response.text())];
  }
  const answer = await response.json();
  if ("boolean" in answer) return ["Answer", String(answer.boolean)];
  const count = answer.results.bindings.length;
  const cut = count > MOST_ROWS ? `, of which the first ${MOST_ROWS} are shown` : "";
  return [`${count} ${count === 1 ? "row" : "rows"}${cut}`, table(answer)];
}

let latest = 0;
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const turn = ++latest;
  byId("status").textContent = "Running… The first query after a change indexes the graph.";
  const [status, content] = await run().catch((error) => [
    "Failed",
    element("pre", { className: "failure" }, error.message),
  ]);
  if (turn !== latest) return;
  byId("status").textContent = status;
  byId("results").replaceChildren(content);
  byId("results").hidden = false;
});

query.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

for (const button of document.querySelectorAll("[data-example]")) {
  button.addEventListener("click", () => {
    query.value = button.dataset.example;
    form.requestSubmit();
  });
}
