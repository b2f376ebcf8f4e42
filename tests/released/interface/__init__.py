"""Describes each surface of the installed code as {owner: {member: [traits]}}.

An owner is a function, class, command, route or schema. A trait is one thing that a caller may
rely on, such as "position 2" or "default 10". Wording and defining modules are left out.
"""
