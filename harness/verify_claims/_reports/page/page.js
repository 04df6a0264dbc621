// The filters, and opening the cell that the address names.

const byId = (id) => document.getElementById(id);
// A whole number beyond 2^53 keeps its digits, or two that differ would look the same.
const exact = (_, value, context) =>
  (context && Number.isInteger(value) && !Number.isSafeInteger(value) && /^-?\d+$/.test(context.source)
    ? JSON.rawJSON(context.source) : value);
const results = JSON.parse(byId("data").textContent, exact);

function filter() {
  const [text, group] = [byId("text").value.trim().toLowerCase(), byId("group").value];
  const rows = [...document.querySelectorAll("tr.claim")];
  for (const row of rows) {
    row.hidden = (byId("differences").checked && !row.classList.contains("differs"))
      || (group !== "" && row.parentElement.dataset.group !== group)
      || !row.textContent.toLowerCase().includes(text);
  }
  for (const part of document.querySelectorAll(".grid tbody, section:has(.grid)")) {
    part.hidden = !part.querySelector("tr.claim:not([hidden])");
  }
  byId("shown").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} claims`;
}

let opened = null;

function follow() {
  const anchor = location.hash.slice(1);
  if (!Object.hasOwn(results, anchor)) return byId("details").close();
  opened = [...document.querySelectorAll("main a")].find((link) => link.getAttribute("href") === location.hash);
  byId("details-body").replaceChildren(html("div", {}, details(anchor, results)));
  if (!byId("details").open) byId("details").showModal();
  byId("details").scrollTop = 0;
}

byId("details").addEventListener("close", () => {
  if (byId("details").open) return; // another cell was opened before this event came
  history.replaceState(null, "", location.href.split("#")[0]);
  opened?.focus();
});
byId("details").addEventListener("click", ({ target, clientX, clientY }) => {
  const { left, right, top, bottom } = byId("details").getBoundingClientRect();
  const outside = clientX < left || clientX > right || clientY < top || clientY > bottom;
  if (target === byId("details") && outside) byId("details").close();
});
byId("theme").addEventListener("change", () => (document.documentElement.style.colorScheme = byId("theme").value));
byId("filters").addEventListener("input", filter);
addEventListener("hashchange", follow);
filter();
follow();
