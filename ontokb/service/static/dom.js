// Text enters a page only as text nodes, so nothing from a corpus can become markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Like fetch, but a failure throws the server's message. */
export async function request(url, options) {
  const response = await fetch(url, options);
  if (response.ok) return response;
  const isJson = response.headers.get("content-type")?.includes("json");
  throw new Error(isJson ? (await response.json()).detail : await response.text());
}
