"""hoshi-cursor, by the pixels of a real X server. The board and its camera are drawn."""
import json
import re
import signal
import subprocess

import cv2
import numpy as np
import pytest

from harness import PATIENCE, ROOT, built_with, fake_engine, needs_camera
from pictures import position
from underlight import (CALIBRATION, CURSOR, GLOWS, HEIGHT, SQUARE, WIDTH, Monitor, Room, grid_to,
                        project)

pytestmark = pytest.mark.skipif(not built_with("cursor"), reason="built --without-cursor")

ASKEW = [[212, 74], [633, 103], [602, 547], [181, 518]]
TOO_WIDE = [[60, 100], [740, 100], [740, 500], [60, 500]]  # for any board


def calibration(corners, screen=(WIDTH, HEIGHT)):
    return json.dumps({"version": 1, "screen": screen, "corners": corners, "rotate": 0})


@pytest.fixture(scope="module")
def monitor(tmp_path_factory):
    started = Monitor(tmp_path_factory.mktemp("monitor"))
    yield started
    started.close()


@pytest.fixture
def room(hoshi, monitor, tmp_path_factory):
    made = Room(hoshi, monitor, tmp_path_factory.mktemp("r"))
    yield made
    made.close()


@pytest.fixture
def lit_room(room):
    """Calibrated, with no camera, and with Black's stone at C7."""
    room.hoshi.write(CALIBRATION, calibration(SQUARE))
    room.start_hoshi()
    room.start_cursor()
    room.hear("Connected")
    room.send("C7")
    room.see("C7")
    return room


def run_cursor(hoshi, *args, status):
    done = subprocess.run([CURSOR, *args], env=hoshi.env, cwd=hoshi.folder, capture_output=True,
                          text=True, timeout=PATIENCE)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def test_with_no_camera_the_last_move_is_lit(lit_room):
    assert set(map(tuple, lit_room.monitor.pixels()[150:250, 250:350].reshape(-1, 3))) == {
        (0, 0, 0), (255, 0, 255)}
    lit_room.see_shapes(C7="black")
    lit_room.send("J1")
    lit_room.see("J1")
    lit_room.see_shapes(C7=None, J1="white")
    lit_room.send("takeback")
    lit_room.see("C7")
    lit_room.send("pass")
    lit_room.see_dark()


def test_the_cursor_of_an_attached_screen_is_lit_for_a_while(lit_room, terminal):
    screen = terminal("attach")
    screen.see("Move 1")
    screen.keys("j", "j", "l")
    names = [x + y for x in "ABCDEFGHJ" for y in "123456789"]
    lit_room.until(lambda: "cursor" in map(lit_room.shape_at, names))
    lit_room.see("C7")


def test_it_waits_for_hoshi_and_outlasts_it(room):
    room.corners = [[150, 80], [640, 120], [600, 500], [210, 540]]  # in perspective
    room.hoshi.write(CALIBRATION, calibration(room.corners))
    room.start_cursor()
    room.hear("Waiting: no 'hoshi record'")
    for visit, point in enumerate(["G3", "B8"]):
        running = room.start_hoshi()
        room.hear("Connected", visit + 1)
        room.send(point)
        room.see(point, within=1)
        running.send_signal(signal.SIGKILL)
        room.see_dark()


def test_arrows_nudge_by_one_pixel_and_that_is_kept(lit_room):
    before = lit_room.monitor.lit()
    lit_room.monitor.do("key", "Right", "Right", "Left", "shift+Down", "Up")
    after = np.roll(before, (19, 1), (0, 1))
    lit_room.until(lambda: (lit_room.monitor.lit() == after).all())
    lit_room.monitor.do("key", "q")
    assert lit_room.cursor.wait(PATIENCE) == 0
    lit_room.see_dark()
    lit_room.start_cursor()
    lit_room.until(lambda: (lit_room.monitor.lit() == after).all())


def test_four_corners_by_keys(lit_room):
    lit_room.monitor.do("key", "c")
    lit_room.see_shapes(A1="remove", B1="disc", E5="dot")
    lit_room.monitor.do("key", "shift+Left", "Escape")
    lit_room.see("C7")
    lit_room.monitor.do("key", "c", "Left", "Tab", "Up", "Tab", "shift+Right", "Tab", "Down",
                        "Tab", "Down", "Return")
    lit_room.hear("Calibrated by hand")
    lit_room.corners = [[200, 100], [620, 101], [600, 502], [199, 501]]
    assert lit_room.saved() == json.loads(calibration(lit_room.corners))
    lit_room.see("C7")
    lit_room.monitor.do("key", "c", "r", "Return")
    lit_room.see("G7")


def test_four_corners_by_clicks_for_a_player_at_the_far_side(room):
    room.start_hoshi()
    room.start_cursor("--calibrate")
    room.hear("Connected")
    room.corners = ASKEW[2:] + ASKEW[:2]
    for x, y in room.corners[3:] + room.corners[:3]:
        room.monitor.do("mousemove", x, y, "click", 1)
    room.monitor.do("key", "Return")
    room.hear("Calibrated by hand")
    assert room.error() == 0
    room.send("B3")
    room.see("B3")


def test_a_corner_cannot_fold_the_grid(lit_room):
    lit_room.monitor.do("key", "--delay", 0, "c", *["shift+Right"] * 25, "Return")
    lit_room.hear("Calibrated by hand")
    assert lit_room.saved()["corners"][3] == [580, 500]


def test_a_calibration_follows_the_resolution(room):
    text = calibration((np.array(SQUARE) * 2).tolist(), (2 * WIDTH, 2 * HEIGHT))
    room.hoshi.write("mine.json", "\ufeff" + text.replace(", ", ",\r\n"))
    room.start_hoshi("--name", "other")
    room.start_hoshi("--name", "mine", "--game", "gomoku")
    room.start_cursor("--calibration", "mine.json", "--name", "mine")
    room.hear("Connected")
    room.hoshi.run("send", "--name", "mine", "I2")
    room.see("J2")


@pytest.mark.parametrize("text, cause", [
    ("", "remove the file"), ('{"version": 2}', "a later hoshi-cursor"), ("[]", "needs a version"),
    (calibration(SQUARE[:3]), "four corners"), (calibration(SQUARE, (0, 0)), "a screen"),
    (calibration([SQUARE[i] for i in (0, 2, 1, 3)]), "go round"),
    (calibration(SQUARE, (WIDTH, 1e308)), "a screen"),
    (calibration([[1e300, 0], *SQUARE[1:]]), "go round")])
def test_a_bad_calibration_is_reported_and_left_alone(hoshi, text, cause):
    path = hoshi.write(CALIBRATION, text)
    said = run_cursor(hoshi, status=1)
    assert cause in said and str(path) in said
    assert path.read_text() == text


def test_displays_and_wrong_usage(lit_room):
    hoshi = lit_room.hoshi
    assert run_cursor(hoshi, "--list", status=0).startswith(f"0  {WIDTH}x{HEIGHT}")
    assert "no display 1" in run_cursor(hoshi, "--display", "1", status=1)
    for wrong in "--display left", "--name ../x", "game.sgf", "--bright", "--retry=-1":
        run_cursor(hoshi, *wrong.split(), status=2)
    hoshi.env["SDL_VIDEODRIVER"] = "offscreen"  # which SDL falls back on
    assert "no screen was found" in run_cursor(hoshi, status=1)


def test_the_manual_has_every_option(hoshi):
    manual = (ROOT / "man/hoshi-cursor.1").read_text().replace("\\-", "-")
    options = re.findall(r"--[a-z-]+", run_cursor(hoshi, "--help", status=0))
    assert len(options) > 5 and [each for each in options if each not in manual] == []


@needs_camera
def test_markers_calibrate_it_and_again_after_a_bump(room):
    room.corners = ASKEW[1:] + ASKEW[:1]
    room.start_recorder()
    room.start_cursor()
    room.hear("Calibrated by markers")
    assert room.error() < 5  # a tenth of a cell

    # The board slides by (1.5, -0.5) cells and turns by 6 degrees; camera and monitor stay.
    to_monitor = grid_to(room.corners, 9) @ np.linalg.inv(room.photo.view)
    room.lay("C3", "G7", bump=(1.5, -0.5, 6))
    room.corners = [project(to_monitor @ room.photo.view, corner)
                    for corner in [(0, 0), (8, 0), (8, 8), (0, 8)]]
    room.hear("Calibrated by markers", 2)
    assert room.error() < 5
    room.until(lambda: room.send("state")["move"] == 2)
    assert "".join(room.send("state")["board"]).count(".") == 79


@needs_camera
def test_markers_that_fit_no_grid_keep_the_old_calibration_until_m_is_pressed(room):
    room.hoshi.write(CALIBRATION, calibration(SQUARE))
    room.corners = TOO_WIDE
    room.start_recorder()
    room.start_cursor()
    room.hear("the markers gave no calibration: the markers that the camera saw fit no grid")
    room.see_dark()
    assert room.saved()["corners"] == SQUARE
    room.corners = ASKEW
    room.monitor.do("key", "m")
    room.hear("Calibrated by markers")
    assert room.error() < 5


@needs_camera
def test_markers_are_tried_three_times_and_afresh_once_the_board_is_found_again(room):
    def take():
        room.corners = TOO_WIDE if room.log.read_text().count("fit no grid") < 4 else ASKEW
        return Room.take(room)

    room.take = take
    room.start_recorder()
    room.start_cursor("--retry", 0.01)
    room.hear("fit no grid; press m to try again")
    assert room.log.read_text().count("fit no grid; trying again in 0.01 s") == 2
    room.send("camera find")
    room.hear("Calibrated by markers")
    assert room.log.read_text().count("fit no grid; trying again") == 3
    assert room.error() < 5


@needs_camera
def test_a_pink_stain_is_not_taken_for_a_marker(room):
    room.start_recorder()
    stain = tuple(map(round, project(room.photo.view, (1.5, 4.5))))
    cv2.circle(room.photo.pixels, stain, 8, (205, 115, 80), -1)
    room.until(lambda: room.hoshi.start("send", "camera marker").wait() == 0)
    room.start_cursor()
    room.hear("Calibrated by markers")
    assert room.error() < 5


@needs_camera
def test_a_calibration_that_holds_is_left_alone_and_turns_with_the_game(room):
    nudged = (np.array(SQUARE) + 1).tolist()
    room.hoshi.write(CALIBRATION, calibration(nudged))
    room.start_recorder()
    room.start_cursor()
    room.hear("The calibration holds")
    assert room.saved()["corners"] == nudged
    room.send("camera turn 90; C8")
    room.see("B3", within=2)
    assert room.saved()["rotate"] == 90


@needs_camera
def test_a_game_is_led_by_lights(room):
    room.hoshi.write(CALIBRATION, calibration(SQUARE))
    room.start_recorder("--white", fake_engine("none"))
    room.start_cursor("--no-markers")
    room.hear("Connected")
    room.lay("A2")
    room.see("A1")
    room.see_shapes(A1="white")
    room.lay("A2", "A1")
    room.see_dark()
    room.lay("A2 B1", "A1")
    room.see_shapes(C1="white", A1="remove")
    room.lay("A2 B1")
    room.see("C1")
    room.lay("A2 B1", "C1")
    room.see_dark()
    assert room.send("state")["captures"] == {"black": 1, "white": 0}


@needs_camera
def test_no_light_is_read_as_a_stone(room):
    room.hoshi.write(CALIBRATION, calibration(SQUARE))
    room.start_recorder(rows=position(9, seed=1), seed=0, cell=26)
    room.start_cursor("--no-markers")
    wanted = room.ask_for(position(9, seed=2))
    assert {light["kind"] for light in wanted} == {"black", "white", "remove"}
    for room.glow in GLOWS.values():
        assert room.lights_in_a_while() == wanted, room.glow

    # Even a light with the very shape of a white stone is known by its colour.
    stone = next(each for each in wanted if room.rows[each["y"]][each["x"]] == "O")
    x, y = map(round, project(room.photo.view, (stone["x"], stone["y"])))
    green = room.photo.pixels[y - 12:y + 13, x - 12:x + 13, 1]
    green -= green // 4
    room.until(lambda: stone not in room.send("camera")["lights"])


@needs_camera
def test_a_record_is_replayed_on_the_board(room):
    room.hoshi.write(CALIBRATION, calibration(SQUARE))
    room.hoshi.write("old.sgf", "(;SZ[9];B[cc];W[gg];B[ee])")
    room.start_recorder()
    room.start_cursor("--no-markers")
    room.send("load old.sgf")
    room.see_shapes(C7="black")
    room.lay("C7")
    room.see_shapes(C7=None, G3="white")
    room.lay("C7 B2", "G3")
    room.see_shapes(G3=None, B2="remove")
    room.lay("C7", "G3")
    room.see("E5")
    assert room.send("prev; state")["move"] == 1
    room.see_shapes(E5=None, G3="remove")
    room.lay("C7")
    room.see_shapes(G3="white")
