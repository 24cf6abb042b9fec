"""The cases of test_limits.py for an event."""
import json

from capped import MIB, fill_port, passes
from events import NO_CAMERA
from web_session import open_socket


def event_file(capped, text):
    capped.hoshi.write("club.event", text)
    return capped.run("event", "club.event")


def event_pairings(capped, rows):
    capped.hoshi.write("p.csv", "Round,Board,Black,White\n" + rows)
    return capped.event("pairings = p.csv\n" + NO_CAMERA, "--only-page").hear("warning")["text"]


@passes("boards of an event")
def event_boards(capped):
    return event_file(capped, "[camera a]\nboards = 1-9999\n")


@passes("an event's file")
def long_event_file(capped):
    return capped.run("event", capped.sparse(1))


@passes("the delay of an event's public page")
def event_delay(capped):
    return event_file(capped, "delay = 121m\n")


@passes("rounds", says="from 1 to 99", needs="web")
def event_rounds(capped):
    return event_pairings(capped, "100,1,a,b\n")


@passes("pairings", says="line 2002: an event has a limit of 2000", needs="web")
def pairings(capped):
    return event_pairings(capped, "".join(f"1,{i},a{i},b{i}\n" for i in range(2001)))


@passes("a file of pairings", needs="web")
def pairings_file(capped):
    return event_pairings(capped, "\n" * (512 << 10))


@passes("a name in a pairing", needs="web")
def pairing_name(capped):
    return event_pairings(capped, f"1,1,a,{'é' * 65}\n")


@passes("spectators of an event", says="limit of 400", needs="web")
def event_spectators(capped):
    club = capped.event(NO_CAMERA, "--only-page")
    for _ in range(400):
        club.spectator()
    extra = open_socket(club.url)
    capped.request.addfinalizer(extra.shutdown)
    club.organiser().do("round", round=2)
    return extra.recv()


def long_event_message(visitor, length):
    visitor.socket.send(json.dumps({"type": "ping"}).ljust(length))
    assert visitor.next()["type"] == "pong"
    visitor.socket.send(json.dumps({"type": "ping"}).ljust(length + 1))
    return visitor.next()["message"]


@passes("a message from a spectator", needs="web")
def spectator_message(capped):
    return long_event_message(capped.event(NO_CAMERA, "--only-page").spectator(), 1024)


@passes("a message from the organiser", needs="web")
def organiser_message(capped):
    return long_event_message(capped.event(NO_CAMERA, "--only-page").organiser(), MIB)


@passes("messages from a spectator", needs="web")
def spectator_rate(capped):
    spectator = capped.event(NO_CAMERA, "--only-page").spectator()
    for _ in range(1000):
        spectator.socket.send('{"type": "ping"}')
    while (message := spectator.next())["type"] != "error":
        pass
    return message["message"]


@passes("connections to an event's port", says="closed", needs="web")
def event_connections(capped):
    return fill_port(capped.event(NO_CAMERA, "--only-page").spectator(), b" 200 ")
