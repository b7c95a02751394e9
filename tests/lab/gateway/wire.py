"""Replies as data: decoded, checked and encoded by the API models, so a canned one is one that AWS could send."""

import base64
import json
from datetime import datetime
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring
from xml.sax.saxutils import escape

from botocore.awsrequest import HeadersDict
from botocore.parsers import create_parser
from botocore.validate import ParamValidator
from moto.core import cbor

from lab import Json
from lab.gateway.messages import Call, Reply

Shape = Any  # botocore's Shape

XML_PROTOCOLS = ("query", "ec2", "rest-xml")
ISO_8601 = "%Y-%m-%dT%H:%M:%SZ"


def output_shape(call: Call) -> Shape:
    if call.operation is None:
        raise LookupError(f"no API model describes {call.name} over {call.protocol}")
    return call.operation.output_shape


def decode(call: Call, reply: Reply) -> Json:
    response = {"status_code": reply.status, "headers": HeadersDict(reply.headers), "body": reply.body}
    data: Json = create_parser("smithy-rpc-v2-cbor" if call.protocol == "cbor" else call.protocol).parse(
        response, output_shape(call)
    )
    data.pop("ResponseMetadata", None)
    return data


def encode(call: Call, data: Json) -> Reply:
    shape = output_shape(call)
    if shape:
        _check(call, shape, data)
    status = call.operation.http.get("responseCode", 200) if call.operation else 200
    places = {name: shape.members[name].serialization for name in data}
    headers = {own["name"]: str(data[name]) for name, own in places.items() if own.get("location") == "header"}
    body = _body(call, shape, {name: data[name] for name, own in places.items() if "location" not in own})
    return Reply(status, {**_format(call), **headers}, body)


def _format(call: Call) -> dict[str, str]:
    if call.protocol == "cbor":
        return {"Content-Type": "application/cbor", "Smithy-Protocol": "rpc-v2-cbor"}
    return {"Content-Type": "text/xml" if call.protocol in XML_PROTOCOLS else "application/json"}


def _body(call: Call, shape: Shape, data: Json) -> bytes:
    root = Element(f"{call.action}Response")
    if shape and (payload := shape.serialization.get("payload")):
        shape, data = shape.members[payload], data.get(payload, {})
        root = Element(shape.serialization.get("name", payload))
    if isinstance(data, bytes | str):
        return data if isinstance(data, bytes) else data.encode()
    if call.protocol == "cbor":
        return bytes(cbor.dumps(data))
    if call.protocol not in XML_PROTOCOLS:
        return json.dumps(_to_json(shape, data) if shape else {}).encode()
    if shape:
        wrapper = shape.serialization.get("resultWrapper")
        _fill(SubElement(root, wrapper) if wrapper else root, shape, data)
    return bytes(tostring(root, encoding="utf-8"))


def error(call: Call, status: int, code: str, message: str) -> Reply:
    if call.protocol == "cbor":
        return Reply(status, _format(call), cbor.dumps({"__type": code, "message": message}))
    if call.protocol not in XML_PROTOCOLS:
        headers = {"Content-Type": "application/json", "X-Amzn-ErrorType": code}
        return Reply(status, headers, json.dumps({"__type": code, "message": message}).encode())
    shells = {"ec2": "<Response><Errors>{}</Errors></Response>", "s3": "{}"}
    shell = shells.get(call.service, "<ErrorResponse>{}</ErrorResponse>")
    body = shell.format(f"<Error><Code>{code}</Code><Message>{escape(message)}</Message></Error>")
    return Reply(status, {"Content-Type": "text/xml"}, body.encode())


def _check(call: Call, shape: Shape, data: Json) -> None:
    """Names and types only: AWS's own replies break the models' lengths and required members."""
    report = ParamValidator().validate(data, shape).generate_report().splitlines()
    if faults := [line for line in report if line.startswith(("Unknown parameter", "Invalid type"))]:
        raise ValueError(f"the reply to {call.name} does not follow the API model: {faults}")


def _to_json(shape: Shape, value: Any) -> Any:
    match shape.type_name:
        case "structure" if not shape.is_document_type:
            members = ((shape.members[name], name, item) for name, item in value.items())
            return {member.serialization.get("name", name): _to_json(member, item) for member, name, item in members}
        case "list":
            return [_to_json(shape.member, item) for item in value]
        case "map":
            return {key: _to_json(shape.value, item) for key, item in value.items()}
        case "timestamp":
            is_text = shape.serialization.get("timestampFormat") == "iso8601"
            return value.strftime(ISO_8601) if is_text else value.timestamp()
        case "blob":
            return base64.b64encode(value).decode()
    return value


def _fill(element: Element, shape: Shape, value: Any) -> None:
    if shape.type_name == "structure":
        for name, item in value.items():
            member = shape.members[name]
            tag = member.serialization.get("name", name)
            if member.serialization.get("xmlAttribute"):
                element.attrib |= {"xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance", tag: item}
            elif member.type_name == "list" and member.serialization.get("flattened"):
                for each in item:
                    _fill(SubElement(element, tag), member.member, each)
            else:
                _fill(SubElement(element, tag), member, item)
    elif shape.type_name == "list":
        for item in value:
            _fill(SubElement(element, shape.member.serialization.get("name", "member")), shape.member, item)
    elif shape.type_name == "map":
        for key, item in value.items():
            entry = SubElement(element, "entry")
            SubElement(entry, shape.key.serialization.get("name", "key")).text = key
            _fill(SubElement(entry, shape.value.serialization.get("name", "value")), shape.value, item)
    elif isinstance(value, datetime):
        element.text = value.strftime(ISO_8601)
    elif isinstance(value, bytes):
        element.text = base64.b64encode(value).decode()
    else:
        element.text = str(value).lower() if isinstance(value, bool) else str(value)
