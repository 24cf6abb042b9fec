"""The cases of test_limits.py for the room server."""
from capped import passes
from harness import wait_for
from rooms import play


@passes("a line to the server")
def server_line(capped):
    wire = capped.serve().connect()
    wire.send("chat", text="x" * 65536)
    return wire.expect("error", code="line")["message"]


@passes("messages from a client")
def server_rate(capped):
    wire = capped.serve().connect()
    wire.socket.sendall(b'{"type": "pong"}\n' * 20000)
    return wire.expect("error", code="rate")["message"]


@passes("rooms", says="another room: its limit is 1")
def server_rooms(capped):
    server = capped.serve("--max-rooms", 1)
    server.join()
    return server.connect().refused("join", room="other")


@passes("connections to the server", says="full: its limit is 1")
def server_connections(capped):
    server = capped.serve("--max-connections", 1)
    server.join()
    return server.connect().expect("error", code="connections")["message"]


@passes("a client's silence", says="limit of 0.5 s")
def server_silence(capped):
    return capped.serve("--max-silence", 0.5).connect().expect("error", code="silence")["message"]


@passes("what a client leaves unread", says="asleep")
def server_output(capped):
    server = capped.serve("--max-rate", 1000000)
    talker = server.join(name="ann", role="black")
    server.join(name="asleep", role="watch")
    return wait_for(lambda: [talker.do("chat", text="x" * 60000) for _ in range(20)]
                    and talker.all("leave"))[0]["name"]


@passes("a name in a room")
def room_name(capped):
    return capped.serve().connect().refused("join", room="club", name="x" * 65)


@passes("a room's game")
def room_game(capped):
    wire = capped.serve().join(role="share")
    return wire.refused("position", sgf="(" + ";" * 10001 + ")")


@passes("the review after a room's game", says="limit of 256 KiB")
def room_review(capped):
    black, white = capped.serve("--max-rate", 100000, "--max-line", 128).pair(features=["review"])
    play(black, white, "E5 C3 G7")
    white.do("resign")
    for _ in range(3):
        black.do("notes", comment="x" * 80000)
        black.do("go", command="prev")
    refusal = black.refused("notes", comment="x" * 80000)
    black.do("go", command="last")
    black.do("notes", comment=None)
    assert "limit of 10000 nodes" in black.refused("go", line=["pass"] * 10001)
    return refusal


@passes("a pupil's requests that wait for the teacher")
def pupil_requests(capped):
    server = capped.serve()
    teacher = server.join(role="share", features=["review"])
    teacher.do("position", sgf="(;SZ[9])")
    pupil = server.join(name="cat", role="watch", features=["review"])
    teacher.do("hand", name="cat")
    for _ in range(256):
        pupil.send("go", command="next")
    refusal = pupil.refused("go", command="next")
    assert len(teacher.all("go")) == 256
    return refusal
