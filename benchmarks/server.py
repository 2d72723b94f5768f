"""Plays many episodes at once through the MCP client, and checks that none is mixed up or lost."""

import argparse
import asyncio
import statistics
import sys
import tempfile
import time
import warnings
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from typing import Any

from full_database import full_database
from mcp import Client
from real_data import SOURCE, read_jsonl

from travelplanner_benchmark import generate
from travelplanner_benchmark.dataset import load_rows
from travelplanner_metric import TravelPlannerWarning, read_submission, score

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "helpers"))
from mcp_agent import ScriptedAgent, http_server, stdio_server


class TimedClient:
    def __init__(self, client: Client, seconds: list[float]) -> None:
        self._client, self._seconds = client, seconds

    async def call_tool(self, name: str, arguments: dict[str, Any]) -> Any:
        start = time.perf_counter()
        result = await self._client.call_tool(name, arguments)
        self._seconds.append(time.perf_counter() - start)
        return result


async def play(agent: ScriptedAgent, servers: list[Any]) -> str:
    """A client for each item of `servers`. All episodes start before any searches, and the agent checks each reply."""
    seconds: list[float] = []
    async with AsyncExitStack() as stack:
        clients = [TimedClient(await stack.enter_async_context(Client(server)), seconds) for server in servers]
        players = [clients[number % len(clients)] for number in range(len(agent.plans))]
        start = time.perf_counter()
        started = await asyncio.gather(*map(agent.start, players))
        await asyncio.gather(*map(agent.play, players, started))
        elapsed = time.perf_counter() - start
    return (
        f"{len(seconds):,} calls in {elapsed:.1f} s, {len(seconds) / elapsed:.0f} a second, "
        f"median {1000 * statistics.median(seconds):.0f} ms, slowest {1000 * max(seconds):.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=200)
    count = parser.parse_args().episodes
    warnings.simplefilter("ignore", TravelPlannerWarning)  # the padded flights table is not the official one
    database = str(full_database())
    with tempfile.TemporaryDirectory() as folder:
        source = generate(count, database=database, source=SOURCE, output=Path(folder, "set"))
        rows = load_rows("train", source)
        agent = ScriptedAgent(rows, database)
        for title, http_servers in (("stdio", 0), ("HTTP", 1), ("HTTP, two servers on one file", 2)):
            output = Path(folder, f"{http_servers}.jsonl")
            flags = "--source", source, "--split", "train", "--database", database, "--max-open", count
            flags += "--output", output
            with ExitStack() as stack:
                urls = [stack.enter_context(http_server(*flags))[0] for _ in range(http_servers)]
                servers = [urls[number % len(urls)] for number in range(count)] if urls else [stdio_server(*flags)]
                figures = asyncio.run(play(agent, servers))
            saved = sum(record["plan"] == agent.plans[record["idx"]] for record in read_jsonl(output))
            rate = score(read_submission(output, rows), rows, rules="strict", database=database)["final_pass_rate"]
            print(f"{title}: {figures}. {saved} of {count} saved as sent, {rate:.0%} pass strict", flush=True)
            if (saved, rate) != (count, 1):
                sys.exit("Plans were lost or mixed up.")


if __name__ == "__main__":
    main()
