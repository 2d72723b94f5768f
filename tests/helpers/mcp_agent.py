"""Starts `travelplanner serve` as a user would, and plays its episodes through the SDK's client."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from mcp import StdioServerParameters

from travelplanner_benchmark import solve
from travelplanner_benchmark.environment import Episode
from travelplanner_metric.data import read_request

_SERVE = ["-m", "travelplanner_benchmark", "serve"]


def stdio_server(*flags):
    return StdioServerParameters(command=sys.executable, args=[*_SERVE, *map(str, flags)], env=dict(os.environ))


@contextmanager
def http_server(*flags):
    """Gives the server's URL and its process."""
    command = [sys.executable, *_SERVE, "--transport", "http", "--port", "0", *map(str, flags)]
    with tempfile.TemporaryDirectory() as folder, open(log := Path(folder, "log"), "w") as errors:
        process = subprocess.Popen(command, stderr=errors)
        try:
            while not (found := re.search(r"Listening on (\S+)\n", log.read_text())):
                assert process.poll() is None, log.read_text()
                time.sleep(0.05)
            yield found[1], process
        finally:
            process.kill()
            process.wait()


def searches_for(row):
    """The calls that show all that the row's reference information lists."""
    for subject in read_request(row).reference.subjects:
        leg = {"origin": subject.origin, "destination": subject.destination}
        if subject.city:
            yield f"{subject.entry_type.removesuffix('s').capitalize()}Search", {"city": subject.city}
        elif subject.date:
            yield "FlightSearch", {**leg, "date": subject.date}
        else:
            yield "GoogleDistanceMatrix", {**leg, "mode": subject.entry_type}


class ScriptedAgent:
    """Knows the rows' cheapest plans, and what an `Episode` of its own shows for each of their searches."""

    def __init__(self, rows, database):
        self.scripts, self.plans = {}, {}
        for row in rows:
            episode = Episode(row, database=database, mode="single-stage")
            calls = [
                (tool, arguments, episode.call(tool, arguments).observation) for tool, arguments in searches_for(row)
            ]
            self.scripts[row["sample_id"]] = episode.prompt(), calls
            self.plans[row["sample_id"]] = solve(row).plan

    async def start(self, client, **arguments):
        result = await client.call_tool("StartEpisode", arguments)
        assert not result.is_error, result.content[0].text
        started = result.structured_content
        assert started["text"].endswith(self.scripts[started["query_id"]][0])
        return started

    async def play(self, client, started):
        """Gives the structured reply to `Finish`."""
        query_id, handle = started["query_id"], {"episode": started["episode"]}
        for tool, arguments, observation in self.scripts[query_id][1]:
            result = await client.call_tool(tool, {**handle, **arguments})
            assert (result.is_error, result.content[0].text) == (False, observation)
        result = await client.call_tool("Finish", {**handle, "plan": json.dumps(self.plans[query_id])})
        assert not result.is_error and result.structured_content["query_id"] == query_id, result.content[0].text
        return result.structured_content
