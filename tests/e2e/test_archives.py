"""Records in archives, and the folders that hold them."""
import gzip
import io
import json
import os
import subprocess
import tarfile
import zipfile

import pytest

from capped import Capped
from harness import HOSHI, ROOT, SANITIZED, built_with

needs_archives = pytest.mark.skipif(not built_with("archives"), reason="built --without-archives")
ANN, BO = "(;SZ[9]PB[Ann];B[cc];W[gg])\n", "(;SZ[9]PB[Bo];B[ee])\n"
CLUB = [("club/1.sgf", ANN), ("club/2.sgf", BO)]


def zip_of(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return packed.getvalue()


def tar_of(files, compression=""):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
        for name, content in files:
            entry = tarfile.TarInfo(name)
            entry.size = len(content.encode())
            archive.addfile(entry, io.BytesIO(content.encode()))
    return packed.getvalue()


def described(hoshi, *paths, status=0):
    return [(each["file"], each.get("black")) for each in hoshi.json("info", *paths, status=status)]


def tree(hoshi):
    return {str(path.relative_to(hoshi.folder)) for path in hoshi.folder.rglob("*.sgf*")}


@needs_archives
@pytest.mark.parametrize("name, content", [
    ("g.zip", zip_of(CLUB)), ("G.ZIP", zip_of(CLUB, zipfile.ZIP_BZIP2)), ("g.tar", tar_of(CLUB)),
    ("g.tgz", tar_of(CLUB, "gz")), ("g.tar.bz2", tar_of(CLUB, "bz2")),
    ("g.tar.xz", tar_of(CLUB, "xz")),
    ("g.7z", (ROOT / "tests/fuzz/inputs/record/games.7z").read_bytes()),
], ids=range(7))
def test_an_archive_stands_for_its_records(hoshi, name, content):
    hoshi.write(f"in/{name}", content)
    hoshi.write("download", content)
    for path, archive in ("in", f"in/{name}"), ("download", "download"):
        assert described(hoshi, path) == [(f"{archive}/club/1.sgf", "Ann"),
                                          (f"{archive}/club/2.sgf", "Bo")]
    assert described(hoshi, "download/club/2.sgf", "download/club/1.sgf") == [
        ("download/club/2.sgf", "Bo"), ("download/club/1.sgf", "Ann")]
    assert "PB[Bo]" in hoshi.run("convert", "download", "-", "--pick", 2).stdout
    assert tree(hoshi) == set()


@needs_archives
def test_a_compressed_record_and_an_archive_on_stdin(hoshi):
    hoshi.write("in/a.sgf.gz", gzip.compress(ANN.encode()))
    hoshi.write("in/notes.txt.gz", gzip.compress(b"no game"))
    hoshi.write("in/photos.zip", zip_of([("1.jpg", "x")]))
    assert described(hoshi, "in") == [("in/a.sgf.gz/a.sgf", "Ann")]
    assert "the archive holds no records" in hoshi.run("info", "in/photos.zip", status=1).stderr
    piped = subprocess.run([HOSHI, "info", "--all", "--json", "-"], input=zip_of(CLUB),
                           env=hoshi.env,
                           capture_output=True, check=True)
    assert [json.loads(line)["black"] for line in piped.stdout.splitlines()] == ["Ann", "Bo"]


@needs_archives
def test_a_bad_entry_does_not_stop_the_others(hoshi):
    files = [("junk.sgf", "no game"), ("broken.sgf", ANN * 50), ("inner.zip", zip_of(CLUB)),
             ("__MACOSX/._1.sgf", "\0\5"), ("read me.txt", "hello"), ("棋譜.sgf", BO)]
    content = bytearray(zip_of(files))
    content[content.index(b"broken.sgf") + len("broken.sgf")] = 0xff
    hoshi.write("g.zip", bytes(content))
    hoshi.env["LC_ALL"] = "C"
    assert described(hoshi, "g.zip", status=1) == [
        ("g.zip/junk.sgf", None), ("g.zip/broken.sgf", None), ("g.zip/inner.zip", None),
        ("g.zip/棋譜.sgf", "Bo")]
    hoshi.run("convert", "g.zip", "-o", "out", status=1)
    assert tree(hoshi) == {"out/棋譜.sgf"}
    done = hoshi.run("convert", "g.zip", "-", status=1)
    assert "PB[Bo]" in done.stdout and "broken.sgf: cannot be unpacked" in done.stderr


@needs_archives
@pytest.mark.parametrize("pack", [zip_of, tar_of])
def test_a_cut_off_archive_gives_what_it_has_and_fails(hoshi, pack):
    content = pack(CLUB)
    hoshi.write("cut", content[:content.index(b"club/2.sgf") + 14])
    found = described(hoshi, "cut", status=1)
    assert found[0] == ("cut/club/1.sgf", "Ann") and found[-1][1] is None
    assert "no such file" in hoshi.run(hoshi.write("whole", content).name + "/3.sgf",
                                       status=1).stderr


@needs_archives
def test_a_review_goes_beside_the_archive_whatever_the_names(hoshi):
    hoshi.write("in/g.tar.gz",
                tar_of([("../../1.sgf", ANN), ("/1.sgf", BO), ("a\\2.sgf", BO)], "gz"))
    for _ in range(2):
        reviews = hoshi.json("review", "in", "--visits", 1)
        assert len(reviews) == 3
    assert tree(hoshi) == {"in/g/1.review.sgf", "in/g/1-2.review.sgf", "in/g/a/2.review.sgf"}


@needs_archives
def test_an_archive_is_never_replaced(hoshi):
    content = zip_of(CLUB)
    archive = hoshi.write("games.sgf", content)
    hoshi.write("a.sgf", ANN)
    for path in "games.sgf", "games.sgf/club/1.sgf":
        assert "no file yet" in hoshi.run(path, "-c", "A1; save", status=1).stderr
    for words in ["-c", "save --force games.sgf"], ["convert", "a.sgf", "games.sgf", "--force"]:
        assert "is an archive" in hoshi.run(*words, status=1).stderr
    assert archive.read_bytes() == content


@needs_archives
def test_the_list_opens_a_game_of_an_archive(hoshi, terminal):
    hoshi.write("g.zip",
                zip_of([*CLUB, ("3.sgf", "junk"), ("4.sgf", "(;PB[Cy])(;PB[Di]C[Found])")]))
    screen = terminal("g.zip")
    screen.see("Ann", "Bo", "3.sgf (unreadable)", "5 of 5")
    screen.type("/Di\r\r")
    screen.see("Found")


@needs_archives
def test_many_entries_are_unpacked_once(request):
    capped, count = Capped(request), 2000 if SANITIZED else 10_000
    capped.hoshi.write("g.tgz", tar_of([(f"{number}.sgf", ANN) for number in range(count)], "gz"))
    assert capped.run("info", "g.tgz", status=0).count("Ann vs") == count
    names = [f"g.tgz/{number}.sgf" for number in range(0, count, 5)]
    assert capped.run("info", *names, status=0).count("Ann vs") == len(names)


def test_an_unreadable_folder_does_not_stop_the_others(hoshi):
    for name in "disk/a/1.sgf", "disk/lost/2.sgf", "disk/z.sgf":
        hoshi.write(name, ANN)
    (hoshi.folder / "disk/lost").chmod(0)
    # Root reads any folder unless it gives up these rights.
    mortal = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    for words in ["info"], ["convert", "-o", "out"]:
        done = subprocess.run([*mortal, HOSHI, *words, "--json", "disk"], env=hoshi.env,
                              capture_output=True, text=True)
        outcomes = {each["file"]: "error" in each
                    for each in map(json.loads, done.stdout.splitlines())}
        assert outcomes == {"disk/a/1.sgf": False, "disk/lost": True, "disk/z.sgf": False}
        assert done.returncode == 1 and "disk/lost: Permission denied" in done.stderr
    (hoshi.folder / "disk/lost").chmod(0o700)


def test_the_list_and_info_follow_a_linked_folder_once(hoshi, terminal):
    hoshi.write("mine/1.sgf", ANN)
    hoshi.write("theirs/2.sgf", BO)
    links = {"mine/a": "../theirs", "mine/b": "../theirs", "theirs/back": "../mine"}
    for name, target in links.items():
        (hoshi.folder / name).symlink_to(target)
    assert described(hoshi, "mine") == [("mine/1.sgf", "Ann"), ("mine/a/2.sgf", "Bo")]
    terminal("mine").see("Ann", "Bo", "2 of 2 games")


@needs_archives
def test_an_encrypted_game_fails_a_conversion_and_the_rest_is_written(hoshi):
    packed = bytearray(zip_of(CLUB))
    packed[6] |= 1  # the flag for encryption, in both of the first file's headers
    packed[packed.index(b"PK\1\2") + 8] |= 1
    hoshi.write("g.zip", bytes(packed))
    said = hoshi.run("convert", "g.zip", "all.sgf", status=1).stderr
    assert "club/1.sgf" in said and "Passphrase" in said
    assert described(hoshi, "all.sgf") == [("all.sgf", "Bo")]


@needs_archives
@pytest.mark.parametrize("charset, name", [
    ("gbk", "第三届中国围棋名人战/决赛第一局.sgf"), ("cp932", "十段戦の棋譜/予選の第一局.sgf"),
    ("cp932", "十段戦の予選.sgf"), ("cp949", "한국바둑리그/결승 제1국.sgf"),
], ids=range(4))
def test_the_charset_of_a_name_in_a_zip_is_guessed(hoshi, charset, name):
    written = name.encode(charset)
    stand_in = b"n" * len(written)  # zipfile itself writes only ASCII and UTF-8
    hoshi.write("g.zip", zip_of([(stand_in.decode(), ANN)]).replace(stand_in, written))
    assert described(hoshi, "g.zip") == described(hoshi, f"g.zip/{name}") == [
        (f"g.zip/{name}", "Ann")]
