"""Counts the tokens that `compact=True` saves on the validation queries. It needs tokenizers 1.0 or newer.

python benchmarks/compact_tokens.py [TOKENIZER ...]
"""

import statistics
import sys
from collections.abc import Iterator
from typing import Any

import real_data
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from travelplanner_benchmark import planning_prompt
from travelplanner_benchmark.environment import Searches
from travelplanner_metric.data import FLIGHTS, PLACE_KINDS, read_request

TOKENIZERS = ["HuggingFaceTB/SmolLM2-135M-Instruct", "openai-community/gpt2"]


def observations(row: dict[str, Any], compact: bool) -> Iterator[str]:
    """Those of the searches behind the row's reference information, which are what a plan needs."""
    searches = Searches(real_data.DATABASE, compact=compact)
    for subject in read_request(row).reference.subjects:
        if subject.entry_type in PLACE_KINDS:
            yield getattr(searches, f"{subject.entry_type.removesuffix('s')}_search")(subject.city)
        elif subject.entry_type == FLIGHTS:
            yield searches.flight_search(subject.origin, subject.destination, subject.date)
        else:
            yield searches.google_distance_matrix(subject.origin, subject.destination, subject.entry_type)


def report(name: str, rows: list[dict[str, Any]]) -> None:
    tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json")).compile()

    def count(text: str) -> int:
        return len(tokenizer.encode(text, add_special_tokens=False).ids)

    measures = {
        "Sole-planning prompt": lambda row, compact: count(planning_prompt(row, compact=compact)),
        "An episode's observations": lambda row, compact: sum(map(count, observations(row, compact))),
    }
    print(f"{name}, {len(rows)} queries: mean (most) tokens")
    for title, measure in measures.items():
        usual, compact = ([measure(row, form) for row in rows] for form in (False, True))
        shown = [f"{statistics.fmean(counts):,.0f} ({max(counts):,})" for counts in (usual, compact)]
        print(f"  {title}: upstream's form {shown[0]}, compact {shown[1]}, {1 - sum(compact) / sum(usual):.0%} fewer")


if __name__ == "__main__":
    for tokenizer_name in sys.argv[1:] or TOKENIZERS:
        report(tokenizer_name, real_data.rows("validation"))
