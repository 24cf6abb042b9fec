"""The cases of test_limits.py for records, archives and the library."""
import gzip

from capped import MIB, passes, tar_header


@passes("a record file", mib=600)
def record_file(capped):
    assert "256 MiB" in capped.run("info", capped.sparse(256))
    return capped.run("info", "/dev/zero")


@passes("a file of OGS's JSON")
def ogs_json(capped):
    return capped.run("info", capped.hoshi.write("a.json", '{"initial_player":' + " " * 16 * MIB))


@passes("a value of another program's analysis")
def foreign_analysis(capped):
    return capped.run("-c", "state", capped.hoshi.write("a.sgf", f"(;LZ[{'1 ' * MIB}])"), status=0)


@passes("moves in a text diagram", says="is past 1000")
def diagram_moves(capped):
    assert "past" not in capped.run("info", "-", stdin="$$ . . 1000\n$$ . . .\n", status=0)
    return capped.run("info", "-", stdin="$$ . . 1001\n$$ . . .\n", status=0)


@passes("the first number of a text diagram")
def diagram_first_number(capped):
    return capped.run("info", "-", stdin="$$Bm1000001\n$$ . . 1\n$$ . . .\n", status=0)


@passes("stones put down or taken off in a game in the library")
def changes_in_library(capped):
    fill_and_clear = ";AB[aa:yy];AE[aa:yy]"  # 1,250 changes
    capped.run("index", capped.hoshi.write("a.sgf", f"(;SZ[25]{fill_and_clear * 800})"), status=0)
    return capped.run("index", capped.hoshi.write("b.sgf", f"(;SZ[25]{fill_and_clear * 30_000})"))


@passes("rows of a pattern, and points in a row")
def pattern_size(capped):
    assert "25" in capped.run("find", "." * 26, status=2)
    return capped.run("find", "./" * 26, status=2)


@passes("matches that a search lists")
def listed_matches(capped):
    capped.run("index", capped.hoshi.write("many.sgf", "(;SZ[25])" * 3781), status=0)
    search = "find", "--with-duplicates", "--at", "centre", "*"
    assert "2000149 hits" in capped.run(*search, status=0)
    return capped.run(*search, "--list")


@passes("entries in an archive", needs="archives")
def archive_entries(capped):
    many = gzip.compress(tar_header("a", 0) * 1000) * 501
    return capped.run("info", capped.hoshi.write("many", many))


@passes("an archive, unpacked", needs="archives", mib=600)
def archive_size(capped):
    bomb = gzip.compress(b"x" * MIB) * 257
    assert "256 MiB" in capped.run("info", capped.hoshi.write("bomb", bomb))
    huge = gzip.compress(tar_header("a", 4097 * MIB))
    return capped.run("info", capped.hoshi.write("huge", huge))


@passes("a name in an archive", says="entry-2 (its name is over the limit of 4095 bytes)",
        needs="archives")
def archive_name(capped):
    files = (tar_header(name, 8) + b"(;B[aa])".ljust(512, b"\0")
             for name in ("a" * 4091 + ".sgf", "b" * 4092 + ".sgf"))
    listed = capped.run("info", capped.hoshi.write("long.tar", b"".join(files)), status=0)
    assert "a" * 4091 in listed
    return listed


@passes("nodes in a record", mib=800)
def nodes(capped):
    return capped.run("info", "-", stdin="(" + ";" * 10_000_001 + ")")


@passes("problems in a drill", mib=256)
def problems(capped):
    return capped.run("drill", "-",
                      stdin="".join(f"(;SZ[5]DT[{i}]AW[aa];B[bb])" for i in range(100_001)))


@passes("parentheses open at once", mib=256)
def parentheses(capped):
    return capped.run("info", "-", stdin="(;" + "(" * 10_000_001)


@passes("a move number that `MN` sets")
def stated_number(capped):
    def shown(number):
        return capped.run(capped.hoshi.write("a.sgf", f"(;B[aa];W[bb]MN[{number}])"), "-c",
                          "last; show", status=0)
    assert "Move 1000000," in (said := shown(1000000)) and "MN" not in said
    assert "Move 2," in (said := shown(1000001))
    return said


@passes("warnings for one file", says="and 50 more")
def warnings(capped):
    return capped.run("info", "-", stdin="(;" + ";B[zz]" * 150 + ")", status=0)


@passes("lines of a Go board")
def go_board(capped):
    return capped.run("info", "-", stdin="(;SZ[26])")


@passes("lines of a five-in-a-row board")
def gomoku_board(capped):
    return capped.run("--game", "gomoku", "--size", 23, status=2)
