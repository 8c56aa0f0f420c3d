"""A client written from docs/reference/protocol.md: it places a pixel, and prints who painted it.

Usage: client.py HOST PORT NAME X Y COLOR
"""

import hashlib
import io
import os
import socket
import ssl
import sys
import zlib
from pathlib import Path

PREAMBLE = b"TERMPLACE\n\x02\x00"
JOIN, FOLLOW, REQUEST, PONG, ASK = range(5)
GOODBYE, WELCOME, PING, SNAPSHOT, ANSWER, REPLY, PLAYER = 0, 1, 2, 3, 7, 8, 13


def varints(*numbers: int) -> bytes:
    out = bytearray()
    for number in numbers:
        while number > 127:
            out.append(number & 127 | 128)
            number >>= 7
        out.append(number)
    return bytes(out)


def number(source: io.BufferedIOBase) -> int:
    byte = source.read(1)[0]
    return byte if byte < 128 else byte & 127 | number(source) << 7


def string(source: io.BufferedIOBase) -> str:
    return source.read(number(source)).decode()


def refuse(body: io.BytesIO) -> None:
    number(body)
    sys.exit(string(body))


host, port, name = sys.argv[1:4]
x, y, color = map(int, sys.argv[4:])
context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
server = context.wrap_socket(socket.create_connection((host, int(port))))
incoming = server.makefile("rb")


def send(body: bytes) -> None:
    server.sendall(varints(len(body)) + body)


def until(wanted: int) -> io.BytesIO:
    while True:
        body = io.BytesIO(incoming.read(number(incoming)))
        variant = number(body)
        if variant == wanted:
            return body
        if variant == PING:
            send(varints(PONG, number(body)))
        if variant == GOODBYE:
            refuse(body)


server.sendall(PREAMBLE)
if incoming.read(len(PREAMBLE)) != PREAMBLE:
    sys.exit("that is not protocol 2")
welcome = until(WELCOME)
run, position, players, watchers = (number(welcome) for _ in range(4))
canvas = welcome.read(16)

seen = hashlib.sha256(server.getpeercert(binary_form=True) or b"").digest()
saved = Path(f"{canvas.hex()}-{name}")
if not saved.exists():
    saved.touch(0o600)
    saved.write_bytes(seen + os.urandom(32))
pin, token = saved.read_bytes()[:32], saved.read_bytes()[32:]
if pin != seen or (canvas.startswith(b"TPK2") and canvas[4:] != seen[:12]):
    sys.exit("the server has another key than its canvas")

send(varints(FOLLOW, 0))
snapshot = until(SNAPSHOT)
position, width, height, depth, length = (number(snapshot) for _ in range(5))
cells, index = zlib.decompress(snapshot.read(length)), y * width + x
was = cells[index] if depth == 8 else cells[index // 2] >> (4 - index % 2 * 4) & 15

send(varints(JOIN, len(name.encode())) + name.encode() + token + varints(0))
if number(player := until(PLAYER)) != 0:
    refuse(player)
sender = int.from_bytes(os.urandom(8))
send(varints(REQUEST, sender, 1, 0, 0, x, y) + bytes([color]))
answer = until(ANSWER)
if (number(answer), number(answer)) == (1, 2):
    refuse(answer)

send(varints(ASK, 1, 0, x, y))
reply = until(REPLY)
_id, _report, x, y = (number(reply) for _ in range(4))
color, has_author = reply.read(2)
print(f"{x},{y} was {was} and is {color}, by {string(reply) if has_author else 'nobody'}")
