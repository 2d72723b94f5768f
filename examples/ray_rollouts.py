"""Generates queries, plays them and rewards the plans on Ray workers. See docs/ray.md.

Query i comes from the seed and i alone, so the results are the same for any number of workers, and without Ray.
"""

import argparse
import ast
import json
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from tqdm.auto import tqdm

from travelplanner_benchmark.environment import Episode
from travelplanner_benchmark.generator import QueryGenerator
from travelplanner_metric import Reward

QUERIES_IN_A_TASK = 25


def agent(episode: Episode, org: str, dest: str, days: int) -> None:
    """Put your model here. This stand-in drives, takes whatever is listed first, and ignores the traveller's wishes."""

    def places(tool: str, city: str) -> Iterator[str]:
        lines = episode.call(tool, {"city": city}).observation.splitlines()[2:]  # below the title and the header
        return (line.split("\t")[0] + f", {city}" for line in lines)

    cities = [dest] if days == 3 else ast.literal_eval(episode.call("CitySearch", {"state": dest}).observation)
    plan, here = [], org
    for city in [*cities[: days // 2], org]:
        leg = f"from {here} to {city}"
        empty = dict.fromkeys(("transportation", "breakfast", "attraction", "lunch", "dinner", "accommodation"), "-")
        plan.append({**empty, "current_city": leg, "transportation": f"Self-driving, {leg}"})
        if city != org:
            plan[-1]["accommodation"] = room = next(places("AccommodationSearch", city), "-")
            meals = dict(zip(("breakfast", "lunch", "dinner"), places("RestaurantSearch", city), strict=False))
            sight = next(places("AttractionSearch", city), "-")
            plan.append({**empty, **meals, "current_city": city, "attraction": f"{sight};", "accommodation": room})
        here = city
    episode.call("Finish", {"plan": plan})


def play(generator: QueryGenerator, database: str, start: int, stop: int) -> list[dict]:
    """Each process opens the tables once, so a task sends only the generator's options and gets back its results."""
    reward, results = Reward("dense", answers="json", database="reference"), []
    for row in generator.rows(start, stop):
        episode = Episode(row, database=database, mode="single-stage", compact=True)
        agent(episode, row["org"], row["dest"], row["days"])
        result = {"idx": row["sample_id"], "query": row["query"], "plan": episode.handed_in}
        results.append({**result, "reward": episode.reward(reward)})
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description="Generate queries, play them and reward the plans.")
    parser.add_argument("queries", type=int)
    parser.add_argument("--output", required=True, help="the JSON Lines file to write")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--source", help='as for `travelplanner generate`; "sample" needs no download')
    parser.add_argument("--database", default="auto", help="an absolute path that every node has")
    parser.add_argument("--no-ray", action="store_true", help="do all the work in this process")
    arguments = parser.parse_args()

    generator = QueryGenerator(seed=arguments.seed, source=arguments.source, database=arguments.database)
    generator.require_trips(arguments.queries)
    starts = range(0, arguments.queries, QUERIES_IN_A_TASK)
    shares = [(arguments.database, start, min(start + QUERIES_IN_A_TASK, arguments.queries)) for start in starts]
    if arguments.no_ray:
        batches = (play(generator, *share) for share in shares)
    else:
        import ray

        ray.init()  # joins the cluster at RAY_ADDRESS, or starts one on this machine
        shared, task = ray.put(generator), ray.remote(scheduling_strategy="SPREAD")(play)
        batches = map(ray.get, [task.remote(shared, *share) for share in shares])
    results = [result for batch in tqdm(batches, total=len(shares), unit=" tasks") for result in batch]
    Path(arguments.output).write_text("".join(json.dumps(result) + "\n" for result in results))
    print(f"Mean reward on {len(results)} queries: {fmean(result['reward'] for result in results):.3f}")


if __name__ == "__main__":
    main()
