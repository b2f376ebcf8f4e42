from dataclasses import dataclass
from datetime import date


@dataclass
class Loan:
    title: dict[str, str]
    fee: int
    due: date


LOANS = {
    "LN-100": Loan({"en": "Kitchen Gardens", "ja": "家庭菜園"}, 3, date(2026, 4, 20)),
    "LN-200": Loan({"en": "Old Maps", "ja": "古地図"}, 40, date(2026, 4, 1)),
    "LN-300": Loan({"en": "Bees", "ja": "蜜蜂"}, 0, date(2026, 6, 1)),
}
