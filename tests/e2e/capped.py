"""Running Hoshi under a cap on memory and processor time, and what the cases of limits share."""
import contextlib
import functools
import json
import resource
import socket
import subprocess
import tarfile

from harness import BUILD, PATIENCE, SANITIZED, fake_engine
from rooms import Wire

MIB = 1 << 20
MATCH = "match", "--black", fake_engine(), "--white", fake_engine()
CASES = {}


def passes(what, says=None, mib=128, needs=None):
    """Marks a function that passes a limit and returns the refusal, which quotes the table."""
    def register(function):
        assert what not in CASES
        CASES[what] = (function, says, mib, needs)
        return function
    return register


def cap(mib):
    # A sanitizer reserves terabytes, and is several times slower.
    seconds = 60 if SANITIZED else 5
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (mib * MIB, mib * MIB))


class Capped:
    """Starts programs under the caps. Other attributes are pytest's fixtures."""

    def __init__(self, request, mib=128):
        self.request = request
        self.cap = functools.partial(cap, mib)
        self.hoshi.start = functools.partial(self.hoshi.start, preexec_fn=self.cap)

    def __getattr__(self, name):
        return self.request.getfixturevalue(name)

    def run(self, *args, stdin="", status=1, program="hoshi"):
        done = subprocess.run([BUILD / program, *map(str, args)], input=stdin, env=self.hoshi.env,
                              capture_output=True, text=True, timeout=PATIENCE, preexec_fn=self.cap)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    def sparse(self, mib):
        with open("large", "wb") as file:
            file.truncate(mib * MIB + 1)
        return "large"

    def control_socket(self, *options):
        """A function that calls a session."""
        runtime = self.tmp_path_factory.mktemp("r")  # a socket's path must be short
        self.hoshi.env["XDG_RUNTIME_DIR"] = str(runtime)
        process = self.background("--control", "--size", 9, "--json", *options)
        print("state", file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["ok"]

        def call():
            wire = Wire(str(runtime / "hoshi/run/board.sock"))
            self.request.addfinalizer(wire.close)
            return wire
        return call


def tar_header(name, size):
    entry = tarfile.TarInfo(name)
    entry.size = size
    return entry.tobuf()


def fill_port(client, status):
    """The client has the first of 512 connections."""
    address = client.socket.sock.getpeername()
    with contextlib.ExitStack() as stack:
        *_, last, extra = [stack.enter_context(socket.create_connection(address, PATIENCE))
                           for _ in range(512)]
        assert extra.recv(1) == b""
        last.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert status in last.recv(99)
    return "closed"


def filled(unit, mib=1):
    return unit * (mib * MIB // (8 if SANITIZED else 1) // len(unit.encode()))
