// Which plans the filters choose.

const KINDS = new Map([
  ["", () => true],
  ["pass", (plan) => plan.passed],
  ["fail", (plan) => !plan.passed],
  ["unjudged", (plan) => !plan.judged],
  ["unverified", (plan) => plan.unverified],
]);

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/\s+/g, " ").toLowerCase();
const searchable = new Map();

// A query's request, or a plan's cells.
function textOf(item) {
  if (!searchable.has(item)) {
    const parts = item.plans ? [item.trip, item.text] : (item.days ?? []).flat();
    searchable.set(item, folded(parts.join(" | ")));
  }
  return searchable.get(item);
}

// A number is a query's if one has it, and else part of a name or a flight number.
function searchFor(search) {
  const words = folded(search).trim();
  const label = words.replace(/^#/, "");
  if (/^#\w*$/.test(words) || data.queries.some((query) => query.label === label)) {
    return (query) => !label || query.label === label;
  }
  return (query, plan) => !words || textOf(query).includes(words) || textOf(plan).includes(words);
}

// The run whose plan failed, on queries that were "won-2" or "lost-2".
function loserIn(change) {
  const [outcome, run] = change.split("-");
  return outcome === "won" ? 0 : Number(run);
}

// Each query that has a matching plan, with those plans.
function matches({ failed, level, days, run, change, search }) {
  const changed = change && new Set(data.changes[change]);
  const isWanted = KINDS.get(failed) ?? ((plan) => plan.failed.includes(failed));
  const isFound = searchFor(search);
  const asksWhyLost = change && failed && failed !== "pass";
  const onlyRun = run ? Number(run) : asksWhyLost ? loserIn(change) : null;
  const isMatch = (query, plan) => (onlyRun === null || plan.run === onlyRun) && isWanted(plan) && isFound(query, plan);
  return data.queries
    .filter((query) => (!level || query.level === level) && (!days || query.days === Number(days)))
    .filter((query) => !changed || changed.has(query.digest))
    .map((query) => ({ query, matching: query.plans.filter((plan) => isMatch(query, plan)) }))
    .filter(({ matching }) => matching.length);
}
