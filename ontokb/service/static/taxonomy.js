// Opens a branch, or the rest of a list, with the items of the page that starts there.
import { byId, element, request } from "./dom.js";

async function items(url) {
  try {
    const html = await (await request(url)).text();
    return [...new DOMParser().parseFromString(html, "text/html").getElementById("tree").children];
  } catch (error) {
    return [element("li", { className: "failure" }, error.message)];
  }
}

// `toggle` does not bubble, so it is caught on the way down.
byId("tree").addEventListener(
  "toggle",
  async ({ target }) => {
    if (!target.open || target.querySelector("ul")) return;
    const list = target.appendChild(element("ul", {}));
    list.append(...(await items(target.dataset.branch)));
  },
  true,
);

byId("tree").addEventListener("click", async ({ target }) => {
  if (!target.dataset.more) return;
  target.disabled = true;
  const more = await items(target.dataset.more);
  target.parentElement.replaceWith(...more);
  more[0]?.querySelector("a")?.focus();
});
