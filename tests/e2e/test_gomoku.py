"""Five-in-a-row through hoshi: the built-in engine, and brains behind gomocup:COMMAND."""
import shlex
import sys
from pathlib import Path

import pytest
from harness import BUILD

GOMOKU = ("--game", "gomoku")
PBRAIN = "gomocup:" + shlex.quote(str(BUILD / "pbrain-hoshi"))
# Black wins with J8, which makes a four and a three.
FOUR_THREE = "G8; F8; H8; A1; I8; A3; J9; A15; J10; O1"


def fake_brain(quirk):
    script = Path(__file__).with_name("fake_brain.py")
    return "gomocup:" + shlex.join([sys.executable, str(script), quirk])


def sent(hoshi):
    lines = (hoshi.folder / "log").read_text().splitlines()
    return [line.partition(" > ")[2].strip() for line in lines if " > " in line]


@pytest.mark.parametrize("level", [1, 5, 10])
def test_every_level_blocks_a_four(hoshi, level):
    reply = hoshi.last("G8; F8; H8; A1; I8; A3; J8; genmove", *GOMOKU, "--level", level)
    assert reply["point"] == "K8"


def test_analysis_is_blacks_and_counts_the_plies_to_a_win(hoshi):
    black = hoshi.last(f"{FOUR_THREE}; analyze", *GOMOKU)
    assert (black["win_in"], black["winrate"], black["candidates"][0]["point"]) == (5, 1, "J8")
    white = hoshi.last(f"O15; {FOUR_THREE}; analyze --visits 20", *GOMOKU)
    assert (white["win_in"], white["winrate"]) == (-5, 0)


def test_a_seed_and_visits_repeat_a_game(hoshi):
    def game(seed):
        return hoshi.last("genmove; " * 8 + "state", *GOMOKU, "--level", 4, "--visits", 2,
                          "--seed", seed)["board"]

    assert game(1) == game(1) != game(2)


def test_threads_reach_the_built_in_engine_and_a_brain(hoshi):
    reply = hoshi.last(f"{FOUR_THREE}; analyze --visits 30", *GOMOKU, "--threads", 3)
    assert (reply["win_in"], reply["candidates"][0]["point"]) == (5, "J8")
    hoshi.run("-c", "A1", *GOMOKU, "--white", PBRAIN, "--threads", 2, "--move-time", 0.05,
              "--engine-log", "log")
    assert "INFO thread_num 2" in sent(hoshi)


def test_a_review_finds_the_losing_move(hoshi):
    hoshi.run("-c", "H8; H9; I8; I9; G8; A1; J8; K8; F8; save game.sgf", *GOMOKU)
    assert "GM[4]" in (hoshi.folder / "game.sgf").read_text()
    moves = hoshi.json("review", "game.sgf", "--visits", 5)[0]["moves"]
    assert moves[5]["best"] in ("F8", "J8") and [move["winrate"] for move in moves[5:]] == [1] * 4


@pytest.mark.parametrize("game", [("--game", "renju"), (*GOMOKU, "--size", "11x20")])
def test_the_brain_beats_a_beginner_without_a_forfeit(hoshi, game):
    result = hoshi.json("match", *game, "--black", PBRAIN, "--white", "builtin,level=1",
                        "--games", 2, "--move-time", 0.1)[-1]
    assert (result["wins"], result["forfeits"]) == ([2, 0], [0, 0])


@pytest.mark.parametrize("engine", ["builtin", PBRAIN])
def test_black_passes_where_only_a_forbidden_point_is_left(hoshi, engine):
    rows = ["BBB.BBW", "WWBBWWB", "BBWWBBW", "WWBBWWW", "BBWWBBW", "WWBBWWB", "WBWWBBW"]
    black, white = ("".join(f"[{'abcdefg'[x]}{'abcdefg'[y]}]" for y in range(7) for x in range(7)
                            if rows[y][x] == color) for color in "BW")
    (hoshi.folder / "game.sgf").write_text(f"(;GM[4]SZ[7]RU[Renju]AB{black}AW{white}PL[B])")
    replies = hoshi.json("-c", "genmove; genmove", "--engine", engine, "game.sgf")
    assert [reply["point"] for reply in replies] == ["pass", "D7"]


def test_a_brain_hears_only_what_is_new(hoshi):
    hoshi.run("-c", "A1; O15; takeback; A15", *GOMOKU, "--rules", "standard", "--white", PBRAIN,
              "--move-time", 0.05, "--engine-log", "log")
    assert {"INFO rule 1", "INFO timeout_turn 50"} <= set(sent(hoshi))
    assert [line for line in sent(hoshi) if line[0].isalpha()
            and not line.startswith(("INFO", "ABOUT"))] == [
        "START 15", "BOARD", "DONE", "TURN 14,0", "RESTART", "BOARD", "DONE", "END"]


@pytest.mark.parametrize("quirk", ["plain", "cr", "suggest", "slow", "reticent", "wordy", "credits",
                                   "late"])
def test_a_brain_without_restart_is_launched_again(hoshi, quirk):
    replies = hoshi.json("-c", "H8; H9; takeback; B15", *GOMOKU, "--white", fake_brain(quirk))
    assert [reply.get("reply") for reply in replies] == ["A15", "B15", None, "C15"]


@pytest.mark.parametrize("quirk, reason", [
    ("crash", "out of ideas"), ("occupied", "H8 illegally"), ("outside", "40,2"),
    ("nonsense", "no answer"), ("chatter", "silent")])
def test_a_faulty_brain_is_restarted_and_then_given_up(hoshi, quirk, reason):
    hoshi.configure(f"[engine faulty]\nengine = {fake_brain(quirk)}\n"
                    f"patience = {1 if quirk == 'chatter' else 30}\n")
    done = hoshi.run("-c", "H8", *GOMOKU, "--white", "faulty", "--move-time", 0.01, status=1)
    assert reason in done.stderr and "\x1b" not in done.stderr


def test_a_brain_that_drops_words_just_after_its_move_forfeits_nothing(hoshi):
    result = hoshi.json("match", *GOMOKU, "--black", fake_brain("deaf"), "--white",
                        "builtin,level=1", "--max-moves", 8, "--move-time", 0.01)[-1]
    assert (result["games"], result["forfeits"]) == (2, [0, 0])
    replies = hoshi.json("-c", "genmove; gtp ABOUT; genmove", *GOMOKU, "--engine",
                         fake_brain("deaf"))
    assert "Fake" in replies[1]["response"] and replies[2]["point"] == "B15"


def test_a_long_description_is_not_taken_for_the_reply_to_a_raw_line(hoshi):
    reply = hoshi.last("gtp START 15", *GOMOKU, "--engine", fake_brain("wordy"))
    assert reply["response"] == "OK"


def test_a_brain_may_refuse_a_size(hoshi):
    done = hoshi.run("-c", "genmove", *GOMOKU, "--size", 9, "--engine", fake_brain("plain"),
                     status=1)
    assert "only 15 lines" in done.stderr


def test_a_raw_line_reaches_a_brain(hoshi):
    assert 'name="Hoshi"' in hoshi.last("gtp ABOUT", *GOMOKU, "--engine", PBRAIN)["response"]


SWAP2 = (*GOMOKU, "--swap2", "--visits", 3, "--move-time", 1)


@pytest.mark.parametrize("engine", ["builtin", PBRAIN])
@pytest.mark.parametrize("stones, seat, moves", [("H8; A1; I9", "PB", 3), ("A1; H8; O15", "PW", 4)])
def test_in_swap2_an_engine_takes_the_better_colour(hoshi, engine, stones, seat, moves):
    first = hoshi.last(f"{stones}; state", *SWAP2, "--white", engine)
    assert first["move"] == moves
    later = hoshi.last(f"{stones}; A15; save game.sgf; state", *SWAP2, "--white", engine)
    assert later["move"] == moves + 2
    record = (hoshi.folder / "game.sgf").read_text()
    assert [name for name in ("PB", "PW") if f"{name}[" in record] == [seat]


@pytest.mark.parametrize("choice, moves", [("wait", 3), ("choose black", 4), ("choose white", 3),
                                           ("genmove", 5)])
def test_in_swap2_a_person_answers_an_engines_opening(hoshi, choice, moves):
    assert hoshi.last(f"{choice}; state", *SWAP2, "--black", "builtin")["move"] == moves


def test_in_swap2_two_more_stones_hand_the_choice_back(hoshi):
    replies = hoshi.json("-c", "A1; choose black; H8; O15; choose two; I9; A15; choose two; "
                         "choose white; choose black", *SWAP2, "--keep-going", status=1)
    assert [n for n, reply in enumerate(replies) if not reply["ok"]] == [1, 7, 9]


@pytest.mark.parametrize("steps", ["undo", "undo; undo; undo", "undo; undo; undo; redo"])
def test_after_a_swap_undo_leaves_the_names_with_the_seats(hoshi, steps):
    hoshi.run("-c", f"H8; A1; I9; {steps}; save game.sgf", *SWAP2, "--white", "builtin")
    record = (hoshi.folder / "game.sgf").read_text()
    assert "PB[" in record and "PW[" not in record and record.count(";B[") < 2


def test_two_engines_play_swap2_to_the_end(hoshi):
    state = hoshi.last("state", *SWAP2, "--black", "builtin", "--white", "builtin,level=2")
    assert state["result"] in ("B+", "W+")


def test_a_brain_that_lacks_swap2_says_so(hoshi):
    done = hoshi.run("-c", "state", *SWAP2, "--black", fake_brain("plain"), status=1)
    assert "UNKNOWN SWAP2BOARD" in done.stderr
