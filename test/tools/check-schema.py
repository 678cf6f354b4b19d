#!/usr/bin/python3
"""usage: check-schema.py < REPORT

Copies a JSON report to standard output, and fails unless it fits docs/report.schema.json. Here a
field that the schema does not list is an error, so that none goes undocumented.
"""

import json
import sys
from pathlib import Path
from typing import Any

import jsonschema


def closed(node: dict[str, Any]) -> dict[str, Any]:
    return {**node, "additionalProperties": False} if "properties" in node else node


if __name__ == "__main__":
    path = Path(__file__).parents[2] / "docs" / "report.schema.json"
    validator = jsonschema.Draft202012Validator(json.loads(path.read_text(), object_hook=closed))
    text = sys.stdin.buffer.read()
    validator.validate(json.loads(text))
    sys.stdout.buffer.write(text)
