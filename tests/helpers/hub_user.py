"""What a user without this project does after a push. It prints what they get."""

import json
import sys

import datasets
import evaluate

datasets.config.USE_PARQUET_EXPORT = False
sys.modules["travelplanner_metric"] = sys.modules["travelplanner_benchmark"] = None  # importing either now fails

with open(sys.argv[1]) as file:
    job = json.load(file)
name, pinned = "someone/travelplanner-benchmark", {"revision": job["revision"]}
rows = datasets.load_dataset(name, "benchmark", split="validation", **pinned)
streamed = datasets.load_dataset(name, split="validation", streaming=True, **pinned)
metric = evaluate.load("someone/travelplanner", **pinned)
result = {
    "rows": rows.to_list(),
    "streamed": [row["sample_id"] for row in streamed],
    "entries": datasets.load_dataset(name, "reference_entries", split="validation", **pinned).num_rows,
    "scores": [metric.compute(job["predictions"], rows, **options) for options in job["options"]],
}
print(json.dumps(result))
