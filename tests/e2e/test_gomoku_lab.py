"""The tools behind the five-in-a-row engine, at a tiny scale."""
import re
import runpy
import shlex
import subprocess
import sys

import pytest

from harness import BUILD, PATIENCE, ROOT

LAB = BUILD / "gomoku-lab"


def run(*command, stdin=""):
    return subprocess.run([*map(str, command)], input=stdin, capture_output=True, text=True,
                          check=True, timeout=PATIENCE)


def lab(*words, stdin=b""):
    return subprocess.run([LAB, *words], input=stdin, capture_output=True, timeout=PATIENCE)


def test_every_width_of_vector_plays_the_same_games():
    runs = [lab("play", "count=2", "nodes=60", "rule=renju", f"kernels={index}")
            for index in range(4)]
    games = [done.stdout for done in runs if done.returncode == 0]
    assert len(games) > 1 and len(set(games)) == 1 and len(games[0].split()) > 40


def test_training_from_nothing_fits_the_games_and_writes_weights(tmp_path):
    size = (ROOT / "data/gomoku/weights.bin").stat().st_size
    (tmp_path / "zero").write_bytes(bytes(size))
    games = lab("play", "count=4", "nodes=60").stdout
    done = lab("train", "count=20000", "rate=90000", f"weights={tmp_path}/zero", stdin=games)
    surprises = [float(figure) for figure in re.findall(rb"surprise ([\d.]+)", done.stderr)]
    assert surprises[-1] < surprises[0] and len(done.stdout) == size < 2 * 10**6
    (tmp_path / "new").write_bytes(done.stdout)
    verdict = lab("test", "count=99", "nodes=60", "elo1=300", f"rival.weights={tmp_path}/new")
    assert verdict.returncode == 0 and verdict.stdout.startswith(b"accepted")


def test_the_parameters_and_the_book_are_written_as_source(tmp_path):
    for job in "book", "tune":
        source = lab(job, "count=3", "nodes=60").stdout.decode()
        assert source.endswith("};\n")
        run("cc", "-Werror", "-fsyntax-only", f"-I{ROOT}/src", "-xc", "-", stdin=source)
    (tmp_path / "tuned.c").write_text(source)
    assert lab("tune", "count=0", f"parameters={tmp_path}/tuned.c").stdout.decode() == source


@pytest.mark.parametrize("rule, winner, forbidden", [
    ("freestyle", True, False), ("standard", False, False), ("renju", False, True)])
def test_the_bench_judges_an_overline_by_the_rule(rule, winner, forbidden):
    bench = runpy.run_path(str(ROOT / "bench/gomoku.py"))
    stones = [stone for x in (0, 1, 2, 4, 5) for stone in ((x, 0), (2 * x, 9))]
    assert bench["makes_five"]([*stones, (3, 0)], rule) == winner
    assert bench["is_legal"](stones, (3, 0), rule) != forbidden
    assert bench["makes_five"]([(14, 14), *stones, (3, 0)], rule) == (rule != "standard")


def test_the_bench_knows_a_false_three():
    forbidden = runpy.run_path(str(ROOT / "bench/gomoku.py"))["is_forbidden"]
    cross = {(6, 7), (8, 7), (7, 6), (7, 8)}
    assert forbidden(cross, set(), (7, 7)) and not forbidden(cross, {(4, 7), (10, 7)}, (7, 7))
    assert forbidden({(4, 7), (6, 7), (8, 7), (10, 7)}, set(), (7, 7))


@pytest.mark.parametrize("quirk", ["plain", "deaf", "slow"])
def test_the_bench_referees_and_resumes(tmp_path, quirk):
    (tmp_path / "openings").write_text("0,0, 1,1, -5,3\n")
    weak = shlex.join([sys.executable, str(ROOT / "tests/e2e/fake_brain.py"), quirk])
    for games in 1, 2:
        report = run(ROOT / "bench/gomoku.py", weak, "--hoshi", BUILD / "pbrain-hoshi",
                     "--openings", tmp_path / "openings", "--games", games, "--milliseconds", 50,
                     "--log", tmp_path / "log").stdout
        assert report.startswith(f"{games} won, 0 drawn, 0 lost") and "forfeits, " not in report


def test_the_bench_says_why_a_brain_forfeits(tmp_path):
    (tmp_path / "openings").write_text("0,0\n")
    faulty = shlex.join([sys.executable, str(ROOT / "tests/e2e/fake_brain.py"), "outside"])
    report = run(ROOT / "bench/gomoku.py", faulty, "--hoshi", BUILD / "pbrain-hoshi",
                 "--openings", tmp_path / "openings", "--games", 1).stdout
    assert report.startswith("game 1: peer forfeits, answering '40,2'")


def test_the_bench_draws_renju_at_200_stones(tmp_path):
    points = [(x - 7, y - 7) for y in range(15) for x in range(15)]
    black, white = ([(x, y) for x, y in points if (x // 2 + y) % 2 == side] for side in (0, 1))
    stones = [stone for pair in zip(black[:100], white[:100]) for stone in pair]
    (tmp_path / "openings").write_text(" ".join("%d,%d" % stone for stone in stones))
    faulty = shlex.join([sys.executable, str(ROOT / "tests/e2e/fake_brain.py"), "outside"])
    for rule, result in ("renju", "0 won, 1 drawn"), ("standard", "1 won, 0 drawn"):
        assert result in run(ROOT / "bench/gomoku.py", faulty, "--hoshi", BUILD / "pbrain-hoshi",
                             "--openings", tmp_path / "openings", "--games", 1, "--rule", rule,
                             "--milliseconds", 50).stdout


def test_the_renju_bench_names_a_wrong_point(tmp_path):
    (tmp_path / "list").write_text("cross | g8 i8 h7 h9 | - | h8\nshut | g8 i8 h7 h9 | f8 | h8\n")
    done = subprocess.run([ROOT / "bench/renju.py", tmp_path / "list", "--hoshi", BUILD / "hoshi"],
                          capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, done.stdout) == (1, "shut differs at h8\n1 of 2 positions right\n")
