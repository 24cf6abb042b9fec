"""
What release 0.2.0 stored opens whole, and what a later one stored is left alone.
tests/stored/README.md says how each file was made.
"""
# flake8: noqa: F811
import contextlib
import hashlib
import json
import re
import shutil
import socket
import sqlite3
from pathlib import Path
from subprocess import PIPE

import pytest

from events import event, rows_of  # noqa: F401
from fetch_stand_in import archive  # noqa: F401
from games import script, small_network  # noqa: F401
from harness import ROOT, needs_camera, wait_for
from igs_client import only_pandanet
from ogs_client import online
from ogs_stand_in import DAILY, password
from test_install import pytestmark as needs_installer
from test_web import reload, settings, status, visit  # noqa: F401
from web_session import get, needs_web

STORED = ROOT / "tests/stored/0.2.0"
DATA, STATE = "home/.local/share/hoshi", "home/.local/state/hoshi"
FEATURES = ["review", "rematch", "opening"]
LATER = '{"version": 2, "from": "the future"}'


def restore(hoshi, name, path, old="", new=""):
    """`old` is a port or a path, which differs in each run."""
    content = (STORED / name).read_bytes()
    assert old.encode() in content
    return hoshi.write(path, content.replace(old.encode(), new.encode()))


def stored_json(name):
    return json.loads((STORED / name).read_text())


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def assert_refused(hoshi, path, *args, **options):
    later = hoshi.write(path, LATER)
    said = hoshi.run(*args, status=1, **options).stderr
    assert later.name in said and "from a later Hoshi" in said
    assert later.read_text() == LATER


def sql(path, statement, *values):
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        database.execute(statement, values)


@pytest.fixture
def library(hoshi):
    """The file of paths. They are changed to where the games now are."""
    shutil.copytree(STORED / "library", hoshi.folder, dirs_exist_ok=True)
    sql("library.db.paths", "UPDATE paths SET path = ? || substr(path, 5)", str(hoshi.folder))
    return hoshi.folder / "library.db.paths"


def test_a_library(hoshi, library):
    listed = hoshi.json("index", "--list", "--library", "library.db")
    assert [(Path(each["path"]).name, each["own"], each["encoding"]) for each in listed] == [
        ("club", False, None), ("gbk.sgf", False, "GBK"), ("own.sgf", True, None)]
    done = hoshi.run("index", "--library", "library.db")
    assert "The library has 3 games" in done.stdout and "damaged" not in done.stderr
    found, = hoshi.json("find", "--list", "--at", "centre", "X", "--library", "library.db")
    assert {each["black"] for each in found["matches"]} == {"Ann", "碁", None}


def test_a_later_list_of_paths(hoshi, library):
    sql(library, "PRAGMA user_version = 2")
    before = library.read_bytes()
    for args in [], ["games"], ["--forget", "games/club"]:
        assert "a later Hoshi" in hoshi.run("index", *args, "--library=library.db", status=1).stderr
    assert library.read_bytes() == before


def test_an_exercise_history(hoshi):
    shutil.copytree(STORED / "history", "old")
    hoshi.env["TZ"] = "UTC"
    replies = hoshi.json("drill", "old/problems.sgf", "old/game.sgf", "--player", "Ann", "--all",
                         "--library", "old/library.db", "-c", "drill status; drill; drill; drill")
    days = {(drill["name"], drill["game"]): drill["due"]
            for drill in (reply["drill"] for reply in replies)}
    assert days == {("problems.sgf", 1): "2027-01-03", ("problems.sgf", 2): "2027-01-03",
                    ("problems.sgf", 3): None, ("game.sgf", 1): "2027-01-03"}


def test_a_review_with_its_analysis(hoshi):
    restore(hoshi, "game.sgf", "game.sgf")
    review = restore(hoshi, "game.review.sgf", "game.review.sgf")
    report, = hoshi.json("review", "game.sgf", "--engine", "gtp:./absent")
    assert report["visits"] == 9 * 12
    assert report["moves"][4]["loss"] == pytest.approx(0.68 + 13.58, abs=0.005)  # from its SBKS
    assert report["moves"][4]["best"] == "E7"
    assert review.read_bytes() == (STORED / review.name).read_bytes()

    done = hoshi.run("--json", "-c", "goto 4; view", review)
    best, _, third, _ = json.loads(done.stdout.splitlines()[1])["view"]["panels"]["analysis"][
        "candidates"]
    # KataGo's figures, from [3 454 -13 94 cefd] and [3 466 -4 90 cdfc] in the file.
    keys = "visits", "winrate", "lead", "prior", "pv"
    assert [best[key] for key in keys] == [3, 0.454, -0.13, 0.094, ["C5", "F6"]]
    assert [third[key] for key in keys] == [3, 0.466, -0.04, 0.09, ["C6", "F7"]]
    assert not done.stderr


def test_a_later_review_is_kept_as_a_backup(hoshi, small_network):
    restore(hoshi, "game.sgf", "game.sgf")
    later = restore(hoshi, "game.review.sgf", "game.review.sgf", "HORV[1:", "HORV[2:").read_bytes()
    said = hoshi.run("review", "game.sgf", "--visits", 1).stderr
    backup, = (path for path in hoshi.folder.glob("game.*") if path.read_bytes() == later)
    assert backup.name in said


def test_an_unfinished_review(hoshi, small_network):
    restore(hoshi, "game.sgf", "game.sgf")
    review = restore(hoshi, "unfinished.review.sgf", "game.review.sgf")
    assert "unfinished" in hoshi.run("-c", "state", review).stderr
    report, = hoshi.json("review", "game.sgf", "--engine-log", "log")
    asked = sum(map(int, re.findall(r'"maxVisits": ?(\d+)', Path("log").read_text())))
    assert 9 * 14 < report["visits"] <= 9 * 20
    assert report["visits"] - asked == 9 * 2 + 6  # the quick pass, and one more search


@only_pandanet
def test_an_account_on_igs(hoshi, igs):
    path = f"{STATE}/accounts/igs-{digest(igs.line.address)}.json"
    restore(hoshi, "igs-account.json", path).chmod(0o600)
    assert igs.script(user=None).do("lobby mine")["user"] == "alice"
    assert "alice-secret" in igs.line.sent


def test_an_account_on_ogs(hoshi, ogs):
    path = f"{STATE}/accounts/ogs-{digest(ogs.url)}.json"
    restore(hoshi, "ogs-account.json", path).chmod(0o600)
    ogs.grant("alice", "240b6af187e4d336bc0b79b1")
    assert hoshi.last("lobby mine", "online", "ogs", "--server", ogs.url)["user"] == "alice"
    assert_refused(hoshi, path, "online", "ogs", "--server", ogs.url, "-c", "lobby")


def test_an_online_game_is_never_overwritten(hoshi, ogs):
    stored = restore(hoshi, "online.sgf", f"{DATA}/online/ogs/2026-12-31-5001.sgf")
    game = ogs.new_game(time=DAILY)
    ogs.amend(game, {"start_time": 1798718400})  # noon on that day
    ogs.play(game, "E5 C3 G7 G3")
    online(hoshi, ogs, game, "-c", "state")
    info, state = hoshi.json("-c", "info; goto 3; state", stored)[::2]
    assert (info["info"]["black"], info["info"]["white"]) == ("alice", "bob")
    assert (state["board"][2], state["comment"]) == ("......X..", "mine")


def test_own_names(hoshi):
    restore(hoshi, "own-names.txt", f"{DATA}/own-names.txt")
    hoshi.run("index", hoshi.write("old.sgf", "(;PB[bob]PW[alice]RE[W+R];B[aa];W[bb])"))
    assert hoshi.json("stats")[0]["unreviewed"]["wins"] == 1


def test_own_names_are_written_with_their_version(hoshi, archive):
    hoshi.run("fetch", "ogs", "ann", "-o", "games", *archive.options)
    assert Path(DATA, "own-names.txt").read_text() == "# hoshi own names 1\nann\n"
    hoshi.run("index", hoshi.write("odd.sgf", "(;PB[# hoshi own names 1]PW[bob];B[aa])"))
    assert hoshi.json("stats")[0]["unreviewed"]["games"] == archive.games


def test_later_own_names(hoshi, archive, ogs):
    path = restore(hoshi, "own-names.txt", f"{DATA}/own-names.txt", "names 1\nalice", "names 2\nbo")
    later, refusal = path.read_bytes(), "own-names.txt is from a later Hoshi"
    assert refusal in hoshi.run("stats", status=1).stderr
    assert refusal in hoshi.run("fetch", "ogs", "ann", "--mine", *archive.options, status=1).stderr
    assert refusal in hoshi.run("online", "ogs", "--server", ogs.url, "--user", "alice",
                                stdin=password("alice")).stderr
    assert path.read_bytes() == later


def test_a_list_of_fetched_games(hoshi, archive):
    def fetch(folder):
        archive.requests.clear()
        done = hoshi.run("fetch", "ogs", "ann", "-o", folder, *archive.options)
        assert len(list(Path(folder).iterdir())) == archive.games
        return done.stderr, len(archive.asked("page="))

    archive.games, archive.page_size = 1, 2
    fetch("first")
    path, = (hoshi.folder / STATE).glob("fetch/*")  # its name depends on the port
    archive.games = 6
    restore(hoshi, "fetched-list", path)
    assert fetch("second")[1] == 1
    later = restore(hoshi, "fetched-list", path, "list 1", "list 2").read_text()
    said, pages = fetch("third")
    assert "from a later Hoshi" in said and pages == 3 and path.read_text() == later


@needs_web
def test_the_links_of_a_session(hoshi, web):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    restore(hoshi, "links.json", f"{STATE}/web/{port}.json")
    restore(hoshi, "picked-port.json", f"{STATE}/web/0.json", "38743", str(port))
    session, tokens = web(), stored_json("links.json")
    assert session.url.endswith(f":{port}/{tokens['play']}/")
    assert session.watch_url.endswith(f":{port}/{tokens['watch']}/")
    assert get(session.url).status == 200
    assert_refused(hoshi, f"{STATE}/web/0.json", "--web", 0, "-c", "web")


@pytest.fixture
def club(hoshi):
    """The settings of the stored event, whose files are now in place."""
    shutil.copytree(STORED / "event", hoshi.folder, dirs_exist_ok=True)
    return Path("club.event").read_text().split("\n", 2)[2]  # Event adds the first two lines


def test_an_event(hoshi, club, event):
    running = event(club.replace("0.5s", "60m"), "--only-page")
    assert stored_json("event/club/working/link.json")["token"] in running.organiser_url
    organiser, spectator = running.organiser(), running.spectator()
    for visitor in organiser, spectator:
        assert visitor.parts["event"]["round"] == 2
        assert visitor.games("round", "black", "white", "komi", "result", "recording") == [
            (1, "Zoë", "José", "6.5", "W+R", 1), (1, "Ann", "Bob", "0.5", "B+6.5", None),
            (2, "Ann", "José", None, None, None)]
    organiser.do("result", round=1, board="1", result="B+R")
    running.end()
    rows = rows_of((running.folder / "results.csv").read_bytes())
    assert [row["Result"] for row in rows] == ["B+R", "B+6.5", ""]
    # Without the list of what it wrote, Hoshi would take its files for edited and back them up.
    assert len(list(running.folder.glob("*.csv*"))) == 2
    game, = running.folder.glob("games/[!.]*")
    assert "RE[B+R]" in game.read_text()


@needs_web
@pytest.mark.parametrize("name", ["rounds.json", "link.json", "public.json", "written.json"])
def test_a_later_event(hoshi, club, name):
    assert_refused(hoshi, f"club/working/{name}", "event", "club.event", "--only-page")


@needs_camera
def test_a_bookmark_with_a_player(hoshi, rig):
    from cameras import lay, moves_of

    game = restore(hoshi, "recorded.sgf", "game.sgf")
    camera, moves = rig.camera(), moves_of(game)
    # The first bookmark is another camera's, so only the stored address leads to the game.
    hoshi.write(f"{STATE}/recorders/board.json", '{"version": 1, "camera": "other"}')
    mark = restore(hoshi, "bookmark.json", f"{STATE}/recorders/board+2.json", "file:///tmp/games",
                   hoshi.folder.as_uri())
    mark.write_text(mark.read_text().replace("http://127.0.0.1:41111", camera.url))
    lay(camera, *moves)
    recorder = rig.record(camera.url, "--no-speech", "--rotate", 0)
    recorder.hear("Going on from move 2")
    lay(camera, "B B8")
    recorder.hear("White plays")  # which only GNU Go can do
    recorder.stop()
    assert moves_of(game)[:3] == [*moves, "B B8"]
    mark.unlink()
    assert_refused(hoshi, f"{STATE}/recorders/board.json", "record", camera.url)


@needs_camera
def test_the_corners_of_a_camera(hoshi, rig):
    from cameras import lay

    camera = rig.camera()
    path = f"{STATE}/cameras/{digest(camera.url)}.json"
    restore(hoshi, "corners.json", path)
    recorder = rig.record(camera.url, "--no-speech")
    recorder.hear("I see a board")
    lay(camera, "B G7")
    recorder.hear("Black plays C7")  # the corners begin at the top right
    recorder.stop()
    assert_refused(hoshi, path, "record", camera.url)


@needs_camera
def test_the_places_of_boards(hoshi, rig):
    from cameras import Row
    from test_camera_boards import await_state, table

    row = Row(table(), table())
    row.hidden = {0}
    camera = rig.camera(table=row)
    run = "\n".join([camera.url, "", "all"])
    path = restore(hoshi, "places.json", f"{STATE}/boards/{digest(run)}.json")
    options = camera.url, "--all-boards", "--no-speech", "-o", "games/"
    recorder = rig.record(*options)
    assert recorder.hear("I see a board")["board"] == "2"
    await_state(hoshi, "following", "board-2")
    recorder.stop()

    path.write_text(LATER)
    with hoshi.start("record", *options, stdout=PIPE, stderr=PIPE, text=True) as later:
        try:
            assert any("I see a board" in line for line in later.stdout)
        finally:
            later.terminate()
        assert "from a later Hoshi" in later.communicate()[1]
    assert path.read_text() == LATER


@pytest.fixture
def rooms(hoshi, serve):
    shutil.copytree(STORED / "rooms", "server/rooms")
    return lambda **options: serve("--keep-days", 36500, **options)


def test_a_room_in_its_review(rooms):
    cat = rooms().join("review", role="watch", token="d0462f6fab3496e8f460d0c58024fc8e",
                       features=FEATURES)
    assert [cat.joined[key] for key in ("name", "holder", "round", "result", "allow_analysis")] == [
        "cat", "cat", 2, "B+R", True]
    review = cat.all("review")[0]
    assert (review["line"], review["comment"], review["marks"]) == (
        ["E5", "G7"], "Better ] 碁", {"C3": "triangle"})
    assert (cat.all("rematch")[0]["name"], cat.all("rematch")[0]["state"]) == ("bob", "offered")
    cat.do("go", command="first")


def test_a_room_in_its_opening_and_a_seat_that_was_swapped(hoshi, rooms):
    server = rooms()
    restore(hoshi, "seat.json", f"{STATE}/seats/UBDD13.json", "34949", str(server.port))
    bob = server.join("opening", token="2947bd7bd64d0a9c6a578ab183b84997", features=FEATURES)
    assert (bob.joined["role"], bob.joined["opening_state"]["offers"]) == ("black", ["G8"])
    bob.do("move", point="I9")
    # The same command line as before the swap finds the seat again, and picks a fifth move.
    hoshi.run("join", server.address, "opening", "--name", "ann", "--role", "black", "-c", "I9")
    bob.expect("move", number=5, color="B", point="I9")


def test_a_later_room_or_seat(hoshi, serve):
    room = hoshi.write("server/rooms/a.json", LATER.replace("from", "room"))
    server = serve()
    seat = restore(hoshi, "seat.json", f"{STATE}/seats/UBDD13.json", "34949", str(server.port))
    seat.write_text(later := seat.read_text().replace('"version": 1', '"version": 2'))
    hoshi.run("join", server.address, "opening", "--name", "ann", "-c", "who")
    server.stop()
    assert "a.json: not a room that this version" in server.log.read_text()
    assert (room.read_text(), seat.read_text()) == (LATER.replace("from", "room"), later)


def fill_storage(page, name):
    page.run("Object.assign(localStorage, arguments[0])", stored_json(name))


@needs_web
def test_a_seat_in_a_browser(rooms, phone):
    server = rooms(web=True)
    watcher, page = server.join("phone", role="watch"), phone(server.url)
    fill_storage(page, "browser-rooms.json")
    page.run("location.hash = 'phone'")
    page.reload()
    page.see("Your move")
    page.play("G7")
    watcher.expect("move", number=3, point="G7")


def test_the_static_pages_game(visit):
    page = visit()
    fill_storage(page, "browser-static.json")
    reload(page)
    assert settings(page) == ["Renju", "13", "", "2"]
    status(page, "Move 2 of 3. Black to play")
    page.press("Next move")
    page.see_stones({"G7": "B", "H8": "W", "A1": "B"})


def test_an_opening(hoshi):
    state, info = hoshi.json("-c", "state; info", restore(hoshi, "opening.sgf", "game.sgf"),
                             "--black", "human")
    assert [state["opening"][key] for key in ("turn", "task", "offers")] == ["B", "offer", ["A1"]]
    assert (info["info"]["black"], info["info"]["white"]) == ("bob", "ann")
    assert "opening" not in hoshi.last("B1; A1; O15; state", "game.sgf", "--black", "human")


def test_a_later_opening_rule(hoshi):
    restore(hoshi, "opening.sgf", "game.sgf", "soosyrv8", "later")
    assert "opening rule is unknown" in hoshi.run("-c", "save out.sgf", "game.sgf").stderr
    assert Path("out.sgf").read_text() == Path("game.sgf").read_text()


def test_an_autosave_in_a_swap2(hoshi):
    game = restore(hoshi, "swap2.sgf", "swap2.sgf")
    restore(hoshi, "autosave.sgf", f"{DATA}/autosave/game.sgf", "file:///tmp/games",
            hoshi.folder.as_uri())
    hoshi.run("--resume", "-c", "A1; A2; choose black; save")
    assert hoshi.last("last; state", game)["move"] == 5
    assert list(hoshi.folder.glob("swap2*")) == [game]  # it is known to be unchanged, so no backup


def test_the_choices_of_the_dialog(hoshi, terminal):
    restore(hoshi, "new-game", f"{STATE}/new-game")
    terminal(size=(100, 30)).see("Renju", "15x15", "Taraguchi-10")


def test_choices_are_written_with_their_version(hoshi, terminal):
    screen = terminal(size=(100, 30))
    screen.see("New game")
    screen.keys("Enter")
    path = wait_for(lambda: list(hoshi.folder.glob(f"{STATE}/new-game")))[0]
    assert path.read_text().startswith("version = 1\ngame = go\nsize = 9\n")


def test_later_choices(hoshi, terminal):
    path = restore(hoshi, "new-game", f"{STATE}/new-game", "version = 1", "version = 2")
    later, screen = path.read_bytes(), terminal(size=(200, 30))
    assert "Renju" not in screen.see("New game", "9x9")
    screen.keys("Enter")
    screen.see("Move 0", "later")
    assert path.read_bytes() == later


@needs_installer
def test_an_installed_katago(hoshi, katago, small_network):
    for line in (STORED / "installed.txt").read_text().splitlines():
        kind, name, *target = line.split()
        path = hoshi.folder / DATA / name
        if kind == "l":
            path.symlink_to(*target)
        elif kind == "d":
            path.mkdir()
        elif path.name == "AppRun":
            script(hoshi, path, f'exec {katago} "$@"')
        else:
            hoshi.write(path, Path(small_network).read_bytes() if "small" in name else "")
    del hoshi.env["HOSHI_KATAGO"], hoshi.env["HOSHI_KATAGO_MODEL"]
    assert hoshi.json("install")[0]["human"].endswith("networks/b18c384nbt-humanv0.bin.gz")
    assert hoshi.last("genmove", "--engine", "katago", "--size", 9, "--visits", 2)["ok"]
