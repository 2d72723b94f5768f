"""Reads a model's answer as a plan. It knows neither the sandbox nor the constraints, and never improves a plan.

The stages, with their modules:

    answer -> its final part              answers, reasoning
           -> drafts, and the choice      drafts
       JSON   -> values                   json_drafts, literals
              -> days                     json_shapes
       text   -> lines                    lines, line_breaks, tables, dates
              -> sections                 sections
              -> entries                  entries, labels
              -> days                     days
                   cities, transport      day_travel, routes, transport, means
                   meals, sights, stay    day_places, unlabelled, prose, attraction_lists, places
                   around a name          openings, absence, addresses, remarks

Every stage shares `vocabulary` (all the English words that the rules know), `markup`, `names`, `known`
and `limits`. `json_answers` stands apart: it reads only well-formed JSON.

The terms:

    draft     One run of days. An answer may hold several, and one of them is the plan.
    bill      A draft or a list that gives the plan's costs, and is no plan itself.
    section   One day of a draft in text: a heading and the lines under it.
    entry     A labelled value (`Lunch: Café Anchor`), or a sentence with no label.
    detail    A line that says more about the entry above it (`Price: $23`).
    remark    Words beside a name that are no part of it (`(French)`, `- a quiet spot`).
    figure    A remark with an amount, or with a label for one (`$23`, `Rating: 4.1`).
    listed    Named in the query's reference information.
    leg       A journey's two cities.
    means     A way to travel. The three that upstream knows (flight, self-driving, taxi) are modes.
"""

from .answers import parse_answer, parse_plan
from .json_answers import parse_json_answer
from .limits import MAX_ANSWER_LENGTH, MAX_NESTING, Parsed

__all__ = ["MAX_ANSWER_LENGTH", "MAX_NESTING", "Parsed", "parse_answer", "parse_json_answer", "parse_plan"]
