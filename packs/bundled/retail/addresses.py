"""Finds the address that a customer means: one that they write out, or one that we hold."""

import re
from collections.abc import Sequence

from najimi.packs.options import Option, named_in

from .shop import Row

_STATES = dict(
    re.findall(
        r"(\w[\w ]+)=(\w\w)",
        """alabama=AL alaska=AK arizona=AZ arkansas=AR california=CA colorado=CO connecticut=CT
        delaware=DE florida=FL georgia=GA hawaii=HI idaho=ID illinois=IL indiana=IN iowa=IA
        kansas=KS kentucky=KY louisiana=LA maine=ME maryland=MD massachusetts=MA michigan=MI
        minnesota=MN mississippi=MS missouri=MO montana=MT nebraska=NE nevada=NV new hampshire=NH
        new jersey=NJ new mexico=NM new york=NY north carolina=NC north dakota=ND ohio=OH
        oklahoma=OK oregon=OR pennsylvania=PA rhode island=RI south carolina=SC south dakota=SD
        tennessee=TN texas=TX utah=UT vermont=VT virginia=VA washington=WA west virginia=WV
        wisconsin=WI wyoming=WY""",
    )
)
_UNIT = r"(?:suite|apt\.?|unit) \w{1,8}"
_WRITTEN_OUT = re.compile(
    rf"\b(?P<address1>\d{{1,6}} [^,\d]{{1,80}}?)(?:,? (?P<address2>{_UNIT}))?, "
    rf"(?P<city>[^,\d]{{1,80}}?),? (?P<state>[a-z]{{2}}|{'|'.join(_STATES)}),? "
    r"(?:USA,? )?(?:zip )?(?P<zip>\d{5})\b",
    re.IGNORECASE,
)


def written_out(words: str) -> Row | None:
    """Of two, the last: people give the old address before the new."""
    found = [*_WRITTEN_OUT.finditer(" ".join(re.sub(r"#?W\d{7}", ",", words).split()))]
    if not found:
        return None
    address = found[-1].groupdict("")
    state = _STATES.get(address["state"].lower(), address["state"].upper())
    return address | {"state": state, "country": "USA"}


def referred_to(words: str, present: Row, user: Row, orders: Sequence[Row]) -> Row | None:
    """As in "my default address", "where the lamp is going" or "the same, but suite 12"."""
    uses = [("default, account, profile", user["address"])]
    for order in orders:
        names = ", ".join(item["name"] for item in order["items"])
        uses.append((f"{order['order_id']}, {names}", order["address"]))
    others = [it for n, (_, it) in enumerate(uses) if it not in [present, *dict(uses[:n]).values()]]
    by_name = [
        Option(others.index(address), name)
        for use, address in uses
        if address in others
        for name in [address["city"], *use.split(", ")]
    ]
    if len(named := {it.value for it in named_in(words, by_name)}) == 1:
        return dict(others[named.pop()])
    units = [it.capitalize() for it in re.findall(_UNIT, words, re.IGNORECASE)]
    new = [it for it in units if it != present["address2"]]
    return present | {"address2": new[0]} if len(new) == 1 else None
