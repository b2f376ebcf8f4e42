"""Each setting's name, variables and default."""

import platformdirs

from interface.annotations import type_traits
from interface.comparison import REQUIRED
from interface.python import signature
from najimi.settings import Settings


def describe(_assistant):
    fields = {
        name: [*_variables(name, it), _default(it), *type_traits(it.annotation)]
        for name, it in Settings.model_fields.items()
    }
    return {"Settings": fields, "Settings.load()": signature(Settings.load)}


def _variables(name, field):
    if alias := field.validation_alias:
        return getattr(alias, "choices", [alias])
    return [f"{Settings.model_config['env_prefix']}{name}".upper()]


def _default(field):
    if field.is_required():
        return REQUIRED
    value = field.get_default(call_default_factory=True)
    differ_by_machine = {
        str(platformdirs.user_data_path("najimi")): "the user's data folder",
        str(platformdirs.user_cache_path("najimi")): "the user's cache folder",
    }
    return f"default {differ_by_machine.get(str(value), value)}"
