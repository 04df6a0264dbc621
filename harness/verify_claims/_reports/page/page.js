// The filters, and opening the cell or the pair that the address names.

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
  for (const part of document.querySelectorAll("section:has(> .grid), section > .grid > tbody")) {
    part.hidden = !part.querySelector("tr.claim:not([hidden])");
  }
  byId("shown").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} claims`;
}

function showAddress() {
  history.replaceState(null, "", location.href.split("#")[0] + pairAddress());
}

let opened = null;

function follow() {
  const anchor = location.hash.slice(1);
  if (byId("choice") && location.hash.startsWith(PAIR)) choosePair(location.hash.slice(PAIR.length).split(","));
  if (!Object.hasOwn(results, anchor)) return byId("details").close();
  opened = [document.activeElement, ...document.querySelectorAll("main a")].find(
    (link) => link.getAttribute("href") === location.hash && link.checkVisibility());
  byId("details-body").replaceChildren(html("div", {}, details(anchor, results)));
  if (!byId("details").open) byId("details").showModal();
  byId("details").scrollTop = 0;
}

byId("details").addEventListener("close", () => {
  if (byId("details").open) return; // another cell was opened before this event came
  showAddress();
  opened?.focus();
});
byId("details").addEventListener("click", ({ target, clientX, clientY }) => {
  const { left, right, top, bottom } = byId("details").getBoundingClientRect();
  const outside = clientX < left || clientX > right || clientY < top || clientY > bottom;
  if (target === byId("details") && outside) byId("details").close();
});
byId("theme").addEventListener("change", () => (document.documentElement.style.colorScheme = byId("theme").value));
byId("filters").addEventListener("input", filter);
byId("choice")?.addEventListener("input", () => (showPair(), showAddress()));
byId("choice")?.addEventListener("reset", () => (choosePair([]), showAddress()));
byId("everyone")?.addEventListener("input", () => {
  const tabs = document.getElementsByName("page");
  document.querySelectorAll(".page").forEach((page, index) => (page.hidden = !tabs[index].checked));
});
addEventListener("hashchange", follow);
filter();
follow();
