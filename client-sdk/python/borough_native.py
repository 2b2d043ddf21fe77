"""The structs and functions of <borough/client.h>, for ctypes."""

import ctypes
import ctypes.util
import functools
import os
from ctypes import POINTER, Structure, c_char_p, c_double, c_float, c_int32, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

API_VERSION = 4
MAX_TOKEN_BYTES = 8192

LogFunction = ctypes.CFUNCTYPE(None, c_void_p, c_int32, c_char_p)


def members(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Options(Structure):
    _fields_ = [
        *members(c_char_p, "name token cache_folder"),
        ("log", LogFunction),
        ("log_context", c_void_p),
        ("spectator", c_int32),
        *members(c_float, "timeout_seconds reconnect_seconds simulated_loss simulated_delay_ms simulated_jitter_ms"),
        *members(c_int32, "animation play_while_loading"),
        ("map", c_char_p),
        ("map_length", c_size_t),
    ]


class Input(Structure):
    _fields_ = [
        *members(c_float, "direction pace"),
        ("has_aim", c_int32),
        ("aim", c_float),
        *members(c_uint32, "buttons weapon"),
        *members(c_float, "aim_distance throttle steering"),
        ("has_aim_pitch", c_int32),
        ("aim_pitch", c_float),
    ]


class Status(Structure):
    _fields_ = [
        ("close_message", c_char_p),
        ("world_hash", c_uint64),
        ("drawn_tick", c_double),
        *members(c_uint64, "snapshots snapshot_mismatches corrections bytes_sent bytes_received"),
        *members(c_int32, "state close_reason"),
        *members(c_uint32, "tick tick_rate"),
        ("is_driving", c_int32),
        ("reconnects", c_uint32),
        *members(c_float, "round_trip_ms interpolation_delay_ms map_progress"),
        ("reserved", c_uint32),
    ]


class Entity(Structure):
    _fields_ = [
        *members(c_uint64, "id owner"),
        *members(c_char_p, "prefab kind activity"),
        ("fields", c_void_p),
        *members(c_float, "x y z vx vy facing"),
        *members(c_int32, "level on_lead"),
        ("tick", c_uint32),
        ("is_box", c_int32),
        *members(c_float, "width length elevation pitch roll"),
        ("reserved", c_uint32),
        ("vehicle", c_uint64),
        ("weapon", c_char_p),
        *members(c_uint32, "seed seat cues"),
        *members(c_float, "steering aim aim_pitch"),
    ]


class Stamina(Structure):
    _fields_ = [*members(c_float, "points most"), ("is_winded", c_int32)]


class Ability(Structure):
    _fields_ = [("name", c_char_p), ("button", c_uint32), *members(c_float, "cost cooldown wait")]


class HeldWeapon(Structure):
    _fields_ = [("name", c_char_p), ("index", c_uint32), ("rounds", c_int32)]


class Field(Structure):
    _fields_ = [
        ("entity", c_uint64),
        *members(c_char_p, "name text"),
        ("numbers", POINTER(c_double)),
        ("number_count", c_size_t),
    ]


class Act(Structure):
    _fields_ = [
        ("by", c_uint64),
        ("name", c_char_p),
        ("fields", c_void_p),
        *members(c_float, "x y"),
        *members(c_uint32, "tick reserved"),
        ("elevation", c_float),
        ("reserved_2", c_uint32),
    ]


class Message(Structure):
    _fields_ = [("bytes", c_void_p), ("length", c_size_t)]


class Prefab(Structure):
    _fields_ = [
        *members(c_char_p, "name kind"),
        ("is_box", c_int32),
        *members(c_float, "width length"),
        ("reserved", c_uint32),
    ]


class Map(Structure):
    _fields_ = [
        ("hash", c_uint64),
        ("credit", c_char_p),
        ("baked", c_void_p),
        ("baked_length", c_size_t),
        *members(c_float, "low_x low_y high_x high_y"),
        ("drives_on_left", c_int32),
        ("reserved", c_uint32),
        ("has_height", c_int32),
        ("reserved_2", c_uint32),
    ]


class Feature(Structure):
    _fields_ = [
        ("name", c_char_p),
        ("points", POINTER(c_float)),
        ("point_count", c_size_t),
        ("rings", POINTER(c_uint32)),
        ("ring_count", c_size_t),
        ("level", c_int32),
        *members(c_float, "width height"),
        ("signal", c_uint32),
        ("elevations", POINTER(c_float)),
    ]


class SolidHit(Structure):
    _fields_ = members(c_float, "x y elevation normal_x normal_y normal_z")


class TokenRequest(Structure):
    _fields_ = [
        *members(c_char_p, "account name world"),
        ("servers", POINTER(c_char_p)),
        ("server_count", c_size_t),
        ("data", c_char_p),
        ("data_length", c_size_t),
        ("kind", c_int32),
        ("lifetime_seconds", c_uint32),
    ]


ONE = [c_void_p, c_void_p, c_size_t]
LIST = [c_void_p, c_void_p, c_size_t, c_size_t]

# Each function's result, and then its arguments.
FUNCTIONS: dict[str, list[Any]] = {
    "api_version": [c_uint32],
    "connect": [c_void_p, c_char_p, c_void_p, c_size_t],
    "destroy": [None, c_void_p],
    "update": [c_int32, c_void_p],
    "set_input": [None, *ONE],
    "set_view": [None, c_void_p, c_float, c_float, c_float, c_uint32],
    "send": [c_int32, c_void_p, c_char_p, c_size_t],
    "get_status": [None, *ONE],
    "entities": [c_size_t, *LIST],
    "latest_entities": [c_size_t, *LIST],
    "self": [c_int32, *ONE],
    "vehicle": [c_int32, *ONE],
    "occupants": [c_size_t, *LIST],
    "revealed": [c_size_t, *LIST],
    "get_stamina": [c_int32, *ONE],
    "abilities": [c_size_t, *LIST],
    "arsenal": [c_size_t, *LIST],
    "acts": [c_size_t, *LIST],
    "messages": [c_size_t, *LIST],
    "list_fields": [c_size_t, *LIST],
    "find_field": [c_int32, c_void_p, c_char_p, c_void_p, c_size_t],
    "prefabs": [c_size_t, *LIST],
    "weapons": [c_size_t, *ONE],
    "get_map": [None, *ONE],
    "features": [c_size_t, c_void_p, c_int32, c_void_p, c_size_t, c_size_t],
    "light": [c_int32, c_void_p, c_uint32],
    "ground_elevation": [c_int32, c_void_p, c_float, c_float, c_float, POINTER(c_float)],
    "cast_ray": [c_int32, c_void_p, *[c_float] * 6, c_void_p, c_size_t],
    "mint_token": [c_int32, c_char_p, c_void_p, c_size_t, c_void_p, c_size_t],
}


def load() -> ctypes.CDLL:
    """The library that BOROUGH_LIBRARY names, or else the wheel's own, or else the system's."""
    return _load(os.environ.get("BOROUGH_LIBRARY"))


# Finding the system's library starts a process, which is too slow for each token.
@functools.cache
def _load(named: str | None) -> ctypes.CDLL:
    packed = next(map(str, Path(__file__).parent.glob("*borough_c.*")), None)
    path = named or packed or ctypes.util.find_library("borough_c")
    if not path:
        raise OSError("the library borough_c was not found; set BOROUGH_LIBRARY to its path")
    library = ctypes.CDLL(path)
    if library.borough_api_version() < API_VERSION:
        raise OSError(f"{path} is older than version {API_VERSION} of the API")
    for name, (result, *arguments) in FUNCTIONS.items():
        function = getattr(library, "borough_" + name)
        function.restype, function.argtypes = result, arguments
    return library


# ctypes would refuse a wrong type too, but without saying which argument has it.
def bytes_of(what: str, data: bytes) -> bytes:
    try:
        return memoryview(data).tobytes()
    except TypeError:
        raise TypeError(f"{what} must be bytes, not {type(data).__name__}") from None


def utf8_of(what: str, text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"{what} must be a str, not {type(text).__name__}")
    # C would end the text there, and so would mint for another account, for example.
    if "\0" in text:
        raise ValueError(f"{what} holds a null character")
    return text.encode()
