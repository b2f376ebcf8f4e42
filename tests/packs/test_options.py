import pytest

from najimi.nodes.small_model.option_words import pick
from najimi.packs.bundled.retail import addresses, reading
from najimi.packs.options import Option

BASKET = [
    Option("kettle", "Electric Kettle (white)"),
    Option("brush", "Electric Toothbrush"),
    Option("red", "Mug (red)"),
    Option("blue", "Mug (blue)"),
]


@pytest.mark.parametrize(
    ("words", "picked"),
    [
        ("the electric kettle", ["kettle"]),
        ("the blue one", ["blue"]),
        ("both mugs", ["red", "blue"]),
        ("the red mug and the toothbrush", ["brush", "red"]),
        ("everything except the kettle", ["brush", "red", "blue"]),
        ("1 and 3", ["kettle", "red"]),
        ("the mug", []),
        ("everything else", []),
    ],
)
def test_items_are_picked_only_when_the_words_leave_no_doubt(words, picked):
    assert [it.value for it in pick(words, BASKET, many=True)] == picked


def test_of_two_addresses_the_new_one_is_taken_with_its_state_shortened():
    words = "From 1 Old Road, Reno, NV 89501 to 22 Elm Street, Suite 4, Austin, Texas 73301"
    assert addresses.written_out(words) == {
        "address1": "22 Elm Street",
        "address2": "Suite 4",
        "city": "Austin",
        "state": "TX",
        "zip": "73301",
        "country": "USA",
    }


def test_an_address_that_we_hold_is_taken_only_if_it_is_named():
    present, home = ({"city": it, "address2": ""} for it in ("Reno", "Austin"))
    user = {"address": home}
    assert addresses.referred_to("my default address", present, user, []) == home
    assert addresses.referred_to("somewhere new", present, user, []) is None


@pytest.mark.parametrize(
    ("words", "found"),
    [("a green one", ["2"]), ("the cheapest", ["3"]), ("in black", None), ("another", None)],
)
def test_a_variant_is_the_one_in_stock_that_differs_only_as_asked(words, found):
    rows = [
        ("1", "red", "steel", 20, True),
        ("2", "green", "steel", 21, True),
        ("3", "green", "glass", 15, True),
        ("4", "black", "steel", 9, False),
    ]
    variants = {
        key: {"item_id": key, "options": {"color": c, "material": m}, "price": p, "available": has}
        for key, c, m, p, has in rows
    }
    item = variants["1"] | {"name": "Bottle"}
    assert reading.variants([(item, {"variants": variants})], words) == found
