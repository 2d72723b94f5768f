"use strict";
// The list of plans. Data reaches the page only as text nodes, and a plan is laid out when it is first opened.

const AT_ONCE = 200;
const OPENED_AT_ONCE = 3;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const filters = ["failed", "level", "days", "run", "change", "search"].map(byId);
const several = data.runs.length > 1;
let waiting = [];

function element(name, className, ...children) {
  const node = document.createElement(name);
  if (className) node.className = className;
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

function disclosure(className, summary, contents) {
  const node = element("details", className, element("summary", "", ...summary));
  node.addEventListener("toggle", () => node.append(contents()), { once: true });
  return node;
}

const count = (number) => number.toLocaleString("en-US");
const money = (amount) =>
  "$" + amount.toLocaleString("en-US", { minimumFractionDigits: amount % 1 ? 2 : 0, maximumFractionDigits: 2 });
const fieldName = (field) => (field === "current_city" ? "City" : field[0].toUpperCase() + field.slice(1));
const fails = (plan, check) => plan.failures.some((failure) => failure.check === check);
const tag = (run) => several && [element("span", "tag", data.runs[run].tag), " "];

function status(plans) {
  const passes = plans.filter((plan) => plan.passed).length;
  const failed = Object.keys(data.titles).filter((check) => plans.some((plan) => fails(plan, check)));
  const mark = passes === plans.length ? "✓" : passes ? "◐" : "✗";
  const verdict = plans.length > 1 ? `${passes} of ${plans.length} pass` : passes ? "Pass" : "Fail";
  return element("span", "status",
    tag(plans[0].run),
    element("b", passes === plans.length ? "pass" : "fail", `${mark} ${verdict}`), " ",
    failed.map((check) => data.titles[check]).join(", "),
    plans.some((plan) => plan.unverified) && element("span", "aside", " (unverified)"));
}

function reason(name, className, check, text) {
  return element(name, className, element("b", "fail", `✗ ${data.titles[check]}: `), text);
}

function marked(node, failures) {
  if (failures.length) node.classList.add("offending");
  node.append(...failures.map(({ check, brief }) => reason("p", "why", check, brief)));
  return node;
}

function dayCard(day, number, failures) {
  const here = failures.filter((failure) => failure.day === number);
  const card = element("div", "day", element("h4", "", `Day ${number}`));
  if (!Array.isArray(day)) return marked(element("div", "day", card.firstChild, day), here);
  data.fields.forEach((field, at) => {
    const value = day[at] === null ? element("i", "aside", "missing") : element("span", "value", day[at]);
    const cell = element("div", "cell", element("span", "aside", fieldName(field)), value);
    card.append(marked(cell, here.filter((failure) => failure.field === field)));
  });
  return marked(card, here.filter((failure) => !data.fields.includes(failure.field)));
}

function itinerary(plan) {
  const length = Math.max(plan.days.length, ...plan.failures.map((failure) => failure.day));
  return element("div", "itinerary", Array.from({ length }, (_, at) => dayCard(plan.days[at], at + 1, plan.failures)));
}

function cost(plan, budget) {
  if (!plan.judged) {
    return element("p", "note", "No cost or hard checks: they need Within Sandbox and Complete Information to pass.");
  }
  if (!plan.charges) return element("p", "", `Cost: ${money(plan.cost)}`);
  const over = plan.cost - budget;
  const part = (className, amount) => {
    const node = element("i", className);
    node.style.width = `${(100 * amount) / Math.max(plan.cost, budget, 1)}%`;
    return node;
  };
  const row = (name, ...cells) =>
    element("tr", "", cells.map((cell, at) => element(name, at === 3 ? "number" : "text", cell)));
  return element("div", "cost",
    element("h4", "", `Cost: ${money(plan.cost)} of ${money(budget)}, `,
      over > 0 ? element("span", "fail", `✗ ${money(over)} over`) : `${money(Math.abs(over))} to spare`),
    element("div", "bar", part("passed", Math.min(plan.cost, budget)), part("failed", Math.max(over, 0))),
    element("table", "",
      element("thead", "", row("th", "Day", "Item", "Booked", "Cost")),
      element("tbody", "",
        plan.charges.map(([day, field, text, amount]) => row("td", day, fieldName(field), text, money(amount)))),
      element("tfoot", "", row("td", "", "Total", "", money(plan.cost)), row("td", "", "Budget", "", money(budget)))));
}

function planBody(plan, query) {
  const list = (failures) =>
    element("ul", "reasons", failures.map((failure) => reason("li", "", failure.check, failure.reason)));
  return element("div", "",
    list(plan.failures),
    plan.unverified && element("p", "notice", "Unverified: no table at hand could settle a look-up."),
    plan.answer && element("pre", "", plan.answer),
    plan.days && itinerary(plan),
    plan.unread > 0 && element("p", "note", `Days past the trip's end, which no check reads: ${plan.unread}.`),
    plan.delivered && !plan.days && !plan.answer && element("p", "note", "A saved result has no itinerary."),
    plan.strict?.length > 0 && [element("h4", "", "The strict rules also find"), list(plan.strict)],
    plan.delivered && cost(plan, query.budget));
}

function queryBody(query, byRun, matching) {
  const plans = byRun.flatMap((attempts) => attempts.map((plan, at) => {
    if (query.plans.length === 1) return planBody(plan, query);
    const name = [several && data.runs[plan.run].name, attempts.length > 1 && `attempt ${at + 1}`].filter(Boolean);
    const summary = [status([plan]), element("span", "aside", ` · ${name.join(", ")}`)];
    const node = disclosure("plan", summary, () => planBody(plan, query));
    node.open = query.plans.length <= OPENED_AT_ONCE || plan === matching[0];
    return node;
  }));
  return element("div", "body",
    query.text && element("blockquote", "", query.text),
    query.wishes && element("p", "note", [`Budget ${money(query.budget)}`, ...query.wishes].join(" · ")),
    plans);
}

function queryRow([query, matching]) {
  const byRun = data.runs.map((_, run) => query.plans.filter((plan) => plan.run === run));
  const about = element("span", "",
    element("b", "", `#${query.label} `), query.trip, element("span", "aside", ` ${query.level}, ${query.days}\u2011day`));
  return disclosure("query", [about, element("span", "", byRun.map(status))], () => queryBody(query, byRun, matching));
}

function showMore() {
  byId("list").append(...waiting.splice(0, AT_ONCE).map(queryRow));
  byId("show-more").hidden = !waiting.length;
  byId("show-more").textContent = `Show more (${count(waiting.length)} queries left)`;
}

function applyFilters() {
  const [failed, level, days, run, change, search] = filters.map((filter) => filter.value);
  const changed = change && new Set(data.changes[change]);
  const words = search.trim().replace(/^#/, "").toLowerCase();
  const found = (query) => query.label === words ||
    (!/^\d+$/.test(words) && [query.trip, query.text].join(" ").toLowerCase().includes(words));
  const wanted = {
    "": () => true,
    pass: (plan) => plan.passed,
    fail: (plan) => !plan.passed,
    unjudged: (plan) => !plan.judged,
    unverified: (plan) => plan.unverified,
  }[failed] ?? ((plan) => fails(plan, failed));
  waiting = data.queries
    .filter((query) => (!level || query.level === level) && (!days || query.days === Number(days)))
    .filter((query) => (!changed || changed.has(query.digest)) && found(query))
    .map((query) => [query, query.plans.filter((plan) => (!run || plan.run === Number(run)) && wanted(plan))])
    .filter(([, matching]) => matching.length);
  const shown = waiting.reduce((sum, [, matching]) => sum + matching.length, 0);
  const all = data.queries.reduce((sum, query) => sum + query.plans.length, 0);
  byId("count").textContent = `${count(shown)} of ${count(all)} plans`;
  byId("list").replaceChildren(shown ? "" : element("p", "note", "No plan matches these filters."));
  showMore();
}

function showGridRate() {
  for (const cell of document.querySelectorAll("[data-rate]")) cell.hidden = cell.dataset.rate !== byId("grid-rate").value;
}

for (const filter of filters) filter.addEventListener("input", applyFilters);
for (const button of document.querySelectorAll("[data-failed], [data-change]")) {
  button.addEventListener("click", () => {
    for (const filter of filters) filter.value = button.dataset[filter.id] ?? "";
    applyFilters();
    byId("plans").scrollIntoView();
  });
}
byId("show-more").addEventListener("click", showMore);
byId("grid-rate").addEventListener("input", showGridRate);
// After a reload, browsers put the controls back as they were.
addEventListener("pageshow", () => { applyFilters(); showGridRate(); }, { once: true });
