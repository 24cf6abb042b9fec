"""Repeated edits and junk cost no more than their size: the square would meet the caps."""
import random
import re

import pytest

from capped import Capped, filled
from harness import SANITIZED

ROUNDS = 3000 if SANITIZED else 30_000


def test_many_notes_on_one_node(request):
    lines = [f"line {number} of a [long] log of remarks" for number in range(ROUNDS)]
    script = "".join(f"note '{line} '; mark circle A1\n" for line in lines)
    saved = Capped(request).run(stdin=script + "save -", status=0)
    assert "C[" + "\n".join(lines).replace("]", "\\]") + " ]" in saved


def test_marks_do_not_copy_a_long_comment(request):
    capped = Capped(request)
    capped.hoshi.write("long.sgf", f"(;C[{'x' * 1_000_000}])")
    saved = capped.run("long.sgf", stdin="mark circle A1\n" * 2001 + "save -", status=0)
    assert f"C[{'x' * 1_000_000}]CR[as]" in saved


@pytest.mark.parametrize("seed", range(3))
def test_notes_are_undone_and_redone_exactly(hoshi, seed):
    chance = random.Random(seed)
    versions, now, script, wanted = ["start"], 0, ["comment start"], []
    for _ in range(400):
        action = chance.choice(["note"] * 12 + ["undo"] * 6 + ["redo"] * 4 + ["title", "comment"])
        if action in ("undo", "redo"):
            step = 1 if action == "redo" else -1
            if not 0 <= now + step < len(versions):
                continue
            now += step
            script.append(action)
        else:
            words = chance.choice("abc語") * chance.choice([1, 90, 5000]) + chance.choice(["", "  "])
            text = {"note": f"{versions[now].rstrip()}\n{words}", "comment": words}
            versions[now + 1:] = [text.get(action, versions[now])]
            now += 1
            script.append(f"{action} '{words}'")
        script.append("save -")
        wanted.append(versions[now])
    saved = hoshi.run(stdin="\n".join(script)).stdout
    assert re.findall(r"C\[(.*?)\]", saved, re.S) == wanted


@pytest.mark.parametrize("before, each, moves", [
    ("", "put black A1; D4; put empty D4; pass", 2),
    ("", "pass; turn black", 1),
    ("", "pass; pass; takeback", 1),
    ("", "pass; pass; undo", 1),
    ("", "pass; pass; delete", 1),
    ("", "pass; info komi 3", 1),
    ("pass\n" * ROUNDS + "first\n", "put black A1; put empty A1", 1),
    ("pass\n" * ROUNDS, f"goto {ROUNDS - 1}; goto {ROUNDS}", 1),
], ids=["put", "turn", "takeback", "undo", "delete", "info", "root", "goto"])
def test_edits_on_a_long_line(request, before, each, moves):
    saved = Capped(request).run(stdin=before + f"{each}\n" * ROUNDS + "save -", status=0)
    assert len(re.findall(r";[BW]\[", saved)) == moves * ROUNDS


def test_a_stone_moved_in_the_root_is_checked_against_the_line(hoshi):
    hoshi.write("a.sgf", "(;SZ[5]AB[aa];W[cc])")
    assert "move 1, White C3" in hoshi.run("a.sgf", "-c", "last; relocate A5 C3", status=1).stderr


@pytest.mark.parametrize("unit, head", [
    (b"\xff\x80", b""), ("café ".encode("latin-1"), b""), ("碁盤".encode("cp932"), b""),
    (b"\0", b""), (b"(A[", b""), (b"\n", b""), (b"$$\n", b""), (b"[", b"\xe9"),
    (random.Random(1).randbytes(1 << 20), b""),
    (random.Random(1).randbytes(1 << 20), b"%PDF-1.4\n" * 500),
], ids=range(10))
def test_junk_is_refused_quickly(request, unit, head):
    capped = Capped(request, 256)
    capped.hoshi.write("junk", head + unit * (len(filled("x", 20)) // len(unit)))
    assert re.search("no game record|not text", capped.run("info", "junk"))


def test_the_charset_of_a_long_record_is_found_quickly(request):
    capped = Capped(request, 256)
    comment = filled("これは囲碁の棋譜です。白の手は少し遅いと思います。", 20)
    capped.hoshi.write("long.sgf", f"(;GC[{filled('x')}]PB[本因坊]C[{comment}])".encode("cp932"))
    assert "本因坊 vs White" in capped.run("info", "long.sgf", status=0)
