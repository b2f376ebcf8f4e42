DONE, SEEN = [], []
VISITS = [{"value": "R-1", "label": "Kitchen tap", "about": "a plumber"}]


def is_free(day: str, context):
    SEEN.append(context.memory.profile)
    return day != "2026-03-09"


def book(problem, day, address, care=None):
    DONE.append({"problem": problem, "day": day, "address": address, "care": care})


def list_visits():
    return VISITS


def cancel(visit):
    DONE.append(visit)
