"""Connect tokens, for a game's back end. A client must never have the key."""

import ctypes
import enum
from collections.abc import Sequence

import borough_native as native

TokenKind = enum.IntEnum("TokenKind", "PLAYER SPECTATOR REPLICA", start=0)


def mint_token(key: str, account: str, *, name: str = "", kind: TokenKind = TokenKind.PLAYER, world: str = "",
               servers: Sequence[str] = (), data: bytes = b"", lifetime_seconds: int = 300) -> str:
    """`key` is the contents of a key file. Raises ValueError with the reason."""
    if not 0 < lifetime_seconds < 1 << 32:
        raise ValueError("a token's lifetime must be from a second to ten years")
    listed = [servers] if isinstance(servers, str) else servers
    addresses = [native.utf8_of("the address", one) for one in listed]
    data = native.bytes_of("`data`", data)
    request = native.TokenRequest(
        native.utf8_of("the account", account), native.utf8_of("the name", name), native.utf8_of("the world", world),
        (ctypes.c_char_p * len(addresses))(*addresses), len(addresses), data, len(data), TokenKind(kind),
        lifetime_seconds)
    text = ctypes.create_string_buffer(native.MAX_TOKEN_BYTES)
    if not native.load().borough_mint_token(native.utf8_of("the key", key), ctypes.byref(request),
                                            ctypes.sizeof(request), text, len(text)):
        raise ValueError(text.value.decode(errors="replace"))
    return text.value.decode()
