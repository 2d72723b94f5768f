"""Times real flight searches as steps of an episode, on a flights table of the real size. The target is 1 ms.

python benchmarks/flight_search.py
"""

import platform
import statistics
import sys
import time

import real_data
from full_database import REAL_FLIGHT_COUNT, full_database

from travelplanner_benchmark.environment import Episode

TARGET_MICROSECONDS = 1000


def main() -> int:
    database, row = full_database(), real_data.rows("validation")[0]
    calls = real_data.read_jsonl(real_data.DATA / "cases" / "tool_calls.jsonl")
    actions = sorted({call["action"] for call in calls if call["action"].startswith("FlightSearch[")})
    Episode(row, database=database).step(actions[0])  # opens the index, or builds it

    times: dict[str, list[float]] = {"with flights": [], "with none": []}
    for action in actions:  # once each, so that no search is helped by having been made before
        episode = Episode(row, database=database)
        start = time.perf_counter()
        step = episode.step(action)
        elapsed = time.perf_counter() - start
        if step.outcome != "ok":
            sys.exit(f"{action}: {step.observation}")
        times["with flights" if "\n" in step.observation else "with none"].append(elapsed * 1e6)

    print(f"{REAL_FLIGHT_COUNT:,} flights, Python {platform.python_version()}, {platform.machine()}")
    tails = []
    for name, values in times.items():
        median, tail = statistics.median(values), statistics.quantiles(values, n=20)[-1]
        print(f"{len(values)} searches {name}: median {median:.0f} µs, 95th percentile {tail:.0f} µs")
        tails.append(tail)
    return int(max(tails) >= TARGET_MICROSECONDS)


if __name__ == "__main__":
    sys.exit(main())
