"""Reads the Python binding by importing it, so sizes and offsets are those that ctypes uses."""
import ctypes
import enum
import importlib
import sys
from unittest import mock

from abi import ENUM_PREFIXES, Abi, Member, Pointer, Signature, Struct, key


# ctypes' own c_size_t is another name for c_uint64, which would hide a mix-up that breaks 32-bit programs.
class SizeT(ctypes.c_size_t):
    pass


TYPES = {None: "void", ctypes.c_int32: "int32_t", ctypes.c_uint32: "uint32_t", ctypes.c_uint64: "uint64_t",
         ctypes.c_float: "float", ctypes.c_double: "double", SizeT: "size_t",
         ctypes.c_void_p: Pointer("void"), ctypes.c_char_p: Pointer("char")}


def signature(result, *parameters):
    return Signature(type_of(result), [(None, type_of(each)) for each in parameters])


def type_of(kind):
    if kind in TYPES:
        return TYPES[kind]
    if issubclass(kind, ctypes._Pointer):
        return Pointer(type_of(kind._type_))
    if issubclass(kind, ctypes._CFuncPtr):
        return Pointer(signature(kind._restype_, *kind._argtypes_))
    return key(kind.__name__)


def read_python(folder):
    with mock.patch.dict(sys.modules), mock.patch("sys.path", [str(folder), *sys.path]), \
            mock.patch("ctypes.c_size_t", SizeT):
        modules = {path.stem: importlib.import_module(path.stem) for path in sorted(folder.glob("*.py"))}
    abi = Abi(functions={key(name): signature(*types) for name, types in modules["borough_native"].FUNCTIONS.items()})
    for name, value in (item for module in modules.values() for item in vars(module).items()):
        if isinstance(value, int) and name.isupper():
            abi.constants[key(name)] = value
        elif isinstance(value, enum.EnumMeta):
            abi.constants.update({ENUM_PREFIXES[name] + key(each): int(n) for each, n in value.__members__.items()})
        elif isinstance(value, type) and hasattr(value, "_fields_"):
            members = [Member(key(each), type_of(kind), getattr(value, each).offset) for each, kind in value._fields_]
            abi.structs[key(name)] = Struct(ctypes.sizeof(value), members)
        elif isinstance(value, type) and issubclass(value, ctypes._CFuncPtr):
            abi.callbacks[key(name.removesuffix("Function"))] = type_of(value).to
    return abi
