"""Reads client.h. Names and types come from its text; values, sizes and offsets come from the C compiler."""
import os
import re
import subprocess
import tempfile
from pathlib import Path

from abi import Abi, Member, Pointer, Signature, Struct, Unreadable, key


def evaluate(header, expressions):
    prints = "".join(f'printf("%lld\\n", (long long)({each}));' for each in expressions)
    source = f'#include <stdio.h>\n#include "{header}"\nint main(void) {{ {prints} }}'
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "probe"
        subprocess.run([os.environ.get("CC", "cc"), "-xc", "-", "-o", program], input=source, text=True, check=True)
        return dict(zip(expressions, map(int, subprocess.check_output([program]).split())))


def declaration(text, aliases):
    """The name and type in such as `const char* name`."""
    match = re.fullmatch(r"\s*(\w+)([\s*]+)(\w+)\s*", re.sub(r"\bconst\b", "", text))
    if not match:
        raise Unreadable(text)
    base, stars, name = match.groups()
    kind = aliases.get(base, key(base) if base.startswith("borough_") else base)
    for _ in range(stars.count("*")):
        kind = Pointer(kind)
    return name, kind


def signature(result, parameters, aliases):
    declared = [declaration(each, aliases) for each in parameters.split(",") if each != "void"]
    return Signature(result, [(key(name), kind) for name, kind in declared])


def members(body, aliases, callbacks):
    for statement in body.split(";")[:-1]:
        if match := re.fullmatch(r"\s*(\w+) \(\*(\w+)\)\((.*)\)", statement):
            callbacks[key(match[2])] = signature(match[1], match[3], aliases)
            yield match[2], Pointer(callbacks[key(match[2])])
            continue
        first, *others = statement.split(",")
        name, kind = declaration(first, aliases)
        if others and isinstance(kind, Pointer):
            raise Unreadable(statement)
        yield from ((each.strip(), kind) for each in [name, *others])


def read_c(header):
    text = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.S)
    constants = [name for name in re.findall(r"#define (BOROUGH_\w+) ", text) if name != "BOROUGH_API"]
    text = re.sub(r"#ifdef __cplusplus.*?#endif", "", text, flags=re.S)
    text = " ".join(re.sub(r"(?m)^#.*", "", text).split())
    abi, aliases, structs = Abi(), {}, {}
    for statement in re.findall(r" ?((?:[^;{]|\{[^}]*\})+);", text):
        if match := re.fullmatch(r"enum \{(.*)\}", statement):
            constants += [each.split()[0] for each in match[1].split(",")]
        elif match := re.fullmatch(r"typedef struct (\w+) \{(.*)\} \1", statement):
            structs[match[1]] = list(members(match[2], aliases, abi.callbacks))
        elif match := re.fullmatch(r"typedef (\w+) (\w+)", statement):
            aliases[match[2]] = match[1]
        elif match := re.fullmatch(r"BOROUGH_API ([^(]+)\((.*)\)", statement):
            name, result = declaration(match[1], aliases)
            abi.functions[key(name)] = signature(result, match[2], aliases)
        elif not re.fullmatch(r"typedef struct (\w+) \1", statement):
            raise Unreadable(statement)

    offsets = [f"offsetof({struct}, {name})" for struct in structs for name, _ in structs[struct]]
    values = evaluate(header, constants + offsets + [f"sizeof({struct})" for struct in structs])
    abi.constants = {key(name): values[name] for name in constants}
    for struct, declared in structs.items():
        placed = [Member(key(name), kind, values[f"offsetof({struct}, {name})"]) for name, kind in declared]
        abi.structs[key(struct)] = Struct(values[f"sizeof({struct})"], placed)
    return abi
