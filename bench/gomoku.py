#!/usr/bin/env python3
"""Plays pbrain-hoshi against another Gomocup brain on 15 lines, as its own referee."""
import argparse
import contextlib
import json
import math
import re
import shlex
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path

SIZE = 15
NAMES = ["Hoshi", "peer"]
GRACE_SECONDS = 1  # past its time, before a brain forfeits
FIRST_PROBE_SECONDS = 0.005
PROBES = 10  # each waits twice as long as the last
NODES = re.compile(r"\b(?:nodes|nd) (\d+)([km]?)\b")
RULES = {"freestyle": 0, "standard": 1, "renju": 4}  # as INFO numbers them
RENJU_DRAW_STONES = 200  # as at Gomocup, since Black cannot pass where only fouls are left
DIRECTIONS = [(1, 0), (0, 1), (1, 1), (1, -1)]
Point = tuple[int, int]


@dataclass
class Usage:
    cpu: float = 0
    slowest: float = 0
    costliest: float = 0  # in CPU: on a busy machine, this tells whose fault a late move is
    moves: int = 0
    late: int = 0
    nodes: int = 0  # by its own count
    forfeits: int = 0


@dataclass
class Game:
    name: str
    stones: list[Point]
    hoshi_plays: int  # 0 for Black
    points: float = 0.5
    usage: list[Usage] = field(default_factory=list)  # Hoshi's, then the peer's


class Brain:
    def __init__(self, command: str, milliseconds: int, rule: str, threads: int) -> None:
        self.process = subprocess.Popen(shlex.split(command), stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, text=True)
        self.seconds = milliseconds / 1000
        self.usage = Usage()
        self.answer = ""
        self.send(f"START {SIZE}")
        while (line := self.read()) != "OK":
            if not line or line.startswith("ERROR"):
                raise SystemExit(f"{command} did not start: {line}")
        self.send(f"INFO rule {RULES[rule]}", f"INFO thread_num {threads}",
                  f"INFO timeout_turn {milliseconds}", "INFO timeout_match 0")
        self.about = ""
        self.loading = self.cpu()

    def cpu(self) -> float:
        return time.clock_gettime(~self.process.pid << 3 | 2)  # clock_getcpuclockid()

    def send(self, *lines: str) -> None:
        assert self.process.stdin
        self.process.stdin.write("".join(line + "\n" for line in lines))
        self.process.stdin.flush()

    def read(self) -> str:
        assert self.process.stdout
        for line in self.process.stdout:
            if found := NODES.search(line):
                self.usage.nodes += int(found[1]) * {"": 1, "k": 10**3, "m": 10**6}[found[2]]
            if line.strip() and not line.startswith(("MESSAGE", "DEBUG")):
                return str(line.strip())
        return ""

    def wait_until_listening(self) -> bool:
        """Repeats ABOUT until it is answered: Rapfi discards what comes just after its move."""
        answered = threading.Event()

        def ask() -> None:
            with contextlib.suppress(BrokenPipeError):
                for attempt in range(PROBES):
                    self.send("ABOUT")
                    if answered.wait(FIRST_PROBE_SECONDS * 2**attempt):
                        return
            self.process.kill()

        asker = threading.Thread(target=ask)
        asker.start()
        self.about = self.read()
        answered.set()
        asker.join()
        return bool(self.about)

    def move(self, stones: list[Point]) -> Point | None:
        lines = ["TURN %d,%d" % stones[-1]] if self.usage.moves else [
            "BOARD", *(f"{x},{y},{1 + (len(stones) - i) % 2}" for i, (x, y) in enumerate(stones)),
            "DONE"]
        if self.usage.moves and not self.wait_until_listening():
            self.answer = ""
            return None
        flag = threading.Timer(self.seconds + GRACE_SECONDS, self.process.kill)
        flag.start()
        began, cpu = time.monotonic(), self.cpu()
        self.send(*lines)
        while (answer := self.read()) and answer == self.about:  # to a repeated ABOUT
            pass
        self.answer = answer
        found = re.fullmatch(r"(\d+),(\d+)", self.answer)
        spent = time.monotonic() - began
        flag.cancel()
        self.usage.moves += 1
        self.usage.late += spent > self.seconds
        self.usage.slowest = max(self.usage.slowest, spent)
        self.usage.costliest = max(self.usage.costliest, self.cpu() - cpu)
        return (int(found[1]), int(found[2])) if found else None

    def close(self) -> Usage:
        self.usage.cpu = self.cpu() - self.loading
        self.process.kill()
        self.process.communicate()
        return self.usage


def along(point: Point, direction: Point, steps: int) -> Point:
    return point[0] + steps * direction[0], point[1] + steps * direction[1]


def run_through(own: set[Point], point: Point, direction: Point) -> set[Point]:
    """The unbroken row of stones that a stone on the point is in."""
    run = {point}
    for way in 1, -1:
        steps = way
        while (other := along(point, direction, steps)) in own:
            run.add(other)
            steps += way
    return run


def makes_five(stones: list[Point], rule: str) -> bool:
    exact = rule == "standard" or (rule == "renju" and len(stones) % 2 == 1)
    lengths = [len(run_through(set(stones[::-2]), stones[-1], way)) for way in DIRECTIONS]
    return 5 in lengths or (max(lengths) > 5 and not exact)


def is_forbidden(black: set[Point], white: set[Point], point: Point) -> bool:
    """Renju's rule for a black stone on an empty point."""
    black = black | {point}

    def empty_points(direction: Point) -> list[Point]:
        near = (along(point, direction, steps) for steps in range(-4, 5))
        return [other for other in near if 0 <= min(other) <= max(other) < SIZE
                and other not in black and other not in white]

    def fours(own: set[Point], direction: Point) -> list[frozenset[Point]]:
        """The four stones of each way to make five. A straight four is there twice."""
        runs = {fifth: run_through(own | {fifth}, point, direction)
                for fifth in empty_points(direction) if fifth not in own}
        return [frozenset(run - {fifth}) for fifth, run in runs.items()
                if len(run) == 5 and fifth in run]

    def is_three(direction: Point) -> bool:
        for fourth in empty_points(direction):
            made = fours(black | {fourth}, direction)
            if (len(made) == 2 and made[0] == made[1] and fourth in made[0]
                    and not is_forbidden(black, white, fourth)):
                return True
        return False

    lengths = [len(run_through(black, point, direction)) for direction in DIRECTIONS]
    if max(lengths) >= 5:
        return 5 not in lengths
    four_counts = {direction: len(set(fours(black, direction))) for direction in DIRECTIONS}
    return sum(four_counts.values()) >= 2 or sum(
        is_three(direction) for direction, count in four_counts.items() if not count) >= 2


def is_legal(stones: list[Point], point: Point, rule: str) -> bool:
    restricted = rule == "renju" and len(stones) % 2 == 0
    return point not in stones and max(point) < SIZE and not (
        restricted and is_forbidden(set(stones[::2]), set(stones[1::2]), point))


def play(game: Game, options: argparse.Namespace) -> Game:
    brains = [Brain(options.hoshi, options.milliseconds, options.rule, options.threads),
              Brain(options.peer, options.milliseconds, options.rule, 1)]
    most = RENJU_DRAW_STONES if options.rule == "renju" else SIZE * SIZE
    while len(game.stones) < most and game.points == 0.5:
        mover = (len(game.stones) + game.hoshi_plays) % 2
        point = brains[mover].move(game.stones)
        if not point or not is_legal(game.stones, point, options.rule):
            print(f"game {game.name}: {NAMES[mover]} forfeits, answering",
                  ascii(brains[mover].answer) if brains[mover].answer else "nothing", flush=True)
            brains[mover].usage.forfeits += 1
            game.points = mover
        else:
            game.stones.append(point)
            game.points = 1 - mover if makes_five(game.stones, options.rule) else 0.5
    game.usage = [brain.close() for brain in brains]
    return game


def image(x: int, y: int, symmetry: int) -> Point:
    x, y = -x if symmetry & 1 else x, -y if symmetry & 2 else y
    return (SIZE // 2 + y, SIZE // 2 + x) if symmetry & 4 else (SIZE // 2 + x, SIZE // 2 + y)


def match_games(lines: list[str], count: int) -> list[Game]:
    """Each opening in both colours, and then again in the next symmetry."""
    games = []
    for number in range(count):
        symmetry, opening = divmod(number // 2, len(lines))
        offsets = re.findall(r"(-?\d+),(-?\d+)", lines[opening])
        stones = [image(int(x), int(y), symmetry * 3 % 8) for x, y in offsets]
        games.append(Game(str(number + 1), stones, number % 2))
    return games


def winning_game(line: str) -> Game:
    name, to_move, *colours = (part.strip() for part in line.split("|")[:4])
    black, white = ([(ord(word[0]) - ord("a"), SIZE - int(word[1:])) for word in words.split()]
                    for words in colours)
    stones = [(white if i % 2 else black)[i // 2] for i in range(len(black) + len(white))]
    return Game(name, stones, "BW".index(to_move))


def report(games: list[Game]) -> None:
    points = [game.points for game in games]
    count, share = len(points), sum(points) / len(points)
    # Wilson's interval, which a draw only makes cautious.
    middle = (share + 1.92 / count) / (1 + 3.84 / count)
    reach = 1.96 * math.sqrt(share * (1 - share) / count + 0.96 / count**2) / (1 + 3.84 / count)
    print(f"{points.count(1)} won, {points.count(0.5)} drawn, {points.count(0)} lost: "
          f"{share:.1%} (95% interval {middle - reach:.1%} to {middle + reach:.1%})")
    for side, name in enumerate(NAMES):
        usages = [game.usage[side] for game in games]
        total = Usage(**{key: sum(getattr(usage, key) for usage in usages)
                         for key in asdict(Usage())})
        print(f"{name:5}  {1000 * total.cpu / max(total.moves, 1):.0f} ms of CPU a move, "
              f"{total.nodes / max(total.cpu, 1e-9) / 1e6:.2f}M nodes a CPU second, "
              f"slowest move {1000 * max(usage.slowest for usage in usages):.0f} ms, "
              f"most CPU {1000 * max(usage.costliest for usage in usages):.0f} ms, "
              f"{total.late} of {total.moves} late, {total.forfeits} forfeits")


def read_log(path: Path | None) -> list[Game]:
    lines = path.read_text().splitlines() if path and path.exists() else []
    games = [json.loads(line) for line in lines]
    for game in games:
        game["usage"] = [Usage(**usage) for usage in game["usage"]]
    return [Game(**game) for game in games]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", help="the other brain's command line")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--openings", type=Path, help="a line of dx,dy from the centre for each")
    source.add_argument("--wins", type=Path,
                        help="positions for Hoshi to win: NAME | B or W | black | white")
    parser.add_argument("--hoshi", default=str(Path(__file__).parent.parent / "build/pbrain-hoshi"))
    parser.add_argument("--rule", choices=RULES, default="freestyle")
    parser.add_argument("--threads", type=int, default=1, help="for Hoshi; the peer has one")
    parser.add_argument("--games", type=int, default=192)
    parser.add_argument("--milliseconds", type=int, default=200, help="for a move")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--log", type=Path, help="keeps the games, so that a run can be resumed")
    options = parser.parse_args()
    lines = [line for line in (options.openings or options.wins).read_text().splitlines()
             if line.strip() and not line.startswith("#")]
    games = match_games(lines, options.games) if options.openings else map(winning_game, lines)
    done = read_log(options.log)
    due = [game for game in games if all(game.name != other.name for other in done)]
    with ThreadPoolExecutor(options.jobs) as pool:
        for game in pool.map(lambda game: play(game, options), due):
            done.append(game)
            if options.log:
                with options.log.open("a") as log:
                    print(json.dumps(asdict(game)), file=log)
    if options.wins:
        print("not won:", " ".join(game.name for game in done if game.points < 1) or "none")
    report(done)


if __name__ == "__main__":
    main()
