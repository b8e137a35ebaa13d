"""Renders a JSON list of templates from standard input with Jinja2, set up as dbt has it.

Prints a JSON list of their texts, with null for each that fails.
"""

import datetime
import importlib.util
import itertools
import json
import re
import sys

from jinja2.sandbox import SandboxedEnvironment


def render(environment: SandboxedEnvironment, source: str, modules: dict[str, object]) -> str | None:
    try:
        return environment.from_string(source).render(modules=modules)
    except Exception:  # noqa: BLE001 - a template may raise anything, and only that it failed is compared
        return None


def main() -> None:
    environment = SandboxedEnvironment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"], optimized=False)
    modules: dict[str, object] = {"datetime": datetime, "itertools": itertools, "re": re}
    if importlib.util.find_spec("pytz"):
        modules["pytz"] = importlib.import_module("pytz")
    json.dump([render(environment, source, modules) for source in json.load(sys.stdin)], sys.stdout)


if __name__ == "__main__":
    main()
