"""The example without Ray. benchmarks/ray_cluster.py compares this with a real cluster."""

import runpy

from support import REPOSITORY, read_jsonl

from travelplanner_metric import Reward


def test_it_plays_the_queries_of_generate_and_rewards_its_own_plans(rows, sample_database, tmp_path, monkeypatch):
    output = tmp_path / "results.jsonl"
    monkeypatch.setattr("sys.argv", ["example", "9", "--source", "sample", "--no-ray", "--output", str(output)])
    runpy.run_path(str(REPOSITORY / "examples" / "ray_rollouts.py"), run_name="__main__")
    results = read_jsonl(output)
    assert [result["query"] for result in results] == [row["query"] for row in rows]
    reward = Reward("dense", answers="json", database=sample_database)
    assert [result["reward"] for result in results] == [
        reward.score_answer(result["plan"], row) for result, row in zip(results, rows, strict=True)
    ]
    assert all(result["reward"] > 0 for result in results)
