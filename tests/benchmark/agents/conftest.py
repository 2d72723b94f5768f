import json
import os

import pytest
from support import read_jsonl


@pytest.fixture(scope="module", autouse=True)
def _inspects_own_folders(tmp_path_factory):
    home = tmp_path_factory.mktemp("inspect")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("INSPECT_")]:
            patch.delenv(name)
        for name in ("HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "INSPECT_LOG_DIR"):
            patch.setenv(name, str(home / name.lower()))
        patch.chdir(home)
        yield


@pytest.fixture(scope="module")
def answers(sample):
    """By query text: the example submission, which fails in a different way on most rows."""
    records = read_jsonl(sample / "example_submission.jsonl")
    return {record["query"]: json.dumps(record["plan"], indent=1) if record["plan"] else "Sorry." for record in records}
