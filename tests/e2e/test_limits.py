"""
Each row of docs/limits.md is passed, under a cap on memory and processor time.
The cases are in limits_*.py, one file for each area.
"""
import importlib
import re
from pathlib import Path

import pytest

from capped import CASES, MATCH, Capped, filled
from events import event  # noqa: F401
from harness import ROOT, built_with

TABLE = (ROOT / "docs/limits.md").read_text()
ROWS = dict(re.findall(r"^\| ([^*|]+) \| (-?\d[^|]*) \|", TABLE, re.M))

for area in sorted(Path(__file__).parent.glob("limits_*.py")):
    pytest.register_assert_rewrite(area.stem)
    importlib.import_module(area.stem)


def test_the_table_and_the_cases_agree():
    assert set(ROWS) == set(CASES)


@pytest.mark.parametrize("what", CASES)
def test_a_limit_is_refused(request, what):
    function, says, mib, needs = CASES[what]
    if needs and not all(map(built_with, needs.split())):
        pytest.skip(f"built without {needs}")
    refusal = function(Capped(request, mib))
    assert (says or ROWS[what].replace(",", "")) in refusal


# Below a limit, a shape that took quadratic time would meet the cap.
@pytest.mark.parametrize("unit, head, tail", [
    ("[", "(;C[", "])"), ("]a", "(;C[", "])"), ("[a]", "(;C[", "])"), ("C[a]", "(;", ")"),
    ("(;)", "", ""), ("(A", "", "\n(;)"), ("(A[", "", "\n(;)"), (" ", "(;", ")"),
    ("(", "", ";B[])"), ("[aa]", "(;AB", ")"), ("\uffff", "(;PB[", "])"), ("[aa:b]", "(;LB", ")"),
    ("();", "(;", ")"), ("a[", "(;C[\udcff", "])"),
    ("\\[GAMETAG=S0\\]\n", "\\HS\n", "\\HE\n\\GS\n\\GE\n"),
    ("Title=a\n", "[Header]\n", "[Data]\n"),
    ("PMABBAAAA\n", "\n19\na\nb\n\n0\n0\n6\n\n5\n\n1\n", ""),
])
def test_no_shape_of_record_is_slow(request, unit, head, tail):
    capped = Capped(request, 512)
    capped.hoshi.write("odd", (head + filled(unit) + tail).encode(errors="surrogateescape"))
    for output in "odd.sgf", "odd.svg":
        capped.run("convert", "odd", output, status=0)


@pytest.mark.parametrize("unit", ["\r", "\u00a0", "\n;", "size=9\n", "[a]\n"])
def test_no_shape_of_config_is_slow(request, unit):
    capped = Capped(request)
    capped.hoshi.configure(filled(unit))
    capped.run(status=0)


def test_many_lines_of_openings_are_not_slow(request):
    capped = Capped(request, 256)
    capped.hoshi.write("blank", filled("\r\n", 4))
    assert "no opening" in capped.run(*MATCH, "--openings", "blank")
