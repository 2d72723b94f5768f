"""The agents' loops. Inspect does the rest: providers, concurrency, retries and the log."""

from collections.abc import Sequence

from inspect_ai.model import ChatMessage, ChatMessageTool, ChatMessageUser, ModelOutput, get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolCallError, ToolInfo

from ..environment import Episode, Step, tool_schemas
from ..environment.prompts import render
from .replies import read_turn
from .samples import ANSWER, EPISODE, WHY_NO_ANSWER, request_of

_FAILURES_BEFORE_REFLECTING = 3
_WHY_NO_ANSWER = {
    "invalid_actions": "The episode ended after too many invalid actions.",
    "argument_errors": "The episode ended after too many argument errors.",
    "loop": "The episode ended on the same action three times in a row.",
    "step_limit": "The episode reached the step limit.",
    "context_limit": "The model's context window was full.",
    "interrupted": "An error or a limit stopped the sample before it gave an answer.",
}


class _ContextFullError(Exception):
    """Providers report this as a reply, whose text is their error message."""


@solver
def one_reply() -> Solver:
    """The direct and chain-of-thought strategies, which differ only in their prompt."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        _note_ending(state, "interrupted")
        try:
            await _ask_for_answer(state, state.messages)
        except _ContextFullError:
            _note_ending(state, "context_limit")
        return state

    return solve


@solver
def cost_enquiries(prompts: dict[str, str], database: str, reflect: bool) -> Solver:
    """ReAct, or with `reflect` Reflexion."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        _note_ending(state, "interrupted")
        request = request_of(state.sample_id, state.metadata)
        episode, failures = Episode(request, database=database, mode="sole-planning"), 0
        try:
            while not episode.done:
                if reflect and failures == _FAILURES_BEFORE_REFLECTING:
                    failures = 0
                    state.messages.append(ChatMessageUser(content=render(prompts, "reflection", request)))
                    state.messages.append((await _ask(state, state.messages)).message)
                    state.messages.append(ChatMessageUser(content=render(prompts, "resume", request)))
                step = await _text_turn(state, episode, one_line=False)
                if step.tool == "CostEnquiry":
                    failures = 0 if step.outcome == "ok" else failures + 1
        except _ContextFullError:
            _note_ending(state, "context_limit")
        finally:
            _note_ending(state, episode.ending)
            if episode.handed_in is not None:
                _note_answer(state, episode.handed_in)
        return state

    return solve


@solver
def search_then_plan(prompts: dict[str, str], database: str, protocol: str) -> Solver:
    """The two-stage agent."""
    tools = [ToolInfo.model_validate(schema["function"]) for schema in tool_schemas()]

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        _note_ending(state, "interrupted")
        request = request_of(state.sample_id, state.metadata)
        episode, ending = Episode(request, database=database), None
        try:
            while not episode.done:
                if protocol == "text":
                    await _text_turn(state, episode, one_line=True)
                else:
                    await _tool_turn(state, episode, tools)
            if episode.handed_in is not None:
                notes, asked = str(episode.notebook), episode.handed_in
                prompt = ChatMessageUser(
                    content=render(prompts, "planner", request, notebook=notes, planner_query=asked)
                )
                state.messages.append(prompt)  # for the log: the planner sees nothing before it
                await _ask_for_answer(state, [prompt])
        except _ContextFullError:
            ending = "context_limit"
        finally:
            ending = ending or episode.ending
            if ending is None or (ending == "plan" and ANSWER not in state.store):
                ending = "interrupted"
            _note_ending(state, ending)
            outcomes, notebook = [step.outcome for step in episode.steps], [n.tool for n in episode.notebook.entries]
            state.store.set(EPISODE, {"ending": ending, "outcomes": outcomes, "notebook": notebook})
        return state

    return solve


def _note_ending(state: TaskState, ending: str | None) -> None:
    """Solvers begin by noting "interrupted", which stands if an error or a limit cuts them off."""
    if ending in _WHY_NO_ANSWER:
        state.store.set(WHY_NO_ANSWER, _WHY_NO_ANSWER[ending])


def _note_answer(state: TaskState, answer: str) -> None:
    state.store.set(ANSWER, answer)
    state.store.delete(WHY_NO_ANSWER)


async def _ask(state: TaskState, messages: list[ChatMessage], tools: Sequence[ToolInfo] = ()) -> ModelOutput:
    state.output = await get_model().generate(messages, tools)
    if state.output.empty:  # some providers give no choice at all for a filtered reply
        state.output = ModelOutput.from_content(state.output.model, "")
    if state.output.stop_reason == "model_length":
        raise _ContextFullError
    return state.output


async def _ask_for_answer(state: TaskState, messages: list[ChatMessage]) -> None:
    output = await _ask(state, messages)
    _note_answer(state, output.completion)
    state.messages.append(output.message)


async def _text_turn(state: TaskState, episode: Episode, *, one_line: bool) -> Step:
    # The reply is cut here because not every provider takes stop sequences.
    reply = (await _ask(state, state.messages)).message.model_copy(deep=True)
    turn = read_turn(reply.text, one_line=one_line)
    if turn.text != reply.text:
        reply.text = turn.text
    step = episode.step(turn.action)
    state.messages.append(reply)
    state.messages.append(ChatMessageUser(content=f"Observation:\n{step.observation}"))
    return step


async def _tool_turn(state: TaskState, episode: Episode, tools: Sequence[ToolInfo]) -> None:
    # The episode takes the calls, not Inspect's tool runner, so that bad ones count and long tables stay whole.
    reply = (await _ask(state, state.messages, tools)).message
    state.messages.append(reply)
    if not reply.tool_calls:
        state.messages.append(ChatMessageUser(content=episode.call(None, reply.text).observation))
    for call in reply.tool_calls or ():
        step = episode.call(call.function, call.parse_error or call.arguments)
        error = None if step.outcome == "ok" else ToolCallError("unknown", step.observation)
        state.messages.append(
            ChatMessageTool(content=step.observation, tool_call_id=call.id, function=call.function, error=error)
        )
