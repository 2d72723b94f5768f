import pytest

from travelplanner_benchmark import generate
from travelplanner_benchmark.dataset import load_rows
from travelplanner_metric import Reward


@pytest.fixture(scope="session")
def generated():
    """A folder with a query of each level and length in each split."""
    return generate(9, source="sample", held_out=9)


@pytest.fixture
def rows(generated):
    return load_rows("train", generated)


@pytest.fixture
def full(rows):
    """What a passing plan earns."""
    reward = Reward("dense").score_answer(rows[0]["solution_days"], rows[0])
    assert reward > 0
    return reward


@pytest.fixture
def export(cli, generated, tmp_path):
    """Runs the command, on the generated set unless the flags name a source, and gives the file."""

    def run(form, *flags):
        path = tmp_path / ("chats.jsonl" if form == "sft" else "rows.parquet")
        status, _, run.errors = cli("export", "--format", form, "--source", generated, "--output", path, *flags)
        assert status == 0, run.errors
        return path

    return run
