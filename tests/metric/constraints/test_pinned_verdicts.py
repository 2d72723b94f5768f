"""No `strict` verdict on a real plan changes unless its score version rises. Upstream's results pin the others."""

from collections import defaultdict

from support import digest_of, pinned

from travelplanner_metric import judge
from travelplanner_metric.core.versions import SCORE_VERSIONS


def test_the_strict_verdicts_of_each_run_are_the_pinned_ones(cases, real_database):
    verdicts = defaultdict(list)
    for name, row, plan, _ in cases:
        verdict = judge(plan, row, rules="strict", database=real_database)
        verdicts[name.removesuffix(".expected.jsonl")].append([verdict.commonsense, verdict.hard, verdict.cost])
    digests = {name: digest_of(run) for name, run in verdicts.items()}
    assert digests == pinned("strict_verdicts", SCORE_VERSIONS["strict"], digests)
