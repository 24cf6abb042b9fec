"""Playing at the board: against KataGo, a friend, a GTP controller and a room."""
import json

import pytest

from cameras import COLUMNS, Esp32, Table, lay, moves_of
from games import script, small_network  # noqa: F401
from harness import PATIENCE, wait_for


def sign(camera, recorder, color, *points):
    camera.table.put(color, *points)
    camera.show()
    recorder.hear("Take them off")
    camera.table.lift(*points)
    camera.show()


def free_points(table, count):
    """Side by side, and away from every stone."""
    row = min(range(9), key=lambda y: table.stones[y, :count].any())
    return [f"{column}{9 - row}" for column in "ABCD"[:count]]


@pytest.mark.usefixtures("small_network")
def test_an_evening_against_katago(hoshi, rig):
    script(hoshi, "bin/espeak-ng", 'echo "$*" >>"$HOME/spoken"; exec /usr/bin/espeak-ng "$@"')
    hoshi.env["PATH"] = f"{hoshi.folder}/bin:{hoshi.env['PATH']}"
    camera = rig.camera(Esp32, Table(quarters=2))
    table, saved, game = camera.table, hoshi.folder / "game.sgf", []
    args = [camera.url, "-o", saved, "--white", "katago", "--visits", 2, "--time", "30m",
            "--sound-device", "null"]

    def move():
        point = next(each for each in "E5 G7 G3 E3 E7 G5 F4 F6 H4 H6 H2 H8 F2 F8".split()
                     if not table.stones[table.place(each)])
        game.append(f"B {point}")
        lay(camera, game[-1])

    def reply():
        game.append(f"W {recorder.hear('White plays')['point']}")
        return game[-1]

    recorder = rig.record(*args)
    recorder.hear("Put a stone on the corner nearest your left hand")
    assert camera.size == (800, 600)
    lay(camera, "B A1")
    recorder.hear("That is A1")
    table.lift("A1")
    camera.show()
    recorder.hear("Ready")

    move()
    point = reply().split()[1]
    recorder.hear(f"White played {point}")
    lay(camera, "W J1")
    recorder.hear(f"That stone is on J1. It belongs on {point}")
    table.lift("J1")
    lay(camera, game[-1])

    for fault in "refuse", "stall":
        camera.fault = fault
        move()
        recorder.hear("Using stills")
        lay(camera, reply())
        camera.fault = None
        recorder.hear("The stream is back")

    move()
    reply()
    wait_for(lambda: moves_of(saved) == game)
    recorder.kill()
    lay(camera, game[-1])
    move()
    recorder = rig.record(*args)
    recorder.hear("Going on from move 8")
    lay(camera, reply())

    sign(camera, recorder, "B", *free_points(table, 3))
    recorder.hear("As it stands: (Black|White) wins by")
    sign(camera, recorder, "B", *free_points(table, 4))
    recorder.hear("White wins by resignation")
    table.stones[:] = 0
    camera.show()
    recorder.hear("A new game begins")
    lay(camera, "B C4")
    recorder.hear("2. White plays")
    recorder.stop()

    assert moves_of(saved) == game
    assert "RE[W+R]" in saved.read_text() and saved.read_text().count("BL[") == 5
    assert moves_of(hoshi.folder / "game-2.sgf")[0] == "B C4"
    spoken = (hoshi.home / "spoken").read_text()
    assert f"White plays {point}" in spoken and "left hand" in spoken
    assert "Black plays" not in spoken


@pytest.mark.usefixtures("small_network")
def test_friends_pass_and_hear_the_result(hoshi, rig):
    camera = rig.camera()
    recorder = rig.record(camera.url, "-o", "game.sgf", "--visits", 2)
    recorder.hear("I see a board of 9 lines")
    for move in "B E5", "W C3", "B C4", "W G3":
        lay(camera, move)
        recorder.hear(f"plays {move[2:]}")
    camera.table.lift("G3")
    camera.show()
    recorder.hear("Taken back to move 3")
    sign(camera, recorder, "W", "A9", "B9")
    recorder.hear("White passes")
    sign(camera, recorder, "B", "A9", "B9")
    result = recorder.hear("wins by")["result"]
    recorder.stop()
    assert moves_of(hoshi.folder / "game.sgf") == ["B E5", "W C3", "B C4", "W pass", "B pass"]
    assert hoshi.json("info", "game.sgf")[0]["result"] == result


def test_captured_stones_are_asked_for(hoshi, rig):
    camera = rig.camera()
    hoshi.write("replies", "A2\nB1\n")
    engine = script(hoshi, "engine", """exec 3<replies
while read -r command rest; do
  case $command in genmove) read -r point <&3; echo "= $point";; *) echo "= ";; esac; echo
done""")
    recorder = rig.record(camera.url, "--white", f"gtp:{engine}", "--rotate", 0)
    recorder.hear("I see a board")
    lay(camera, "B A1")
    recorder.hear("White plays A2")
    lay(camera, "W A2", "B E5")
    recorder.hear("White plays B1 and captures 1 stone")
    camera.table.put("W", "B1")
    camera.show()
    recorder.hear("Take off the black stone at A1")
    assert hoshi.json("send", "camera")[0]["lights"] == [{"x": 0, "y": 8, "kind": "remove"}]


def test_a_person_overrules_the_camera(hoshi, rig):
    camera = rig.camera()
    recorder = rig.record(camera.url, "-o", "game.sgf")
    recorder.hear("I see a board")
    lay(camera, "B E5")
    recorder.hear("plays E5")
    lay(camera, "W C3")
    recorder.hear("plays C3")
    hoshi.run("send", "relocate C3 C4; G7")
    lay(camera, "B G7", "W G3")
    recorder.hear("plays G3")
    hoshi.run("send", "takeback; C7")
    lay(camera, "W C7", "B E2")
    recorder.hear("plays E2")
    # Until the move is on disk, `quit` asks first.
    wait_for(lambda: not hoshi.json("send", "view")[0]["view"]["status"]["unsaved"])
    hoshi.run("send", "quit")
    assert recorder.process.wait(PATIENCE) == 0
    assert moves_of(hoshi.folder / "game.sgf") == ["B E5", "W C4", "B G7", "W C7", "B E2"]


@pytest.mark.parametrize("cleared", [False, True])
def test_a_restart_goes_on_only_if_the_board_holds_the_game(hoshi, rig, cleared):
    camera = rig.camera()
    recorder = rig.record(camera.url, "-o", "game.sgf")
    recorder.hear("I see a board")
    lay(camera, "B E4", "W C3")
    recorder.hear("plays C3")
    recorder.stop()
    if cleared:
        camera.table.lift("E4", "C3")
    lay(camera, "B G7")
    recorder = rig.record(camera.url, "-o", "game.sgf")
    recorder.hear("plays G7")
    recorder.stop()
    assert [moves_of(hoshi.folder / name) for name in ("game.sgf", "game-2.sgf")] == (
        [["B E4", "W C3"], ["B G7"]] if cleared else [["B E4", "W C3", "B G7"], []])


@pytest.mark.parametrize("played", [["B C3"], []])
def test_recorders_with_no_name_each_go_on_with_their_own_game(hoshi, rig, played):
    cameras = {"a.sgf": rig.camera(), "b.sgf": rig.camera()}
    games = {"a.sgf": ["B E4", "W G3"], "b.sgf": played}

    def record(moves):
        """Starts a recorder for each file in that order, plays its moves, and stops them all."""
        recorders = []
        for name in moves:
            recorders.append(rig.record(cameras[name].url, "-o", name))
            recorders[-1].hear("I see a board")
            lay(cameras[name], *moves[name])
            for move in moves[name]:
                recorders[-1].hear(f"plays {move[2:]}")
        for recorder in recorders:
            recorder.stop()

    record(games)
    later = {"b.sgf": ["W F7" if played else "B F7"], "a.sgf": ["B C7"]}
    record(later)
    assert {path.name: moves_of(path) for path in hoshi.folder.glob("*.sgf")} == {
        name: games[name] + later[name] for name in games}


def test_a_game_goes_on_when_its_camera_has_another_address(hoshi, rig):
    before = rig.camera()
    recorder = rig.record(before.url, "-o", "game.sgf")
    recorder.hear("I see a board")
    lay(before, "B E4", "W C3")
    recorder.hear("plays C3")
    recorder.stop()
    after = rig.camera(table=before.table)
    lay(after, "B G7")
    recorder = rig.record(after.url, "-o", "game.sgf")
    recorder.hear("plays G7")
    recorder.stop()
    assert moves_of(hoshi.folder / "game.sgf") == ["B E4", "W C3", "B G7"]


def test_the_camera_answers_a_gtp_controller(hoshi, rig, background):
    camera = rig.camera()
    engine = background("gtp", "--player", "camera", "--camera", camera.url, "--rotate", 0,
                        "--interval", 0.05)

    def ask(line, *moves):
        print(line, file=engine.stdin, flush=True)
        lay(camera, *moves)
        return (engine.stdout.readline() + engine.stdout.readline()).strip()

    assert [ask("boardsize 9"), ask("clear_board")] == ["=", "="]
    assert ask("genmove b", "B E5") == "= E5"
    assert ask("play w C3", "W C3", "B G7") == "="
    assert ask("genmove b") == "= G7"


def test_the_camera_takes_a_seat_in_a_room(hoshi, rig, serve, background):
    camera, server = rig.camera(), serve()
    seated = background("join", server.address, "club", "--black", "camera", "--size", 9,
                        "--camera", camera.url, "--rotate", 0, "--interval", 0.05, "--json",
                        "-c", "who; wait 3; state")
    assert json.loads(seated.stdout.readline())["ok"]
    lay(camera, "B E5")
    hoshi.run("join", server.address, "club", "-c", "C3")
    lay(camera, "W C3", "B G7")
    assert json.loads(seated.communicate(timeout=PATIENCE)[0].splitlines()[-1])["move"] == 3


def test_a_recorder_shares_its_games_with_a_server_that_starts_late(hoshi, rig, serve):
    server = serve()
    server.kill()
    camera = rig.camera()
    recorder = rig.record(camera.url, "--share", f"{server.address}/club", "-o", "game.sgf",
                          "--no-speech")
    recorder.hear("I see a board")
    lay(camera, "B E5")
    recorder.hear("Black plays E5")
    server.start()
    recorder.hear("The game is relayed again")
    spectator = server.join(role="watch")

    def see(*stones):
        def is_shown():
            board = hoshi.last("state", "join", server.address, "club", "--role=watch")["board"]
            return [f"{'BW'['XO'.index(stone)]} {COLUMNS[x]}{9 - y}" for y, row in enumerate(board)
                    for x, stone in enumerate(row) if stone != "."] == list(stones)
        wait_for(is_shown, recorder.log)

    see("B E5")
    lay(camera, "W C3")
    spectator.expect("move", number=2, color="W", point="C3")
    camera.table.lift("C3")
    lay(camera, "W G7")
    see("W G7", "B E5")
    hoshi.run("send", "resign")
    spectator.expect("end", result="W+R")
    camera.table.lift("E5", "G7")
    camera.show()
    see()
    lay(camera, "B D4")
    see("B D4")
    recorder.stop()
    assert [moves_of(path) for path in server.games()] == [["B E5", "W G7"]]
    assert moves_of(hoshi.folder / "game.sgf") == ["B E5", "W G7"]
