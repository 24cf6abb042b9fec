"""The cases of test_limits.py for the control socket."""
from capped import MIB, passes
from harness import fake_engine, wait_for


@passes("a line to the control socket")
def control_line(capped):
    wire = capped.control_socket()()
    wire.send("command", text="x" * MIB)
    return wire.expect("error")["message"]


@passes("connections to the control socket")
def control_connections(capped):
    call = capped.control_socket()
    for _ in range(64):
        call().do("ping")
    return call().expect("error", code="connections")["message"]


@passes("waiting commands of a caller")
def control_commands(capped):
    wire = capped.control_socket("--engine", fake_engine("silent"))()
    for _ in range(257):
        wire.send("command", text="genmove")
    return wire.expect("error")["message"]


@passes("what a caller leaves unread", says="dropped")
def control_output(capped):
    call = capped.control_socket()
    stalled, busy = call(), call()
    stalled.do("join")
    for number in range(12):
        busy.do("command", text=f"comment {number}{'x' * 500_000}")
    return wait_for(lambda: stalled.next() is None) and "dropped"
