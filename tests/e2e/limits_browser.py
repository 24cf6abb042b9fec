"""The cases of test_limits.py for a session's browsers."""
import socket
import subprocess

from capped import MIB, fill_port, passes
from web_session import open_socket


def browser_limits(whose, watch):
    @passes(f"a message from a {whose}", needs="web")
    def size(capped):
        client = capped.web().connect(watch)
        client.send("ping", padding="x" * (64 << 10 if watch else MIB))
        return client.expect("error", code="line")["message"]

    @passes(f"messages from a {whose}", needs="web")
    def rate(capped):
        client = capped.web().connect(watch)
        for _ in range(200 if watch else 300):
            client.send("ping", padding="x" * (0 if watch else 30 << 10))
        return client.expect("error", code="rate")["message"]

    @passes("watchers" if watch else "browsers with the link that plays", needs="web")
    def crowd(capped):
        session = capped.web()
        for _ in range(256 if watch else 32):
            session.connect(watch)
        extra = open_socket(session.watch_url if watch else session.url)
        capped.request.addfinalizer(extra.shutdown)
        session.connect(not watch).do("state")
        return extra.recv()


browser_limits("browser", False)
browser_limits("watcher", True)


@passes("commands in a browser's message", needs="web")
def browser_commands(capped):
    client = capped.web().connect()
    client.do("first;" * 32)
    return client.run("first;" * 33)["message"]


@passes("waiting commands of all browsers", needs="web")
def browser_waiting(capped):
    client = capped.web("--engine", "gtp:sleep 100").connect()
    for _ in range(256):
        client.send("command", text="score")
    refusal = client.run("score")["message"]
    client.do("stop")
    return refusal


@passes("moves and notices between two views", says="last 256 of 257", needs="web")
def browser_news(capped):
    session = capped.web("--json", stdin=subprocess.PIPE)
    client = session.connect()
    session.type("; ".join(["new 9; E5"] * 257))
    warning = client.expect("warning")["text"]
    assert sum(message["type"] == "move" for message in client.heard) == 256
    return warning


@passes("what a browser leaves unread", needs="web")
def browser_unread(capped):
    capped.hoshi.configure("".join(f"[engine {n}{'x' * 999}]\nengine = gnugo\n" for n in range(9)))
    session = capped.web()
    deaf = session.connect(sockopt=[(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)])
    other = session.connect()
    for _ in range(200):
        deaf.send("command", text="choices")
        other.ask("ping")  # so that Hoshi has answered before the reading begins
    return deaf.expect("error", code="output")["message"]


@passes("connections to a session's port", says="closed", needs="web")
def browser_connections(capped):
    client = capped.web().connect()
    refusal = fill_port(client, b" 404 ")
    client.do("state")
    return refusal
