"""Runs examples/ray_rollouts.py on a real Ray cluster of two nodes on this machine, and compares it with one process.

It needs the extra `ray`.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from real_data import DATABASE, SOURCE

EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "ray_rollouts.py"
QUERIES = 450


def keep_ray_local(home: Path) -> None:
    """Without a cluster's description in the home folder, Ray asks the clouds' metadata services where it is."""
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    os.environ.update(HOME=str(home), RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")  # loopback


def run_example(output: Path, *flags: str, **variables: str) -> bytes:
    command = [sys.executable, EXAMPLE, str(QUERIES), "--source", SOURCE, "--database", DATABASE, "--output", output]
    subprocess.run([*command, *flags], env={**os.environ, **variables}, check=True)
    return output.read_bytes()


def main(folder: Path) -> None:
    keep_ray_local(folder)
    from ray.cluster_utils import Cluster  # Ray reads its variables when it is imported

    cluster = Cluster()
    try:
        for _ in range(2):
            cluster.add_node(num_cpus=1, object_store_memory=10**8, include_dashboard=False)
        on_ray = run_example(folder / "ray.jsonl", RAY_ADDRESS=cluster.address)
    finally:
        cluster.shutdown()
    if on_ray != run_example(folder / "alone.jsonl", "--no-ray"):
        raise SystemExit("Failed: the cluster's results differ from one process's.")
    rewards = [json.loads(line)["reward"] for line in on_ray.splitlines()]
    print(f"{len(rewards)} queries, plans and rewards ({len(set(rewards))} distinct) are the same, byte for byte.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
