"""The solver against a CP-SAT model that shares none of its code. benchmarks/solver.py compares many more."""

import os

import pytest

pytest.importorskip("ortools")

from cp_sat_oracle import optimal_cost
from tiny_worlds import wider_world, write_tables

from travelplanner_benchmark import solve
from travelplanner_benchmark.generator import QueryGenerator

WORLDS = int(os.environ.get("SOLVER_WORLDS", 24))


def assert_agrees(row, database):
    """Also with the optimum as the budget, where the official bill may no longer fit, and with a dollar less."""
    cost = solve(row, database=database).cost
    assert cost == optimal_cost(row, database)
    for budget in (cost, cost - 1) if cost else ():
        tight = {**row, "budget": budget}
        assert solve(tight, database=database).cost == optimal_cost(tight, database), budget
    return cost


def test_real_queries_within_the_row(real_rows):
    for row in real_rows["validation"]:
        assert solve(row).cost == optimal_cost(row), row["sample_id"]


def test_real_queries_over_the_database(real_rows, real_database):
    rows = [row for row in real_rows["validation"] if row["days"] < 7][::24]
    costs = [solve(row, database=real_database).cost for row in rows]
    assert costs == [optimal_cost(row, real_database) for row in rows]
    assert costs != [solve(row).cost for row in rows]


def test_queries_generated_from_the_real_database(real_database):
    for row in QueryGenerator(database=real_database, slack=1.05).rows(0, 18):
        assert assert_agrees(row, "reference") == row["optimal_cost"]


def test_queries_generated_from_the_sample(sample_database):
    for row in QueryGenerator(source="sample").rows(0, 9):
        assert assert_agrees(row, sample_database) <= assert_agrees(row, "reference") == row["optimal_cost"]


def test_worlds_whose_names_contain_each_other(tmp_path):
    costs = []
    for seed in range(WORLDS):
        tables, row = wider_world(seed)
        costs.append(assert_agrees(row, write_tables(tmp_path / str(seed), tables)))
    assert 0 < costs.count(None) < WORLDS / 2
