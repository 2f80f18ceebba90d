import { byId, element, request } from "./dom.js";

// A fragment never reaches a server's log. The tab remembers it for a later visit.
const given = new URLSearchParams(location.hash.slice(1)).get("token");
if (given) sessionStorage.setItem("token", given);
history.replaceState(null, "", location.pathname);
addEventListener("hashchange", () => location.reload());

const headers = {
  authorization: `Bearer ${sessionStorage.getItem("token")}`,
  "content-type": "application/json",
};
const form = byId("start");
const status = byId("status");
let sample = [];
let place = 0;
let session;
let saving = false;

function show() {
  const triple = sample[place];
  byId("triple").hidden = !triple;
  status.className = "soft";
  status.textContent = triple
    ? `${place + 1} of ${sample.length}`
    : `Done: ${sample.length} judged. Start again for more.`;
  if (!triple) return;
  for (const part of ["subject", "object"]) byId(part).textContent = triple[part];
  byId("relation").textContent = triple.relation.replaceAll("_", " ").toLowerCase();
  byId("sentence").replaceChildren(
    ...triple.pieces.map((piece, i) => (i % 2 ? element("mark", {}, piece) : piece)),
  );
  byId("triple").focus();
}

function fail(error) {
  status.className = "failure";
  status.textContent = error.message;
}

async function judge(label) {
  if (saving || !sample[place]) return;
  saving = true;
  const { pieces, ...triple } = sample[place];
  const body = JSON.stringify({ ...triple, ...session, label });
  try {
    await request("/api/review/judgements", { method: "POST", headers, body });
    place += 1;
    show();
  } catch (error) {
    fail(error);
  }
  saving = false;
}

function back() {
  if (saving || !sample.length) return;
  place = Math.max(place - 1, 0);
  show();
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const asked = Object.fromEntries(new FormData(form));
  try {
    const response = await request(`/api/review/sample?${new URLSearchParams(asked)}`, { headers });
    [sample, place, session] = [await response.json(), 0, asked];
    show();
  } catch (error) {
    fail(error);
  }
});

for (const button of document.querySelectorAll("[data-label]")) {
  button.addEventListener("click", () => judge(Number(button.dataset.label)));
}
byId("back").addEventListener("click", back);

document.addEventListener("keydown", (event) => {
  // A held key would judge triples unseen, and Ctrl+0 is the browser's.
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (event.repeat || modified || event.target.matches("input, select")) return;
  if (/^[0-3]$/.test(event.key)) judge(Number(event.key));
  if (event.key === "ArrowLeft") back();
});
