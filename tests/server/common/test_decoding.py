import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samedeal_server.common.decoding import decoded_body, decoded_frame, decoded_query
from samedeal_server.common.errors import ApiError
from samedeal_server.features.clubs.event_routes import NewEvent
from samedeal_server.features.leaderboards.routes import BoardQuery
from samedeal_server.features.races.routes import NewRace
from samedeal_server.race.messages import FromClient

FRAMES = msgspec.json.Decoder(FromClient)
EVENT = {"name": "Cup", "games": ["athena"], "closes_at": "2026-12-24T18:00:00Z"}


def complaint(decode, *arguments):
    with pytest.raises(ApiError) as refusal:
        decode(*arguments)
    return refusal.value.message


@pytest.mark.parametrize(
    ("body", "type_", "sentence"),
    [
        (
            EVENT | {"points": [50000, 20000]},
            NewEvent,
            "each of 'points' must be a whole number from 0 to 10,000, not 50,000",
        ),
        (EVENT | {"games": []}, NewEvent, "'games' must be a list, with a length from 1 to 10"),
        (EVENT | {"closes_at": "2026-12-24"}, NewEvent, "'closes_at' must be a date and time with"),
        ({}, NewRace, "the body needs the field 'game'"),
        ([], NewRace, "the body must be a JSON object"),
        ({"game": 7}, NewRace, "'game' must be text, not 7"),
        ({"game": "a", "grade": "evil"}, NewRace, "'grade' must be one of easy, hard, medium"),
        ({"game": "a", "deal": 617}, NewRace, "'deal' must be a JSON object, not 617"),
        ({"game": "a", "deal": {"number": 0}}, NewRace, "'deal.number' must be a whole number"),
        ({"game": "a", "deal": {}}, NewRace, "a deal has either a `number` or a `seed`"),
        ({"gmae": "a"}, NewRace, "there is no field 'gmae'; the fields are game, deal, from"),
    ],
)
def test_a_bad_body_gets_a_sentence_that_names_the_field(body, type_, sentence):
    assert complaint(decoded_body, msgspec.json.encode(body), type_).startswith(sentence)


@pytest.mark.parametrize(
    ("frame", "sentence"),
    [
        ("move", "the message is not valid JSON in UTF-8"),
        ("{}", "the message needs the field 'type'"),
        ('{"type": "fly"}', "'type' must be one of move, draw, undo,"),
        ('{"type": ["draw"]}', "'type' must be one of move, draw, undo,"),
        ('{"type": "draw"}', "the message needs the field 'seq'"),
        ('{"type": "draw", "seq": 1, "auto": "yes"}', "'auto' must be true or false"),
        ('{"type": "draw", "seq": 1e999}', "the message holds a number that is too large"),
        ('{"type": "move", "seq": 1, "from": 3, "to": "c"}', "'from' must be text, not 3"),
    ],
)
def test_a_bad_frame_gets_a_sentence_that_names_the_field(frame, sentence):
    assert complaint(decoded_frame, frame, FRAMES).startswith(sentence)


@pytest.mark.parametrize(
    ("query", "sentence"),
    [
        ({"date": "2026-02-30"}, "'date' must be a date that exists, written as YYYY-MM-DD"),
        ({"offset": "-1"}, "'offset' must be a whole number of at least 0"),
        ({"claimed": "perhaps", "utm_source": "chat"}, "'claimed' must be true or false"),
        ({"around": "a\0b"}, "'around' cannot hold a control character"),
    ],
)
def test_a_bad_query_gets_a_sentence_that_names_the_field(query, sentence):
    assert complaint(decoded_query, query, BoardQuery) == sentence


KEYS = st.sampled_from([*NewEvent.__struct_fields__, "game", "deal", "seed", "type", "seq", "to"])
WORDS = st.sampled_from(["move", "draw", "remove", "x - at `$.seq[3]`", ""])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(JSON)
def test_no_refusal_is_in_the_words_of_the_library(value):
    text = msgspec.json.encode(value)
    for decode, kind in (
        (decoded_body, NewRace),
        (decoded_body, NewEvent),
        (decoded_frame, FRAMES),
    ):
        try:
            decode(text, kind)
        except ApiError as error:
            assert "Expected" not in error.message  # noqa: PT017
