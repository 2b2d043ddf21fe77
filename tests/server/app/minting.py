"""Prints a token with every claim set, and then why each bad request was refused: minting.py KEY_FILE"""

import sys
from pathlib import Path

from borough_tokens import TokenKind, mint_token

key = Path(sys.argv[1]).read_text()
print(mint_token(key, "42", name="Zoë", kind=TokenKind.SPECTATOR, world="harbour", servers=["a:1", "b:2"],
                 data=b"\0\xff", lifetime_seconds=7200))
for bad in [{"account": "4\0002"}, {"account": ""}, {"key": "hello"}, {"lifetime_seconds": (1 << 32) + 60}]:
    try:
        print("minted", mint_token(**{"key": key, "account": "42", **bad}))
    except ValueError as error:
        print(error)
