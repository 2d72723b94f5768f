"""Which result a note stores when searches and notes come as parallel function calls."""

import pytest

from travelplanner_benchmark.environment import Episode

OUT = {"origin": "Quillhaven", "destination": "Vexley", "mode": "taxi"}
SEARCHES = {
    "Taxi from Quillhaven to Vexley": ("GoogleDistanceMatrix", OUT),
    "Taxi from Vexley to Quillhaven": (
        "GoogleDistanceMatrix",
        {**OUT, "origin": "Vexley", "destination": "Quillhaven"},
    ),
    "Restaurants in Vexley": ("RestaurantSearch", {"city": "Vexley"}),
    "Ullswick's restaurants": ("RestaurantSearch", {"city": "Ullswick"}),
    "Attractions in Vexley": ("AttractionSearch", {"city": "Vexley"}),
}


@pytest.fixture
def episode(sample_rows):
    return Episode(sample_rows["validation"][0])


def notes(*descriptions):
    return [("NotebookWrite", {"description": description}) for description in descriptions]


def contents(episode):
    return [note.content for note in episode.notebook.entries]


def observations(steps):
    return [step.observation for step in steps]


@pytest.mark.parametrize("in_one_reply", [False, True])
def test_as_many_notes_as_searches_pair_in_order(episode, in_one_reply):
    written = notes(*"abcde")
    if in_one_reply:
        episode.call_all([*SEARCHES.values(), *written])
    else:
        episode.call_all(SEARCHES.values())
        episode.call_all(written)
    assert contents(episode) == observations(episode.steps[:5])
    assert len(set(contents(episode))) == 5
    assert episode.steps[7].observation == "Stored in the notebook at index 2. It holds RestaurantSearch[Vexley]."


@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4), (4, 1, 3, 0, 2), (3, 1)])
@pytest.mark.parametrize("one_by_one", [False, True])
def test_a_note_gets_the_search_that_it_names(episode, order, one_by_one):
    for calls in (list(SEARCHES.values()), notes(*(list(SEARCHES)[position] for position in order))):
        for reply in [[call] for call in calls] if one_by_one else [calls]:
            episode.call_all(reply)
    assert contents(episode) == [episode.steps[position].observation for position in order]


@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4), (4, 3, 2, 1, 0), (3, 2), (1,)])
def test_a_note_is_about_the_first_thing_that_it_mentions(episode, order):
    searches = {
        "Cab from Quillhaven to Vexley": ("GoogleDistanceMatrix", OUT),
        "Driving from Quillhaven to Vexley": ("GoogleDistanceMatrix", {**OUT, "mode": "self-driving"}),
        "Food in Vexley": ("RestaurantSearch", {"city": "Vexley"}),
        "Where to stay in Vexley, near restaurants": ("AccommodationSearch", {"city": "Vexley"}),
        "Things to do": ("AttractionSearch", {"city": "Vexley"}),
    }
    found = episode.call_all(searches.values())
    episode.call_all(notes(*(list(searches)[position] for position in order)))
    assert contents(episode) == [found[position].observation for position in order]


def test_notes_with_one_description_are_a_loop_only_once_they_store_nothing(episode):
    found = episode.call_all(SEARCHES.values())
    episode.call_all(notes(*["Results"] * 5))
    assert (contents(episode), episode.done) == (observations(found), False)
    assert episode.call(*notes("Results")[0]).outcome == "stop_repeated"


def test_notes_that_cant_be_placed_get_an_error_that_can_be_acted_on(episode):
    found = episode.call_all(SEARCHES.values())
    refused = episode.call_all(notes(*"abcd"))
    assert ([step.outcome for step in refused], episode.done, contents(episode)) == (["argument_error"] * 4, False, [])
    assert "RestaurantSearch[Ullswick]" in refused[0].observation
    episode.call_all(notes("RestaurantSearch[Ullswick]"))
    assert contents(episode) == [found[3].observation]


def test_one_call_at_a_time_stores_the_last_result_once(episode):
    found = [episode.call(*call) for call in SEARCHES.values()]
    first, *others = [episode.call(*note) for note in notes(*"abcde")]
    assert (first.outcome, contents(episode)) == ("ok", [found[-1].observation])
    assert {step.outcome for step in others} == {"argument_error"}
    assert not episode.done


def test_a_note_after_each_search_of_a_reply(episode):
    steps = episode.call_all(call for pair in zip(SEARCHES.values(), notes(*"abcde"), strict=True) for call in pair)
    assert contents(episode) == observations(steps[::2])
    assert "in the notebook already" in episode.call_all(notes("again"))[0].observation


def test_the_text_protocol_always_stores_the_last_result(episode):
    episode.step("RestaurantSearch[Vexley]")
    last = episode.step("AttractionSearch[Vexley]").observation
    assert {episode.step(f"NotebookWrite[{text}]").outcome for text in ("Restaurants in Vexley", "More")} == {"ok"}
    assert contents(episode) == [last, last]


@pytest.mark.parametrize("first", [("RestaurantSearch", {"city": "Nowhere"}), ("CitySearch", {"state": "Verrow"})])
def test_the_note_of_a_search_with_nothing_to_store_takes_no_other_result(episode, first):
    found = episode.call_all([first, SEARCHES["Restaurants in Vexley"]])
    written = episode.call_all(notes("Restaurants in Nowhere", "Restaurants in Vexley"))
    assert [step.outcome for step in written] == ["argument_error", "ok"]
    assert [note[:2] for note in episode.notebook.entries] == [("Restaurants in Vexley", found[1].observation)]


def test_a_city_whose_name_holds_anothers(episode):
    found = episode.call_all(("RestaurantSearch", {"city": city}) for city in ("Vexley", "Vexley Springs"))
    episode.call_all(notes("Restaurants in Vexley Springs", "Restaurants in Vexley"))
    assert contents(episode) == observations(found)[::-1]
    assert len(set(contents(episode))) == 2
