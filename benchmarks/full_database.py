"""A database of the real size: upstream's small tables, and the flights at hand padded with generated rows."""

import csv
import random
import shutil
from datetime import date, timedelta
from pathlib import Path

from real_data import DATABASE
from tqdm.auto import tqdm

from travelplanner_metric.core import atomic_file, cache_folder

REAL_FLIGHT_COUNT = 3_827_361
FLIGHTS = Path("flights", "clean_Flights_2022.csv")


def full_database() -> Path:
    """Made once, in the cache. Generated flights have numbers from F5000000, above every real one."""
    folder = cache_folder("benchmarks", "database")
    if not (folder / FLIGHTS).exists():
        for table in DATABASE.glob("*/*"):
            if table.parent.name != "flights":
                (folder / table.parent.name).mkdir(exist_ok=True)
                shutil.copyfile(table, folder / table.relative_to(DATABASE))
        _pad_flights(folder / FLIGHTS)
    return folder


def _pad_flights(target: Path) -> None:
    real = (DATABASE / FLIGHTS).read_text().splitlines()
    cities = (DATABASE / "background" / "citySet.txt").read_text().splitlines()
    dates = [date(2022, 1, 1) + timedelta(days) for days in range(212)]
    figures = [(",".join(row[1:5]), row[8]) for row in csv.reader(real[1:])]
    generator = random.Random(0)
    routes = [",".join(generator.sample(cities, 2)) for _ in range(6000)]
    with atomic_file(target) as file:
        file.write("".join(f"{line}\n" for line in real).encode())
        for row in tqdm(range(REAL_FLIGHT_COUNT - len(real) + 1), desc="Generating flights", unit_scale=True):
            price_and_times, distance = generator.choice(figures)
            day, route = generator.choice(dates), generator.choice(routes)
            file.write(f"F{5_000_000 + row},{price_and_times},{day},{route},{distance}\n".encode())


if __name__ == "__main__":
    print(full_database())
