"""Models for Inspect that follow a script, among them an agent that solves the sample's easy queries."""

import ast
import json
import re
from itertools import count, pairwise

from inspect_ai.model import ChatMessageAssistant, ModelAPI, ModelOutput, ModelUsage, modelapi
from inspect_ai.tool import ToolCall

from travelplanner_benchmark.environment import tool_schemas
from travelplanner_metric.data.reference import read_content

_SCRIPTS, _NUMBERS = {}, count()
_TOOLS = [schema["function"] for schema in tool_schemas("two-stage") + tool_schemas("single-stage")]
_PARAMETERS = {tool["name"]: tool["parameters"]["required"] for tool in _TOOLS}


@modelapi("scripted")
class _ScriptedAPI(ModelAPI):
    def max_tokens(self):
        return 2048  # as with several real providers

    async def generate(self, input, tools, tool_choice, config):
        model = _SCRIPTS[self.model_name]
        model.seen.append(([message.text for message in input], tools))
        model.token_limits.add(config.max_tokens)
        output = model.script(input, tools)
        if isinstance(output, str):
            output = ModelOutput.from_content("scripted", output)
        output.usage = ModelUsage(input_tokens=5, output_tokens=5, total_tokens=10)
        return output


class Scripted:
    """`script(messages, tools)` gives a reply. The model goes by a name, so that a retry finds it again."""

    def __init__(self, script):
        self.script, self.seen, self.token_limits = script, [], set()
        number = str(next(_NUMBERS))
        self.name, _SCRIPTS[number] = f"scripted/{number}", self


def turn_of(messages):
    return sum(message.role == "assistant" for message in messages)


def replying(*replies):
    """The same replies to every query. The last one repeats."""
    return Scripted(lambda messages, tools: replies[min(turn_of(messages), len(replies) - 1)])


def calling(*calls):
    tool_calls = [ToolCall(f"call{next(_NUMBERS)}", *call) for call in calls]
    return ModelOutput.from_message(ChatMessageAssistant(content="", tool_calls=tool_calls), stop_reason="tool_calls")


def acting(tools, name, *arguments):
    """One action, in whichever protocol is on offer."""
    if tools:
        return calling((name, dict(zip(_PARAMETERS.get(name, ()), arguments, strict=False))))
    return f"Thought: Next.\nAction: {name}[{', '.join(arguments)}]"


def is_planner(messages):
    return "# Information" in messages[0].text


def travel_agent(messages, tools):
    """It knows only what the prompt and the observations tell it."""
    if is_planner(messages):
        return _plan_from_notes(messages[0].text)
    search = _search(messages[0].text.rpartition("# Request\n\n")[2])
    action = next(search)
    for message in messages[2::2]:
        action = search.send(message.text.removeprefix("Observation:\n"))
    return acting(tools, *action)


def single_stage_agent(messages, tools):
    """The same agent, which keeps its notes to itself and hands in the plan."""
    search = _search(messages[0].text.rpartition("# Request\n\n")[2])
    action, notes = next(search), ""
    for message in messages[2::2]:
        observation = message.text.removeprefix("Observation:\n")
        action = search.send(observation)
        if action[0] == "NotebookWrite":
            notes += f"## {action[1]}\n{observation}\n\n"
            action = next(search)
    if action[0] == "Planner":
        action = "Finish", json.dumps(json.loads(_plan_from_notes(notes)), indent=1)
    return acting(tools, *action)


def _search(query):
    found = re.search(r"a (\d)-day trip .* from (.+?) to (?:\d cities in )?(.+?), (\S+)-(\d\d) to", query)
    days, org, dest, month, first = found.groups()
    cities = [dest] if days == "3" else ast.literal_eval((yield "CitySearch", dest))[: int(days) // 2]
    for number, (origin, destination) in enumerate(pairwise([org, *cities, org])):
        yield "FlightSearch", origin, destination, f"{month}-{int(first) + 2 * number:02}"
        yield "NotebookWrite", f"flights {number}"
    for city in cities:
        for kind in ("Restaurant", "Attraction", "Accommodation"):
            yield f"{kind}Search", city
            yield "NotebookWrite", f"{kind.lower()}s {city}"
    yield "Planner", query


def _plan_from_notes(prompt):
    tables = re.findall(r"^## (\w+) (.+)\n((?:.+\n)+)", prompt, re.MULTILINE)
    notes = {(kind, key): read_content(kind, table) for kind, key, table in tables}
    plan = []
    for flights in (rows for (kind, _), rows in notes.items() if kind == "flights"):
        flight = min(flights, key=lambda row: row.price)
        city, leg = flight.destination, f"from {flight.origin} to {flight.destination}"
        blank = dict.fromkeys(["transportation", "breakfast", "attraction", "lunch", "dinner", "accommodation"], "-")
        plan.append({**blank, "current_city": leg, "transportation": f"Flight Number: {flight.flight_number}, {leg}"})
        if ("restaurants", city) in notes:
            bed = min(notes["accommodations", city], key=lambda row: row.price)
            meals = [f"{row.name}, {city}" for row in sorted(notes["restaurants", city], key=lambda r: r.average_cost)]
            plan[-1].update(dinner=meals[0], accommodation=f"{bed.name}, {city}")
            stay = dict(zip(("breakfast", "lunch", "dinner"), meals[1:], strict=False))
            sight = f"{notes['attractions', city][0].name}, {city};"
            plan.append({**plan[-1], **stay, "current_city": city, "transportation": "-", "attraction": sight})
    return json.dumps([{"day": number, **day} for number, day in enumerate(plan, 1)])
