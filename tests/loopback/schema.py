"""Request validation against the OpenAPI specification from github.com/discord/discord-api-spec."""

import json
import re
from copy import deepcopy
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from .errors import ProtocolViolationError, require_condition
from .limits import iter_components

OPENAPI_PATH = Path(__file__).parents[3] / "shared" / "discord-api" / "openapi.json"


def check_request(method, path, query, body):
    """Validate `query` and `body` for `method` and `path`, a route template with parameters in braces."""
    parameters, validator = _get_operation(method, path)
    require_condition(set(query) <= parameters, f"the schema has only the parameters {parameters}")
    if validator and not validator.is_valid(body := _normalize_body(body)):
        error = best_match(validator.iter_errors(body))
        raise ProtocolViolationError(f"schema violation at {error.json_path}: {error.message[-300:]}")


@cache
def _load_specification():
    return json.loads(OPENAPI_PATH.read_bytes())


@cache
def _get_operation(method, path):
    paths = {
        _normalize_path(template): operations
        for template, operations in _load_specification()["paths"].items()
    }
    operation = paths[_normalize_path(path)][method.lower()]
    parameters = {parameter["name"] for parameter in operation.get("parameters", ())}
    if "requestBody" not in operation:
        return parameters, None
    schema = operation["requestBody"]["content"]["application/json"]["schema"]
    return parameters, Draft202012Validator(schema | {"components": _load_specification()["components"]})


def _normalize_path(path):
    return re.sub(r"\{\w+\}|\d{6,}", "{}", path)


def _normalize_body(body):
    """Return `body` with ids as strings. discord.py sends some as integers, which only the docs allow."""
    if not isinstance(body, dict):
        return body
    body = dict(body)
    if body.get("data"):
        body["data"] = _normalize_body(body["data"])
    if "permissions" in body:  # a string in the docs and discord.py, but an integer in the schema
        body["permissions"] = int(body["permissions"])
    if body.get("attachments"):
        body["attachments"] = [file | {"id": str(file["id"])} for file in body["attachments"]]
    if body.get("components"):
        body["components"] = deepcopy(body["components"])
        for component in iter_components(body["components"]):
            for entity in (component.get("emoji") or {}, *component.get("default_values", ())):
                if entity.get("id"):
                    entity["id"] = str(entity["id"])
    if allowed_mentions := body.get("allowed_mentions"):
        id_lists = {
            mention_type: list(map(str, allowed_mentions[mention_type]))
            for mention_type in ("users", "roles")
            if allowed_mentions.get(mention_type)
        }
        body["allowed_mentions"] = allowed_mentions | id_lists
    return body
