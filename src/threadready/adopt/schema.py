"""JSON Schemas for editors, from the definitions that load the files.

msgspec's own schemas would reject what the loader takes every day: one value for a list of one, a number for a string.
"""

from typing import Any

from msgspec import inspect as types

from threadready.checklist import Checklist
from threadready.load.register import RegisterFile
from threadready.load.yamlfile import BOOLEANS

Schema = dict[str, Any]
MODELS: dict[str, type] = {"checklist": Checklist, "register": RegisterFile}


def json_schema(name: str) -> Schema:
    definitions: dict[str, Schema] = {}
    info = types.type_info(MODELS[name])
    assert isinstance(info, types.StructType)
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": f"threadready {name}"}
    return head | _struct(info, definitions) | {"definitions": definitions}


def _schema(info: types.Type, definitions: dict[str, Schema]) -> Schema:
    match info:
        case types.Metadata():
            inner = _schema(info.type, definitions)
            # Draft 7 ignores whatever stands beside a $ref.
            return (info.extra_json_schema or {}) | ({"allOf": [inner]} if "$ref" in inner else inner)
        case types.StructType():
            if (name := info.cls.__name__) not in definitions:
                definitions[name] = _struct(info, definitions)
            return {"$ref": f"#/definitions/{name}"}
        case types.UnionType():
            return _union([option for option in info.types if not isinstance(option, types.NoneType)], definitions)
        case types.DictType():
            return {"type": "object", "additionalProperties": _schema(info.value_type, definitions)}
        case types.CollectionType():
            item = _schema(info.item_type, definitions)
            return {"if": {"type": "array"}, "then": {"items": item}, "else": item}
    return _scalar(info)


def _scalar(info: types.Type) -> Schema:
    match info:
        case types.LiteralType():
            return {"enum": list(info.values)}
        case types.BoolType():
            return {"enum": [True, False, *BOOLEANS]}
        case types.IntType() | types.FloatType():
            kind = "integer" if isinstance(info, types.IntType) else "number"
            return {"type": kind} | ({} if info.ge is None else {"minimum": info.ge})
    return {"type": ["string", "number", "boolean"]}


def _union(options: list[types.Type], definitions: dict[str, Schema]) -> Schema:
    schemas = [_schema(option, definitions) for option in options]
    tagged = [option for option in options if isinstance(option, types.StructType) and option.tag_field]
    if len(tagged) < len(options):
        return {"anyOf": schemas} if len(schemas) > 1 else schemas[0]
    # Chosen by the tag, so that an editor completes and faults the keys of that kind alone.
    field = tagged[0].tag_field
    cases = [
        {"if": {"properties": {field: {"const": option.tag}}, "required": [field]}, "then": schema}
        for option, schema in zip(tagged, schemas, strict=True)
    ]
    tags = {"enum": [option.tag for option in tagged]}
    return {"type": "object", "required": [field], "properties": {field: tags}, "allOf": cases}


def _struct(info: types.StructType, definitions: dict[str, Schema]) -> Schema:
    properties: dict[str, Schema] = {info.tag_field: {"const": info.tag}} if info.tag_field else {}
    for field in info.fields:
        schema = _schema(field.type, definitions)
        if not field.required and not info.tag_field:
            described = {"description": schema.pop("description")} if "description" in schema else {}
            schema = described | {"anyOf": [schema, {"type": "null"}]}
        properties[field.encode_name] = schema
    required = [field.encode_name for field in info.fields if field.required]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
