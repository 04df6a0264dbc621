"""Generated ids and times, in runs whose clocks the tests set."""

import datetime as dt
import random
import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify_claims._apps.masks import Masks, Sample

START = 1_800_000_007.25
DAY = 86400


def at(seconds, hours=0):
    return dt.datetime.fromtimestamp(seconds, dt.timezone(dt.timedelta(hours=hours)))


FORMATS = {
    "iso": lambda t: at(t).isoformat(),
    "naive": lambda t: at(t).replace(tzinfo=None).isoformat(),
    "zoned": lambda t: at(t, -9.5).isoformat(timespec="seconds"),
    "zulu": lambda t: f"due {at(t):%Y-%m-%dT%H:%M:%SZ}.",
    "minutes": lambda t: f"It is {at(t, 5.75):%Y-%m-%d %H:%M}",
    "cut": lambda t: at(t).replace(second=0, microsecond=0).isoformat(),
    "mail": lambda t: f"{at(t):%H:%M:%S} GMT",
    "file": lambda t: f"report_{at(t):%Y%m%d_%H%M%S}_final.pdf",
    "float": float,
    "int": int,
    "rounded": round,
    "ms": lambda t: int(t * 1e3),
    "us": lambda t: int(t * 1e6),
    "ns": lambda t: int(t * 1e9),
    "url": lambda t: f"/get?expires={int(t)}&sig=1",
    "json": lambda t: f'{{"exp": {t}}}',
}
QUICK = [(0.3, 0.5, 0.5)] * 12


def masked(one, other, timings=QUICK):
    """Each side's values. The sides take turns, three runs at a time. A timing is pause, length, moment."""
    sides, clock = ([], []), START
    for number, (pause, length, moment) in enumerate(timings):
        side, start = number // 3 % 2, clock + pause
        clock = start + length
        sides[side].append(Sample({"out": (one, other)[side](start + moment * length)}, (start, clock)))
    masks = Masks(sides)
    return [
        {str(masks.of_run(side, number)(sample.data)["out"]) for number, sample in enumerate(samples)}
        for side, samples in enumerate(sides)
    ]


def ahead(name, seconds):
    return lambda now: FORMATS[name](now + seconds)


@given(
    st.sampled_from(sorted(FORMATS)),
    st.lists(st.sampled_from([0, 60, -3600, 30 * DAY, 86340, 36500 * DAY]), min_size=1, max_size=3),
    st.lists(st.tuples(st.floats(0, 90), st.floats(0.05, 90), st.floats(0, 1)), min_size=12, max_size=12),
)
def test_equal_apps_are_alike_however_slow_their_runs_are(name, distances, timings):
    def app(now):
        return [FORMATS[name](now + distance) for distance in distances if name != "file" or distance < 1e9]

    one, other = masked(app, app, timings)
    assert len(one) == 1 and one == other


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("pair", [(3600, -3600), (0, 120), (0, 900), (7200, 7260 + DAY)])
def test_times_at_different_distances_differ(name, pair):
    one, other = masked(*(ahead(name, seconds) for seconds in pair))
    assert len(one) == len(other) == 1 and one != other


@pytest.mark.parametrize("name", ["iso", "float", "ms", "ns", "url"])
@pytest.mark.parametrize("days", [(30, 7), (36500, 18250), (-3650, -730)])
def test_a_placeholder_names_the_distance(name, days):
    for (text,), count in zip(masked(*(ahead(name, n * DAY) for n in days)), days, strict=True):
        assert f"<time{count:+}d>" in text


def test_one_instant_is_the_same_in_any_zone():
    assert masked(FORMATS["iso"], FORMATS["zoned"]) == [{"<time>"}, {"<time>"}]


def test_one_slow_run_does_not_hide_a_small_difference():
    timings = [(0, 60, 0.5), *QUICK[1:]]
    assert masked(ahead("iso", 10), ahead("iso", 30), timings) == [{"<time+10s>"}, {"<time+30s>"}]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (lambda _: str(uuid.uuid4()), lambda _: uuid.uuid4().hex),
        (lambda _: uuid.uuid4().hex[:12], lambda _: uuid.uuid4().hex),
        (lambda _: str(uuid.uuid4()), lambda _: str(uuid.UUID(int=1))),
        (lambda _: {"id": f"refund-{random.random()}"}, lambda _: {"id": f"charge-{random.random()}"}),
        (FORMATS["float"], FORMATS["ms"]),
        (FORMATS["float"], FORMATS["iso"]),
        (FORMATS["iso"], lambda _: "2020-01-01T00:00:00"),
        (lambda _: "2020-01-01T10:01", lambda _: "2020-01-01T10:02"),
        (lambda _: 1_700_000_000, lambda _: 1_700_000_001),
    ],
)
def test_a_placeholder_does_not_hide_a_difference(one, other):
    ours, theirs = masked(one, other)
    assert len(ours) == len(theirs) == 1 and ours != theirs


def test_a_random_number_in_text_is_an_id_and_no_time():
    numbers = random.Random(1)

    def order(_):
        return f"order {numbers.randrange(2 * 10**9, 10**10)}"

    assert masked(order, order) == [{"order <id>"}, {"order <id>"}]
