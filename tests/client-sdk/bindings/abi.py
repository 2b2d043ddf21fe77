"""The binary interface that a header or a binding declares, and the differences between two of them.

A type is a C name such as "int32_t", a Pointer or a Signature. Names are compared without case or underscores.
"""
from collections import namedtuple
from dataclasses import dataclass, field
from itertools import zip_longest

Pointer = namedtuple("Pointer", "to")
# Each parameter is a name and a type. ctypes gives no names.
Signature = namedtuple("Signature", "result parameters")
Member = namedtuple("Member", "name type offset")
Struct = namedtuple("Struct", "size members")

# What the header puts before the values of each of a binding's enums.
ENUM_PREFIXES = {"State": "", "CloseReason": "reason", "LogLevel": "log", "Layer": "layer", "Light": "light",
                 "Button": "button", "Buttons": "button", "TokenKind": "token", "Cue": "cue", "Cues": "cue"}


class Unreadable(Exception):
    """A declaration that a reader does not know. It fails the test, so that nothing goes unchecked."""


@dataclass
class Abi:
    constants: dict = field(default_factory=dict)
    structs: dict = field(default_factory=dict)
    functions: dict = field(default_factory=dict)
    # By the name of the member that points to it.
    callbacks: dict = field(default_factory=dict)


def key(name):
    return name.lower().removeprefix("borough_").replace("_", "")


def fits(c, bound):
    """Whether a binding's type can stand for the header's."""
    if isinstance(c, Signature):
        if not isinstance(bound, Signature) or len(c.parameters) != len(bound.parameters):
            return False
        pairs = list(zip(c.parameters, bound.parameters))
        same_names = all(theirs in (ours, None) for (ours, _), (theirs, _) in pairs)
        return same_names and fits(c.result, bound.result) and all(fits(a, b) for (_, a), (_, b) in pairs)
    if bound == "IntPtr":
        return c == "size_t" or isinstance(c, Pointer)
    if not isinstance(c, Pointer) or not isinstance(bound, Pointer):
        return c == bound
    if bound.to == "char":
        return c.to in ("char", "uint8_t", "void")
    return bound.to == "void" or fits(c.to, bound.to)


def struct_difference(c, bound):
    for ours, theirs in zip_longest(c.members, bound.members):
        same_place = ours and theirs and (ours.name, ours.offset) == (theirs.name, theirs.offset)
        if not same_place or not fits(ours.type, theirs.type):
            return f"{ours} in client.h, but {theirs}"
    return f"{c.size} bytes in client.h, but {bound.size}" if c.size != bound.size else None


def differences(header, binding):
    for kind in ("constants", "structs", "functions", "callbacks"):
        ours, theirs = getattr(header, kind), getattr(binding, kind)
        for name in sorted(ours.keys() | theirs.keys()):
            if name not in ours or name not in theirs:
                yield f"{name}: only in {'client.h' if name in ours else 'the binding'}"
            elif kind == "structs":
                if difference := struct_difference(ours[name], theirs[name]):
                    yield f"{name}: {difference}"
            elif not fits(ours[name], theirs[name]):
                yield f"{name}: {ours[name]} in client.h, but {theirs[name]}"
