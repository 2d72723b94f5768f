"""The sole-planning prompt. It gives the answer's form and no hint about the checks, which upstream forbids."""

from travelplanner_metric.core import InputError
from travelplanner_metric.data import Request, Row, read_request

PLAN_FORMAT = """\
Write the plan as a JSON list with one object for each day, in this form:

[
  {
    "day": 1,
    "current_city": "from <city> to <city>",
    "transportation": "Flight Number: <number>, from <city> to <city>, Departure Time: <time>, Arrival Time: <time>",
    "breakfast": "<name>, <city>",
    "attraction": "<name>, <city>;<name>, <city>;",
    "lunch": "<name>, <city>",
    "dinner": "<name>, <city>",
    "accommodation": "<name>, <city>"
  }
]

On a day spent in one city, "current_city" is that city's name. A journey by road is written \
"Self-driving, from <city> to <city>" or "Taxi, from <city> to <city>". Write "-" for a field with nothing in it."""


def reference_text(request: Request) -> str:
    return "\n\n".join(f"## {description}\n{content}" for description, content in request.reference.entries)


def planning_prompt(row: Row) -> str:
    """A prompt made of the row's query and reference information. Labels and annotated plans are left out."""
    request = read_request(row)
    if not request.text or not request.reference.entries:
        raise InputError("planning_prompt needs the row's query and reference_information. Pass a `benchmark` row.")
    return (
        "Plan the trip that the request below asks for, using the information given here.\n\n"
        f"# Information\n\n{reference_text(request)}\n\n# Request\n\n{request.text}\n\n# Answer\n\n{PLAN_FORMAT}"
    )
