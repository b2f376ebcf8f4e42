PRICES = {"1G": 30, "10G": 80}
DONE = []


def price_of(name):
    return {"name": name, "price": PRICES[name]}


def devices():
    return [
        {"value": "D1", "label": "blue router"},
        {"value": "D2", "label": "white router"},
        {"value": "D3", "label": "TV box"},
    ]


def book(day, address, hour=None):
    DONE.append(("book", day, address, hour))


def change_plan(name):
    DONE.append(("change_plan", name))


def swap(device):
    DONE.append(("swap", device))
