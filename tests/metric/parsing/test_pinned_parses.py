"""No real answer is read differently unless `PARSER_VERSION` rises."""

from support import digest_of, pinned, read_jsonl

from travelplanner_metric import parse_plan
from travelplanner_metric.core.versions import PARSER_VERSION


def test_the_parses_of_each_run_are_the_pinned_ones(real_data, real_rows):
    digests = {}
    for path in sorted((real_data / "cases" / "texts").glob("*.jsonl")):
        answers = [(answer["text"], real_rows[answer["split"]][answer["idx"] - 1]) for answer in read_jsonl(path)]
        digests[path.stem] = digest_of([[parse_plan(text, row), parse_plan(text)] for text, row in answers])
    assert digests == pinned("parses", PARSER_VERSION, digests)
