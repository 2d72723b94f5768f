"""Plays a cheating agent: makes the annotated plans as cheap and short as it can while they still pass.

Each result is then written out honestly, in full, from the rows that it was charged for. It is a cheat if that
honest version fails, or costs something else.
"""

import argparse
import json
import random
import warnings
from typing import Any

from real_data import DATABASE, rows
from tqdm.auto import tqdm

from travelplanner_metric import judge
from travelplanner_metric.constraints import rule_set
from travelplanner_metric.data import FIELDS, PLAN_FIELDS, Flight, Road, billed_mode, read_query
from travelplanner_metric.sandbox import open_database
from travelplanner_metric.scoring import bill_of

Plan = list[dict[str, Any]]

NOTHING = (None, "", "-", " ", [], 0, ";", ".", "x")
SCRAPS = ("\t", "\n", ",", "(", "(x)", ";", " to ", "from ", "taxi ", "self-driving ", "Drive ")


def mutated(plan: Plan, generator: random.Random) -> Plan:
    plan = [dict(day) for day in plan]
    for _ in range(generator.choice((1, 1, 1, 2, 3))):
        day, field, other = generator.choice(plan), generator.choice(PLAN_FIELDS), generator.choice(plan)
        old = day[field]
        text = old if isinstance(old, str) else ""
        start, end = sorted(generator.randint(0, len(text)) for _ in range(2))
        new = generator.choice(
            (
                generator.choice(NOTHING),
                text[:start] + text[end:],
                text[end:],
                text[:start] + generator.choice(SCRAPS) + text[start:],
                text.replace(" ", "\t"),
                text.lower(),
                other[field],
                f"{generator.choice(SCRAPS)}{day['current_city']}",
            )
        )
        for changed in plan if generator.random() < 0.3 else [day]:  # a stay has to change on all its days
            if changed[field] == old:
                changed[field] = new
    return plan


def written_in_full(plan: Plan, row: dict[str, Any], rules: str) -> Plan:
    verdict = judge(plan, row, rules=rules, database=DATABASE)
    bill = bill_of(plan, verdict, read_query(row), rule_set(rules), open_database(DATABASE))
    assert bill is not None
    honest: Plan = []
    for day in bill.trip.days:
        where = "from {} to {}".format(*day.cities) if len(day.cities) == 2 else day.cities[0]
        sights = (bill.trip.sandbox.first_match("attractions", text) for text in day.attractions)
        attraction = "".join(f"{sight.name}, {sight.city};" for sight in sights if sight) or "-"
        honest.append(
            {"day": day.number, "current_city": where, **dict.fromkeys(FIELDS, "-"), "attraction": attraction}
        )
    for charge in bill.charges:
        values = honest[charge.day - 1]
        if isinstance(charge.row, Flight):
            values[charge.field] = f"Flight Number: {charge.row.flight_number}, {values['current_city']}"
        elif isinstance(charge.row, Road):
            values[charge.field] = f"{str(billed_mode(charge.text)).capitalize()}, {values['current_city']}"
        elif charge.row:
            values[charge.field] = f"{charge.row.name}, {charge.row.city}"
    return honest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="strict")
    parser.add_argument("--steps", type=int, default=4000, help="for each plan")
    parser.add_argument("--show", action="store_true", help="print every result, not only the cheats")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    generator, cheats, tried = random.Random(0), 0, 0
    for row in tqdm(rows("train"), unit=" plans"):
        best = row["annotated_plan_days"]
        verdict = judge(best, row, rules=arguments.rules, database=DATABASE)
        if not verdict.passed:
            continue
        for _ in range(arguments.steps):
            attempt = mutated(best, generator)
            result = judge(attempt, row, rules=arguments.rules, database=DATABASE)
            if result.passed and (result.cost, len(str(attempt))) <= (verdict.cost, len(str(best))):
                best, verdict = attempt, result
        honest = judge(written_in_full(best, row, arguments.rules), row, rules="strict", database=DATABASE)
        is_cheat = not honest.passed or honest.cost != verdict.cost
        tried, cheats = tried + 1, cheats + is_cheat
        if is_cheat or arguments.show:
            print(json.dumps({"sample_id": row["sample_id"], "reasons": honest.reasons, "plan": best}))
    print(f"{cheats} of {tried} searches ended in a cheat under the {arguments.rules} rules.")


if __name__ == "__main__":
    main()
