// The list of queries. The address holds its state, as in #failed=budget&level=hard&open=12&open=12.B.1

const AT_ONCE = 200;
const OPENED_AT_ONCE = 3;
const FILTERS = ["failed", "level", "days", "run", "change", "search"];
const CONTROLS = [...FILTERS, "grid-rate"].map(byId);
let opened = new Set(); // the keys of the open queries and plans
let waiting = []; // the matches that have no row yet
let typing = false; // one search is one step back, however many letters it has

const filterValues = () => Object.fromEntries(FILTERS.map((id) => [id, byId(id).value]));
const defaultOf = (control) => control.querySelector("[selected]")?.value ?? "";
const planKey = (query, plan) => `${query.key}.${data.runs[plan.run].tag}.${plan.attempt}`;

function writeAddress({ replace = false } = {}) {
  const changed = CONTROLS.filter((control) => control.value !== defaultOf(control));
  const pairs = [...changed.map(({ id, value }) => [id, value]), ...[...opened].map((key) => ["open", key])];
  const hash = new URLSearchParams(pairs).toString();
  if (hash !== location.hash.slice(1)) history[replace ? "replaceState" : "pushState"]("ours", "", `#${hash}`);
  typing = false;
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const control of CONTROLS) {
    control.value = address.get(control.id) ?? defaultOf(control);
    if (control.selectedIndex === -1) control.value = defaultOf(control); // a link made for another report
  }
  opened = new Set(address.getAll("open"));
  typing = false;
  showGridRate();
  showList();
}

// Its contents are laid out when it is first opened.
function disclosure(className, key, summary, contents, whenOpened = () => {}) {
  const node = element("details", className, element("summary", "", summary));
  const fill = () => node.open && node.childElementCount === 1 && node.append(contents());
  const follow = () => {
    if (!node.isConnected || node.open === opened.has(key)) return;
    if (node.open) {
      opened.add(key);
      if (node.childElementCount === 1) whenOpened();
      node.querySelectorAll("details[open]").forEach((inner) => opened.add(inner.dataset.key));
    } else {
      [node, ...node.querySelectorAll("details")].forEach((closed) => opened.delete(closed.dataset.key));
    }
    fill();
    writeAddress();
  };
  node.dataset.key = key;
  node.open = opened.has(key);
  fill();
  node.addEventListener("toggle", follow);
  node.firstChild.addEventListener("click", (event) => {
    event.preventDefault(); // the toggle event comes later, and a reload or a copy of the address could precede it
    node.open = !node.open;
    follow();
  });
  return node;
}

function status(plans) {
  const passes = plans.filter((plan) => plan.passed).length;
  const failed = Object.keys(data.titles).filter((check) => plans.some((plan) => plan.failed.includes(check)));
  const mark = passes === plans.length ? "✓" : passes ? "◐" : "✗";
  const verdict = plans.length > 1 ? `${passes} of ${plans.length} pass` : passes ? "Pass" : "Fail";
  return element("span", "status",
    several && [element("span", "tag", data.runs[plans[0].run].tag), " "],
    element("b", passes === plans.length ? "pass" : "fail", `${mark} ${verdict}`), " ",
    failed.map((check) => data.titles[check]).join(", "),
    plans.some((plan) => plan.unverified) && element("span", "aside", " (unverified)"),
    plans.some((plan) => plan.otherTable) && element("span", "aside", " (unofficial table)"));
}

function planRow(plan, query) {
  const name = [several && data.runs[plan.run].name, data.runs[plan.run].hasAttempts && `attempt ${plan.attempt}`];
  const about = name.filter(Boolean).join(", ");
  if (query.plans.length === 1) return [about && note(about), planBody(plan, query)];
  const summary = [status([plan]), element("span", "aside", ` · ${about}`)];
  return disclosure("plan", planKey(query, plan), summary, () => planBody(plan, query));
}

// The plans that open with their query: all of a few, unless the filters single some out.
function plansToOpen(query, matching) {
  if (query.plans.length === 1) return [];
  if (matching.length === query.plans.length && matching.length <= OPENED_AT_ONCE) return matching;
  const { change } = filterValues();
  return [matching.find((plan) => change && plan.run === loserIn(change) && !plan.passed) ?? matching[0]];
}

function queryRow({ query, matching }) {
  const statuses = data.runs.map((_, run) => status(query.plans.filter((plan) => plan.run === run)));
  const about = element("span", "",
    element("b", "", `#${query.label} `), query.trip, element("span", "aside", ` ${query.level}, ${query.days}\u2011day`));
  const body = () => element("div", "body",
    query.text && element("blockquote", "", query.text),
    query.wishes && note([`Budget ${money(query.budget)}`, ...query.wishes].join(" · ")),
    query.plans.map((plan) => planRow(plan, query)));
  const openPlans = () => plansToOpen(query, matching).forEach((plan) => opened.add(planKey(query, plan)));
  return disclosure("query", query.key, [about, element("span", "", statuses)], body, openPlans);
}

function showMore(atLeast = 0) {
  const rows = waiting.splice(0, Math.max(AT_ONCE, atLeast)).map(queryRow);
  for (const row of rows) byId("list").append(row);
  byId("show-more").hidden = !waiting.length;
  byId("show-more").textContent = `Show more (${count(waiting.length)} queries left)`;
  return rows;
}

function showList() {
  waiting = matches(filterValues());
  const shown = waiting.reduce((sum, { matching }) => sum + matching.length, 0);
  const all = data.queries.reduce((sum, query) => sum + query.plans.length, 0);
  byId("count").textContent = `${count(shown)} of ${count(all)} plans`;
  const inUse = FILTERS.map(byId).filter((filter) => filter.value);
  byId("printed-filters").textContent = inUse
    .map((filter) => `${filter.labels[0].firstChild.data.trim()}: ${filter.selectedOptions?.[0].text ?? filter.value}`)
    .join(" · ");
  byId("list").replaceChildren(shown ? "" : note("No plan matches these filters."));
  showMore(1 + waiting.findLastIndex(({ query }) => opened.has(query.key)));
}

function showGridRate() {
  for (const cell of document.querySelectorAll("[data-rate]")) cell.hidden = cell.dataset.rate !== byId("grid-rate").value;
}

function applyFilters({ replace = false } = {}) {
  opened.clear();
  showList();
  writeAddress({ replace });
}

function jumpTo(node) {
  node.scrollIntoView();
  node.focus({ preventScroll: true });
}

function followLink() {
  readAddress();
  const target = document.querySelector(".query[open] > summary");
  const isFiltered = FILTERS.some((id) => byId(id).value);
  if (target || isFiltered || location.hash === "#plans") jumpTo(target ?? byId("plans-heading"));
  history.replaceState("ours", "");
}

for (const id of FILTERS) {
  byId(id).addEventListener("input", () => {
    applyFilters({ replace: typing && id === "search" });
    typing = id === "search";
  });
}
// A button sets the filters that its data attributes name, and leaves the others.
for (const button of document.querySelectorAll("button.filter")) {
  button.addEventListener("click", () => {
    for (const id of FILTERS) byId(id).value = button.dataset[id] ?? byId(id).value;
    applyFilters();
    jumpTo(byId("plans-heading"));
  });
}
byId("grid-rate").addEventListener("input", () => {
  showGridRate();
  writeAddress({ replace: true });
});
byId("show-more").addEventListener("click", () => showMore()[0].firstChild.focus());
byId("skip").addEventListener("click", (event) => {
  event.preventDefault(); // it would replace the address
  jumpTo(byId("plans-heading"));
});
// Back and Forward put the scroll position back by themselves, which an address that was typed or pasted doesn't.
addEventListener("popstate", (event) => (event.state ? readAddress() : followLink()));
followLink();
