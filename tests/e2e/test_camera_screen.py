"""The camera on the screen, at first hand and through `hoshi attach`."""
import re

import pytest

from cameras import Table, cv2, lay, moves_of
from harness import wait_for


def corner_one(text):
    """Its row and column in the picture."""
    rows = text.splitlines()[:-1]
    return next(((y, row.index("1")) for y, row in enumerate(rows) if re.search("▀1▀", row)), None)


@pytest.mark.parametrize("attached", [False, True])
def test_picture_corners_turning_and_snapshot(hoshi, rig, terminal, attached):
    camera = rig.camera()
    if attached:
        rig.record(camera.url).hear("I see a board")
    screen = terminal(*["attach"] if attached else
                      ["--camera", camera.url, "--black", "camera", "--white", "camera",
                       "--interval", 0.05], env={"TERM": "xterm-256color"})
    screen.see("Camera: following", "▀" * 20)
    lay(camera, "B G7")
    screen.see("Move 1: B G7")
    screen.type("@")
    screen.see("Move 1: B G3")
    lay(camera, "W C7")
    screen.see("Move 2: W G7")

    screen.command("snapshot board.png")
    wait_for((hoshi.folder / "board.png").exists)
    picture = cv2.imread("board.png", cv2.IMREAD_GRAYSCALE)
    assert picture.shape == (480, 480)
    assert picture[7 * 48, 7 * 48 + 14] < 90 and picture[3 * 48, 7 * 48 + 14] > 150

    screen.type("V")
    before = corner_one(screen.until(lambda text: "Corner 1" in text and corner_one(text)))
    screen.type("L")
    screen.until(lambda text: (corner_one(text) or before)[1] > before[1])
    screen.type("f")
    screen.until(lambda text: corner_one(text) == before)
    screen.type("\t")
    screen.see("Corner 2")
    screen.type("\r")
    screen.see("Move 2: W G7")
    lay(camera, "B E5")
    screen.see("Move 3: B E5")
    screen.type("vv")
    screen.until(lambda text: "▀" not in text)
    camera.fault = "off"
    screen.see("Camera: lost")


def test_brown_lines_do_not_turn_pink_in_256_colours(rig, terminal):
    camera = rig.camera(table=Table(seed=1))
    screen = terminal("--camera", camera.url, "--black", "camera", "--white", "camera",
                      env={"TERM": "xterm-256color"}, size=(120, 50))
    screen.see("Camera: following", "▀" * 20)
    colors = re.findall(r"[34]8;5;(\d+)m", screen.text(colors=True))
    assert 10 * (colors.count("95") + colors.count("131")) < len(colors)


def test_a_reader_that_stops_never_stalls_recording(hoshi, rig, background):
    camera = rig.camera()
    recorder = background("record", camera.url, "-o", "game.sgf", "--interval", 0.05)
    assert "I see a board" in recorder.stdout.readline()
    hoshi.run("send", "; ".join(["C3; takeback"] * 3000))  # more lines than two pipes hold
    lay(camera, "B E5")
    wait_for(lambda: moves_of(hoshi.folder / "game.sgf") == ["B E5"])
