#!/usr/bin/python3
"""The cost of the board in pixels, in a pty of 160x50 cells of 10x20 pixels.

The peers are img2sixel (libsixel-bin) and kitty's icat, each sending a whole picture of the board.
icat needs imagemagick.
"""
import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests/e2e"))
from fake_terminal import KITTY, PICTURE, PLAIN, SIXEL, FakeTerminal  # noqa: E402

HOSHI = ROOT / "build/hoshi"
RECORD = "/usr/share/goban/Hon-45-1.sgf"  # from goban-original-games
SIZE = 160, 50
BOARD_PIXELS = 960
TERMINALS = {"text": PLAIN, "kitty": KITTY, "sixel": SIXEL}
STEPS = 100
QUIET = 0.1
KEYS_A_SECOND = 30
SLOW_LINKS = {"kitty": 2000, "sixel": 64000}  # bytes a second


def cpu_ms(terminal: FakeTerminal) -> float:
    tasks = Path(f"/proc/{terminal.process.pid}/task").glob("*/schedstat")
    return sum(int(task.read_text().split()[0]) for task in tasks) / 1e6


def is_running(terminal: FakeTerminal) -> bool:
    return Path(f"/proc/{terminal.process.pid}/stat").read_text().rpartition(") ")[2][0] != "S"


def cost(terminal: FakeTerminal, keys: bytes = b"") -> tuple[int, float]:
    """Bytes and milliseconds of CPU, until the screen is quiet."""
    start, before = len(terminal.seen), cpu_ms(terminal)
    terminal.type(keys + terminal.owed())
    while terminal.read(QUIET) or is_running(terminal):
        terminal.type(terminal.owed())
    return len(terminal.seen) - start, cpu_ms(terminal) - before


def start(mode: str, record: str, home: str) -> FakeTerminal:
    terminal = FakeTerminal([HOSHI, "--mute", record], {"HOME": home, "LANG": "C.UTF-8"},
                            TERMINALS[mode], SIZE)
    terminal.until(b"quit" if mode == "text" else PICTURE)
    cost(terminal)
    return terminal


def hold_key(terminal: FakeTerminal, speed: int) -> tuple[int, float]:
    """Frames that arrive, and the seconds that the last comes after the key is let go.

    The link takes all that is written at once, as SSH does, and delivers it slowly.
    """
    first = len(terminal.seen)
    began = last = arrived_at = time.monotonic()
    delivered, typed = float(first), 0
    while typed < STEPS or delivered < len(terminal.seen) or last < arrived_at + 5 * QUIET:
        if typed < min(STEPS, (last - began) * KEYS_A_SECOND):
            terminal.type(b".")
            typed += 1
        terminal.read(0.005)
        now = time.monotonic()
        if delivered < len(terminal.seen):
            delivered = min(delivered + (now - last) * speed, len(terminal.seen))
            arrived_at = now
        terminal.type(terminal.owed(int(delivered)))
        last = now
    return terminal.seen.count(b"\033[?2026l", first), arrived_at - began - STEPS / KEYS_A_SECOND


def report(mode: str, record: str, home: str) -> tuple[float, float]:
    with closing(start(mode, record, home)) as terminal:
        print(f"{mode}\n  first board: {len(terminal.seen):,} bytes, {cpu_ms(terminal):.0f} ms")
        for name, keys in ("step", b"." * STEPS), ("cursor", b"lllljjjjhhhhkkkk"):
            sizes, times = zip(*(cost(terminal, bytes([key])) for key in keys))
            print(f"  {name}: {statistics.median(sizes):,.0f} bytes (most {max(sizes):,}), "
                  f"{statistics.median(times):.1f} ms (most {max(times):.1f})")
            if name == "step":
                step = statistics.median(sizes), statistics.median(times)
                all_steps = sum(sizes)
        cost(terminal, b"G")
        print("  the last position, whole: {:,} bytes, {:.0f} ms".format(*cost(terminal, b"\f")))
        print(f"  idle for 2 s: {terminal.read(2)} bytes")
        cost(terminal, b"g")
        if mode != "text":
            speed = SLOW_LINKS[mode]
            frames, late = hold_key(terminal, speed)
            print(f"  {STEPS} steps at {KEYS_A_SECOND} a second, over {speed} bytes a second: "
                  f"{frames} frames, the last {late:.1f} s after the key; all would take "
                  f"{all_steps / speed - STEPS / KEYS_A_SECOND:.1f} s")
    return step


def report_asking(record: str, home: str) -> None:
    """What the questions cost a terminal that never answers them."""
    def first_board(mode: str) -> tuple[float, int]:
        with closing(FakeTerminal([HOSHI, "--mute", "--graphics", mode, record],
                                  {"HOME": home, "LANG": "C.UTF-8"}, {}, SIZE)) as terminal:
            size = terminal.until(b"quit")
            return 1000 * (time.monotonic() - terminal.began), size

    auto, off = zip(*((first_board("auto"), first_board("off")) for _ in range(41)))
    times = [statistics.median(ms for ms, _ in runs) for runs in (auto, off)]
    print(f"first text board, auto / off: {times[0] / times[1]:.2f} of the time, "
          f"{auto[0][1] - off[0][1]} bytes more")


def peer(command: list[str]) -> tuple[int, float]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with closing(FakeTerminal(command, {"PATH": "/usr/bin:/bin"}, KITTY, SIZE)) as terminal:
        while terminal.read(QUIET) or terminal.process.poll() is None:
            terminal.type(terminal.owed())
    if terminal.process.returncode:
        raise SystemExit(f"{command[0]} failed: {terminal.seen[-200:].decode(errors='replace')}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return len(terminal.seen), 1000 * (sum(after[:2]) - sum(before[:2]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", nargs="?", default=RECORD)
    record = parser.parse_args().record
    with tempfile.TemporaryDirectory() as home:
        report_asking(record, home)
        steps = {mode: report(mode, record, home) for mode in TERMINALS}
        picture = f"{home}/board.png"
        subprocess.run([HOSHI, "convert", record, picture, "--moves", f"{STEPS // 2}-{STEPS // 2}",
                        "--theme", "wood", "--width", str(BOARD_PIXELS)], check=True)
        for mode, command in (("kitty", ["kitty", "+kitten", "icat", "--transfer-mode=stream"]),
                              ("sixel", ["img2sixel", "--diffusion=none"])):
            size, cpu = peer([*command, picture])
            print(f"{' '.join(command[:3])}: {size:,} bytes, {cpu:.0f} ms. That is "
                  f"{size / steps[mode][0]:.0f} and {cpu / steps[mode][1]:.0f} times a step")


if __name__ == "__main__":
    main()
