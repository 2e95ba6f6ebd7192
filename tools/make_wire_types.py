"""Writes the browser client's wire types from the documents that the server serves.

The OpenAPI document and the sockets' JSON Schemas are merged into one JSON Schema, which
json-schema-to-typescript turns into `client/web/wire.d.ts`. `make types` runs this.
"""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final, TypeAlias

from msgspec import Struct

from samedeal_server.mounted import ROUTES
from samedeal_server.web.openapi import Descriptions

Json: TypeAlias = dict[str, Any]

ROOT: Final = Path(__file__).parents[1]
OUTPUT: Final = ROOT / "client/web/wire.d.ts"
BANNER: Final = "/** `make types` generates this file from the server's schemas. Do not edit it. */"
JSON: Final = "application/json"
NULL: Final = {"type": "null"}


def main() -> None:
    schema = merged_schema(Descriptions(ROUTES, None).documents)
    command = [
        str(ROOT / "node_modules/.bin/json2ts"),
        "--unreachableDefinitions",
        "--no-additionalProperties",
        "--ignoreMinAndMaxItems",
        f"--bannerComment={BANNER}",
    ]
    types = subprocess.check_output(command, input=json.dumps(schema).encode())
    OUTPUT.write_bytes(types)


def merged_schema(served: dict[str, bytes]) -> Json:
    """Returns a schema of the endpoints by method and path, which defines every other type."""
    documents = {
        Path(path).stem: json.loads(body.replace(b"#/components/schemas/", b"#/$defs/"))
        for path, body in served.items()
    }
    openapi = documents.pop("openapi")
    definitions = openapi["components"]["schemas"]
    # Only the bodies of requests forbid unknown fields.
    requests = {name for name, each in definitions.items() if "additionalProperties" in each}
    requests |= documents["from-client"]["$defs"].keys()
    for socket, document in documents.items():
        for name, definition in document["$defs"].items():
            if definitions.setdefault(name, definition) != definition:
                raise SystemExit(f"Two different wire types are named {name}.")
        # For example, the messages of from-server.json become the union FromServer.
        messages = document.get("anyOf") or [{"$ref": document["$ref"]}]
        definitions[socket.title().replace("-", "")] = {"anyOf": messages}

    sparse = {each.__name__ for each in structs(Struct) if each.__struct_config__.omit_defaults}
    for name in definitions.keys() - requests:
        describe_as_sent(definitions[name], omits_defaults=name in sparse)
    return {"title": "Endpoints", **endpoints(openapi["paths"]), "$defs": definitions}


def structs(base: type[Struct]) -> Iterator[type[Struct]]:
    for subclass in base.__subclasses__():
        yield subclass
        yield from structs(subclass)


def describe_as_sent(definition: Json, *, omits_defaults: bool) -> None:
    """Corrects a schema that msgspec wrote for decoding, where a field with a default is optional.

    The server always sends such a field. A struct with `omit_defaults` is the exception: it leaves
    the field out in place of sending a default null.
    """
    for name, field in definition.get("properties", {}).items():
        if "default" not in field:
            continue
        if not omits_defaults:
            definition["required"].append(name)
        elif field["default"] is None:
            field["anyOf"].remove(NULL)


def endpoints(paths: Json) -> Json:
    by_method: dict[str, Json] = {}
    for path, operations in paths.items():
        if path.startswith("/api/"):
            for method, operation in operations.items():
                routes = by_method.setdefault(method.upper(), {})
                routes[path.removeprefix("/api/")] = endpoint(operation)
    return object_of({method: object_of(routes) for method, routes in by_method.items()})


def endpoint(operation: Json) -> Json:
    parameters = operation["parameters"]
    params = {
        "type": "object",
        "properties": {each["name"]: parameter(each) for each in parameters},
        "required": [each["name"] for each in parameters if each["required"]],
    }
    success = operation["responses"][min(operation["responses"])]["content"]
    parts = {"params": params, "answer": success[JSON]["schema"] if JSON in success else {}}
    if body := operation.get("requestBody"):
        parts["body"] = body["content"][JSON]["schema"]
    return object_of(parts)


def parameter(described: Json) -> Json:
    """Types a parameter as `api.js` takes it: a path holds text, and a query leaves out a null."""
    if described["in"] == "path":
        return {"type": "string"}
    schema: Json = described["schema"]
    return schema if described["required"] else {"anyOf": [schema, NULL]}


def object_of(properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties)}


if __name__ == "__main__":
    main()
