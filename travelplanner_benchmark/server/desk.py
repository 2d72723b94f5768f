"""Hands out one episode for each query, finds it again by its handle, and saves it when it ends.

Nothing here waits or yields, so the calls of concurrent agents never interleave.
"""

import os
import secrets
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from time import monotonic
from typing import Any, NamedTuple

from filelock import BaseFileLock

from travelplanner_metric import judge
from travelplanner_metric.constraints import rule_set
from travelplanner_metric.core import InputError, listed, printable, quoted, warn, whole_number
from travelplanner_metric.data import Query, Request
from travelplanner_metric.sandbox import DatabaseOption

from ..environment import Episode, database_for, require_tables
from .plan_file import PlanFile


class Refusal(Exception):
    """A call that can't be carried out, and costs no step. The message is for the agent."""


class Reply(NamedTuple):
    text: str
    fields: dict[str, Any] | None = None  # the same for a program
    is_error: bool = False


@dataclass
class _OpenEpisode:
    episode: Episode
    claim: BaseFileLock
    handle: str = ""
    last_used: float = 0


class Desk:
    """Each query has one attempt. `database`, `max_steps` and `compact` are those of `Episode`.

    Args:
        requests: The whole split.
        chosen: Those of them to serve.
        output: The submission file.
        verdicts: The rules by which the agent is told its verdict, or None to tell it nothing.
        max_open: How many episodes can be open at once.
        idle_timeout: After how many seconds without a call an episode is dropped.
    """

    def __init__(
        self,
        requests: Sequence[Request],
        chosen: Sequence[Request],
        output: str | os.PathLike[str],
        *,
        database: DatabaseOption,
        max_steps: int,
        compact: bool,
        verdicts: str | None,
        max_open: int,
        idle_timeout: float,
    ) -> None:
        self._requests = {request.sample_id: request for request in chosen if request.sample_id is not None}
        self._max_steps, self._compact, self._verdicts = max_steps, compact, verdicts
        self._max_open, self._idle_timeout = max_open, idle_timeout
        if verdicts:
            _require_labels(chosen, verdicts)
        self._database = database_for(chosen[0], database)
        require_tables(self._database)
        self._database.announce()
        tables = self._database.fingerprint or "official"
        settings = {"max_steps": max_steps, "compact": compact, "verdicts": verdicts, "tables": tables}
        self._file = PlanFile(output, requests, settings)
        self._open: dict[int, _OpenEpisode] = {}

    def start(self, wanted: object = None) -> Reply:
        """Starting an open query again gives it a new handle, but no new steps."""
        self._drop_idle_episodes()
        query_id = self._open_next() if wanted is None else self._open_chosen(wanted)
        opened = self._open[query_id]
        opened.handle, opened.last_used = f"{query_id}-{secrets.token_hex(6)}", monotonic()
        used, prompt = len(opened.episode.steps), opened.episode.prompt("tools")
        text = f'Query {query_id}. Pass "{opened.handle}" as `episode` in every call.'
        if used:
            text += f" It was open already, and has used {used} of its steps."
        fields = {"episode": opened.handle, "query_id": query_id, "steps_used": used}
        return Reply(f"{text}\n\n{prompt}", fields)

    def call(self, handle: object, tool: str, arguments: Mapping[str, Any]) -> Reply:
        self._drop_idle_episodes()
        query_id = self._query_of(handle)
        opened = self._open[query_id]
        opened.last_used = monotonic()
        if not opened.episode.done:  # else its save failed, and this call tries that again
            opened.episode.call(tool, arguments)
        step = opened.episode.steps[-1]
        reply = Reply(step.observation, is_error=step.outcome != "ok")
        return self._close(query_id, reply) if opened.episode.done else reply

    def progress(self) -> Reply:
        self._drop_idle_episodes()
        left = self._unfinished()
        total, here = len(self._requests), sorted(self._open)
        text = f"{total - len(left)} of {total} queries are finished."
        text += f" Still to do: {listed(left)}." if left else ""
        text += f" Open: {listed(here)}." if here else ""
        return Reply(text, {"queries": total, "finished": total - len(left), "open": here, "next": left[:100]})

    def _unfinished(self) -> list[int]:
        finished = self._file.finished()
        return [query_id for query_id in self._requests if query_id not in finished]

    def _open_next(self) -> int:
        left = self._unfinished()
        for query_id in left:
            if query_id not in self._open and self._try_to_open(query_id):
                return query_id
        if not left:
            raise Refusal(f"All {len(self._requests)} queries are finished. There is nothing left to do.")
        raise Refusal(f"Every unfinished query is open already: {listed(left)}. To take one over, pass its query_id.")

    def _open_chosen(self, wanted: object) -> int:
        query_id = whole_number(wanted)
        if query_id is None or query_id not in self._requests:
            raise Refusal(
                f"There is no query {quoted(wanted)}. Choose from {listed(list(self._requests))}, or leave query_id "
                "out to get the next one."
            )
        if query_id in self._open or self._try_to_open(query_id):
            return query_id
        state = "finished, and each query has one attempt"
        if query_id not in self._file.finished():
            state = "open on another server"
        raise Refusal(f"Query {query_id} is {state}. Leave query_id out to get the next one.")

    def _try_to_open(self, query_id: int) -> bool:
        if len(self._open) >= self._max_open:
            raise Refusal(f"{len(self._open)} episodes are open, which is the limit. Finish one, or try again later.")
        if (claim := self._file.claim(query_id)) is None:
            return False
        if query_id in self._file.finished():  # asked only now, since another server may have just finished it
            claim.release()
            return False
        episode = Episode(
            self._requests[query_id],
            database=self._database,
            mode="single-stage",
            max_steps=self._max_steps,
            compact=self._compact,
        )
        self._open[query_id] = _OpenEpisode(episode, claim)
        return True

    def _query_of(self, handle: object) -> int:
        if handle is None:
            raise Refusal("The argument `episode` is missing. Pass the handle that StartEpisode gave.")
        query_id = whole_number(handle.partition("-")[0]) if isinstance(handle, str) and "-" in handle else None
        if query_id is None or query_id not in self._requests:
            raise Refusal(f"{quoted(handle)} is not an episode's handle. Pass the one that StartEpisode gave.")
        if query_id in self._open and self._open[query_id].handle == handle:
            return query_id
        if query_id in self._file.finished():
            raise Refusal(f"The episode of query {query_id} has ended and is saved. StartEpisode gives the next query.")
        raise Refusal(
            f"No open episode has the handle {quoted(handle)}. It is mistyped, was replaced by a later StartEpisode, "
            f"was idle for over {self._idle_timeout:g} seconds, or is from before a restart. Call StartEpisode with "
            f"query_id {query_id} for a new one."
        )

    def _drop_idle_episodes(self) -> None:
        cutoff = monotonic() - self._idle_timeout
        for query_id, opened in list(self._open.items()):
            if opened.last_used < cutoff and not opened.episode.done:  # one that is done still has a plan to save
                self._open.pop(query_id).claim.release()
                log(f"Dropped the idle episode of query {query_id}.")

    def _close(self, query_id: int, last: Reply) -> Reply:
        episode = self._open[query_id].episode
        try:
            record = self._file.save(query_id, episode)
        except (OSError, InputError) as error:
            log(f"error: query {query_id} is not saved. {error}")
            raise Refusal(
                "The episode has ended, but the server could not save it, and its log says why. Once that is put "
                "right, repeat this call: the result has been kept."
            ) from error
        self._open.pop(query_id).claim.release()
        left = len(self._unfinished())
        log(f"Saved query {query_id} ({episode.ending}). {left} of {len(self._requests)} left.")

        fields: dict[str, Any] = {"query_id": query_id, "ending": episode.ending, "queries_left": left}
        sentences = ["The episode has ended without a plan." if episode.handed_in is None else "The plan is saved."]
        if episode.ending == "step_limit":
            sentences.insert(0, "That was the last step.")
        if self._verdicts:
            # Only the checks' names: their reasons would give away the labels and the cost.
            verdict = judge(record, self._requests[query_id], rules=self._verdicts, database=self._database)
            fields |= {"passed": verdict.passed, "failed_checks": list(verdict.reasons)}
            sentences.append("It passes." if verdict.passed else f"It fails: {', '.join(verdict.reasons)}.")
        sentences.append(f"Queries left: {left}.")
        return Reply(f"{last.text}\n\n{' '.join(sentences)}", fields, last.is_error)


def log(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def _require_labels(requests: Sequence[Request], rules: str) -> None:
    for request in requests:
        if not isinstance(request, Query):
            raise InputError("These queries have no labels, as in the test split, and so no verdicts. Drop --verdicts.")
        rule_set(rules).require_labels(request)
    if any(request.split == "validation" for request in requests):
        warn("The agent is told its verdicts. Upstream allows no such feedback in a leaderboard entry.")
