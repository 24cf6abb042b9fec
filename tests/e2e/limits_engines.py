"""The cases of test_limits.py for engines, reviews and matches."""
from capped import MATCH, MIB, passes
from disks import BadDisk
from games import script
from harness import fake_engine


@passes("a line from an engine")
def engine_line(capped):
    engine = script(capped.hoshi, "endless", "tr '\\0' x </dev/zero")
    return capped.run("-c", "genmove", "--engine", f"gtp:{engine}")


@passes("a reply from an engine")
def engine_reply(capped):
    return capped.run("-c", "genmove", "--engine", fake_engine("flood"))


@passes("an engine's silence while it loads", says="silent for 0.2 s while loading")
def engine_loading(capped):
    return capped.run("-c", "genmove", "--engine", "gtp:sleep 60", "--load-time", 0.2)


@passes("a line to `hoshi gtp`")
def gtp_line(capped):
    return capped.run("gtp", "--no-autosave", stdin="x" * MIB + "x\n", status=0)


@passes("a game in `hoshi gtp`")
def gtp_game(capped):
    return capped.run("gtp", "--no-autosave", stdin="play b pass\n" * 5001, status=0)[-100:]


@passes("a line to `pbrain-hoshi`")
def brain_line(capped):
    return capped.run(stdin="x" * 65537 + "\n", status=0, program="pbrain-hoshi")


@passes("a reviewed line")
def reviewed_line(capped):
    capped.hoshi.write("long.sgf", "(;" + ";B[]" * 5001 + ")")
    assert "5000 nodes" in capped.run("long.sgf", "-c", "review", "--engine", fake_engine())
    return capped.run("review", "long.sgf", "--engine", fake_engine())


@passes("visits of `--budget` and `--mistake-visits`")
def review_visits(capped):
    assert "to 1000000" in capped.run("review", "a.sgf", "--mistake-visits", 1000001, status=2)
    return capped.run("review", "a.sgf", "--budget", 1000001, status=2)


@passes("threads of a five-in-a-row search")
def search_threads(capped):
    return capped.run("--game", "gomoku", "--threads", 65, "-c", "genmove", status=2)


@passes("Elo difference in a sequential test")
def sprt_difference(capped):
    return capped.run(*MATCH, "--sprt", "0,1001", status=2)


@passes("games at a time in a match")
def match_jobs(capped):
    return capped.run(*MATCH, "--jobs", 257, status=2)


@passes("failed writes of a match's game")
def match_writes(capped):
    with BadDisk(capped.hoshi, percent=100).used():
        return capped.run("match", "--game", "gomoku", "--black", "builtin,level=1", "--white",
                          "builtin,level=1", "--move-time", 0.01, "--max-moves", 4, "-o", "out")


@passes("a file of openings")
def openings(capped):
    return capped.run(*MATCH, "--openings", capped.sparse(16))
