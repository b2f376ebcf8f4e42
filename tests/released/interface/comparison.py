"""What a later interface breaks of a released one."""

REQUIRED = "required"
"""The one trait that binds the caller and not us, so it may go but may not come."""


def breaks(released, today):
    found = []
    for owner, members in released.items():
        if owner in today:
            found += [f"{owner}: {it}" for it in _broken_members(members, today[owner])]
        else:
            found.append(f"{owner} is gone")
    return found


def _broken_members(released, today):
    for name, traits in released.items():
        if name not in today:
            yield f"{name} is gone"
        elif lost := [it for it in traits if it != REQUIRED and it not in today[name]]:
            yield f"{name} has lost {lost}, and has {today[name]}"
    for name, traits in today.items():
        if REQUIRED in traits and REQUIRED not in released.get(name, ()):
            yield f"{name} is newly required"
