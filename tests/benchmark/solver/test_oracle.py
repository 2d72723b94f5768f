"""The CP-SAT model has to be right before the solver is held to it."""

from cp_sat_oracle import optimal_cost
from support import read_jsonl


def test_it_finds_the_known_costs_and_nothing_a_dollar_below(real_data, real_rows, real_database):
    known = read_jsonl(real_data / "cases" / "optimal_costs_train.jsonl")
    for row, costs in zip(real_rows["train"], known, strict=True):
        assert optimal_cost({**row, "budget": costs["reference"]}) == costs["reference"]
        assert optimal_cost({**row, "budget": costs["reference"] - 1}) is None
        if row["days"] == 3 or row["sample_id"] in (6, 21, 36):  # a state's cities take up to seconds a query
            assert optimal_cost(row, real_database) == costs["database"]
