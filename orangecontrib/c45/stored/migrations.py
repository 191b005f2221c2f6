"""All that the files of earlier releases need: what their states lack, and the modules that their pickles name."""

import sys
from collections.abc import Mapping
from importlib import import_module
from types import ModuleType, SimpleNamespace
from typing import Any

_PACKAGE = __name__.rsplit(".", 2)[0]
#: Each module that a pickle may name and that has gone, with the place of the names that it had.
MOVED = {
    **{part: f"learners.c45.{part}" for part in ("learner", "model", "estimator")},
    **{kind: f"learners.{kind}" for kind in ("compact", "rules")},
    **{
        f"{kind}.{part}": f"learners.{kind}"
        for kind in ("compact", "rules")
        for part in ("learner", "model", "estimator")
    },
    "exports.inputs": "stored.computed_columns",
    "frames": "stored.migrations",
}
#: An estimator of 0.1.0 kept its columns in one of these. They are now read from its model.
Columns = SimpleNamespace


class _Moved(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(import_module(f"{_PACKAGE}.{MOVED[self.__name__.removeprefix(f'{_PACKAGE}.')]}"), name)


def offer_moved_modules() -> None:
    sys.modules.update({f"{_PACKAGE}.{name}": _Moved(f"{_PACKAGE}.{name}") for name in MOVED})


def upgraded(state: Mapping[str, Any]) -> dict[str, Any]:
    """A model's state with every part that today's has. An option that it lacks takes its default later."""
    full = {"kind": "C45Model", "profile": None, "counts_empty_classes": True, "prices_empty_classes": True, **state}
    if full.get("hold_out"):
        full["hold_out"] = {"columns": None, "keeps_groups": False} | full["hold_out"]
    if full.get("tuning"):
        full["tuning"] = {"is_noise": False} | full["tuning"]
    if "trees" in full:  # In version 2, all the sizes of a compact tree shared one.
        full.setdefault("strengths", [full["smoothing"]] * len(full["trees"]))
    return full
