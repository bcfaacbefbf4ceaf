"""Stands for OpenRGB under Wine: has the host run the real one, for as long as this process lives."""

import json
import socket
import sys

if __name__ == "__main__":
    relay, *words = sys.argv[1:]
    port, secret = relay.split(":")
    words = [word[2:].replace("\\", "/") if word.startswith("Z:") else word for word in words]
    with socket.create_connection(("127.0.0.1", int(port))) as host, host.makefile("rb") as answer:
        host.sendall(f"{secret}\n{json.dumps(words)}\n".encode())
        status = int(answer.readline())
        sys.stdout.buffer.write(answer.read())
    sys.exit(status)
