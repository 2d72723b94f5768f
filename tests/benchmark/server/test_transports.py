"""The real command in a process of its own, and the SDK's client."""

import asyncio
import http.client
import json
import signal
import socket
from urllib.parse import urlsplit

import pytest

pytest.importorskip("mcp")

from mcp import Client
from mcp_agent import ScriptedAgent, http_server, stdio_server
from support import read_jsonl

from travelplanner_benchmark.dataset.splits import load_rows


@pytest.fixture(scope="module")
def generated():
    return "sample"


@pytest.fixture(scope="module")
def agent(generated, sample_database):
    return ScriptedAgent(load_rows("train", generated), sample_database)


@pytest.fixture
def flags(generated, tmp_path):
    return "--source", generated, "--split", "train", "--output", tmp_path / "plans.jsonl"


@pytest.fixture
def assert_all_pass(cli, flags, agent):
    def check():
        assert {record["idx"]: record["plan"] for record in read_jsonl(flags[-1])} == agent.plans
        status, output, _ = cli("score", flags[-1], *flags[:-2], "--rules", "strict", "--json")
        assert status == 0 and json.loads(output)["final_pass_rate"] == 1

    return check


async def play(agent, server, count, mode="auto"):
    """All of the episodes are open at once."""
    async with Client(server, mode=mode) as client:
        started = await asyncio.gather(*(agent.start(client) for _ in range(count)))
        return await asyncio.gather(*(agent.play(client, episode) for episode in started))


def test_an_agent_passes_over_stdio_and_a_second_server_carries_on(agent, flags, assert_all_pass):
    first = asyncio.run(play(agent, stdio_server(*flags), 2))
    assert [set(reply) for reply in first] == [{"query_id", "ending", "queries_left", "text"}] * 2
    rest = asyncio.run(play(agent, stdio_server(*flags, "--verdicts"), len(agent.plans) - 2, mode="legacy"))
    assert all(reply["passed"] for reply in rest)
    assert_all_pass()


def test_agents_pass_over_http_with_two_servers_on_one_file(agent, flags, assert_all_pass):
    async def both(one, other):
        half = len(agent.plans) // 2
        await asyncio.gather(play(agent, one, half), play(agent, other, len(agent.plans) - half, mode="legacy"))

    with http_server(*flags) as (one, _), http_server(*flags) as (other, _):
        asyncio.run(both(one, other))
    assert_all_pass()


def test_a_killed_server_has_saved_its_plans_and_frees_its_open_queries(agent, flags, assert_all_pass):
    async def finish_one_and_leave_one(url):
        async with Client(url) as client:
            await agent.play(client, await agent.start(client))
            return await agent.start(client)

    async def carry_on(url, stale):
        async with Client(url) as client:
            result = await client.call_tool("CitySearch", {"episode": stale["episode"], "state": "Any"})
        assert result.is_error and "before a restart" in result.content[0].text
        await play(agent, url, len(agent.plans) - 1)

    with http_server(*flags) as (url, _):
        stale = asyncio.run(finish_one_and_leave_one(url))
    with http_server(*flags) as (url, process):
        asyncio.run(carry_on(url, stale))
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    assert_all_pass()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    output = tmp_path_factory.mktemp("served") / "plans.jsonl"
    with http_server("--source", "sample", "--output", output, "--allow-host", "planner.example") as (url, _):
        yield urlsplit(url)


def status_of(address, headers):
    connection = http.client.HTTPConnection(address.hostname, address.port, timeout=30)
    usual = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    headers = {name: value.format(port=address.port) for name, value in headers.items()}
    try:
        connection.request("POST", address.path, '{"jsonrpc": "2.0", "id": 1, "method": "ping"}', usual | headers)
        return connection.getresponse().status
    finally:
        connection.close()


def test_it_listens_on_loopback(address):
    assert address.hostname == "127.0.0.1"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:{port}", "Origin": "http://localhost:{port}"}, 200),
        ({"Host": "planner.example"}, 200),
        ({"Host": "other.example:{port}"}, 421),
        ({"Host": "localhost.other.example:{port}"}, 421),
        ({"Origin": "http://other.example:{port}"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Length": str(2**20 + 1)}, 413),
    ],
)
def test_foreign_hosts_and_origins_and_large_requests_are_refused(address, headers, status):
    assert status_of(address, headers) == status


def test_a_port_in_use_is_a_clear_error(cli, flags):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, errors = cli("serve", *flags, "--transport", "http", "--port", taken.getsockname()[1])
    assert status == 2 and "Choose another --host or --port" in errors
