"""`hoshi doctor`, and the systemd units."""
import json
import re
import shlex
import socket
import subprocess

import cv2
import numpy as np
import pytest

from games import small_network  # noqa: F401
from harness import BUILD, PATIENCE, ROOT, built_with, fake_engine, needs_camera
from pictures import empty_room, encode, photograph, position
from underlight import live_camera

needs_sound = pytest.mark.skipif(not built_with("sound"), reason="built --without-sound")
ROWS = position(9)
WEB = "ok" if built_with("web") else "skipped"
PAINT = "ok" if built_with("paint") else "skipped"


def examine(hoshi, *args, engine=("--engine", "gnugo"), device="null"):
    """The findings by check. The exit status must agree with them, and each fault have advice."""
    hoshi.configure(f"sound-device = {device}\n")
    process = hoshi.start("doctor", "--json", *engine, *args, stdout=subprocess.PIPE, text=True)
    lines = process.communicate(timeout=5 * PATIENCE)[0].splitlines()
    findings = list(map(json.loads, lines))
    assert process.returncode == any(each["status"] == "failed" for each in findings)
    assert all(each["advice"] for each in findings if each["status"] in ("warning", "failed"))
    checks = {each["check"]: f"{each['status']}: {each['found']}: {each['advice']}"
              for each in findings}
    assert list(checks) == ["camera", "board", "light", "engine", "sound", "speech", "web", "paint",
                            "library"]
    return checks


def look_at(hoshi, pixels):
    hoshi.write("frames/1.jpg", encode(pixels))
    return examine(hoshi, "frames")


@pytest.fixture(scope="module")
def board():
    return photograph(ROWS, cell=28).pixels


@pytest.fixture
def camera(board):
    started = live_camera(lambda: board)
    yield started
    started.close()


@needs_camera
@needs_sound
@pytest.mark.usefixtures("small_network")
def test_all_is_well(hoshi, katago, camera, board):
    hoshi.configure(f"camera = {camera.url}\ninterval = 0.05\nsound-device = file:heard.raw,raw\n")
    lines = hoshi.run("doctor", "--visits", 2).stdout.splitlines()
    assert [line.split()[1] for line in lines] == ["ok"] * 6 + [WEB, PAINT, "ok"]
    assert f"{board.shape[1]}x{board.shape[0]}" in lines[0]
    assert f" {81 - ''.join(ROWS).count('.')} stones" in lines[1]
    assert re.search(r"KataGo played [A-T]\d+ in", lines[3])
    heard = np.fromfile(hoshi.folder / "heard.raw", np.int16)
    assert np.count_nonzero(abs(heard) > 500) > 15000  # a sentence, and not only a click


@needs_camera
@pytest.mark.parametrize("fault, words", [("dark", "is dark"), ("glare", "glaring"),
                                          ("shadow", "unevenly")])
def test_bad_light(hoshi, board, fault, words):
    height, width = board.shape[:2]
    across, down = np.meshgrid(np.linspace(-1, 1, width), np.linspace(-1, 1, height))
    spoilt = {"dark": board * 0.2,
              "glare": board + 400 * np.exp(-(across ** 2 + down ** 2) / 0.1)[..., None],
              "shadow": board * (0.62 + 0.38 * np.tanh(8 * across))[..., None]}[fault]
    light = look_at(hoshi, spoilt.clip(0, 255).astype(np.uint8))["light"]
    assert light.startswith("warning") and words in light


@needs_camera
def test_a_board_that_is_missing_or_too_far(hoshi, board):
    checks = look_at(hoshi, empty_room(1))
    assert checks["camera"].startswith("ok") and checks["board"].startswith("failed")
    small = cv2.resize(board, None, fx=0.45, fy=0.45, interpolation=cv2.INTER_AREA)
    assert "nearer" in look_at(hoshi, small)["board"]


@needs_camera
def test_cameras_that_give_no_picture(hoshi):
    hoshi.write("frames/1.jpg", "no picture")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://me:secret@127.0.0.1:{unused.getsockname()[1]}/stream"
        for source, advice in [(url, "browser"), ("frames", "folder of JPEG"),
                               ("/dev/video-none", "group video"), ("gone.mp4", "gone.mp4")]:
            checks = examine(hoshi, source)
            assert checks["camera"].startswith("failed") and advice in checks["camera"]
            assert checks["board"].startswith("skipped") and "secret" not in str(checks)


def test_engines(hoshi):
    checks = examine(hoshi, engine=())
    assert checks["camera"].startswith("skipped")
    assert checks["engine"].startswith("warning: KataGo is not installed")
    assert "out of cheese" in examine(hoshi, engine=("--white", fake_engine("die")))["engine"]
    assert "no such program" in examine(hoshi, engine=("--engine", "gtp:none"))["engine"]
    five = ("--game", "renju", "--move-time", 0.01)
    assert examine(hoshi, engine=five)["engine"].startswith("ok: Hoshi played")


@needs_sound
def test_sound_and_speech(hoshi):
    checks = examine(hoshi, device="no-such-card")
    assert checks["sound"].startswith("failed") and "aplay -L" in checks["sound"]
    assert checks["speech"].startswith("warning")
    assert examine(hoshi, "--mute")["sound"].startswith("warning")
    assert "no voice 'zz'" in examine(hoshi, "--voice", "zz")["speech"]
    assert examine(hoshi, "--no-speech")["speech"].startswith("skipped")
    hoshi.env["PATH"] = str(hoshi.folder)
    assert "espeak-ng is not installed" in examine(hoshi)["speech"]


@pytest.mark.skipif(built_with("sound"), reason="built with sound")
def test_a_build_without_sound_is_named_as_the_cause(hoshi):
    finding = examine(hoshi)["sound"]
    assert finding.startswith("failed: this Hoshi was built without sound")
    assert "--without-sound" in finding and "speaker" not in finding


def installed_unit(hoshi, name):
    """As `make install` would leave it, but for the programs of this build."""
    text = re.sub(r"^ExecStart=\S*/", f"ExecStart={BUILD}/", (BUILD / name).read_text(), flags=re.M)
    return hoshi.write(name, text)


@pytest.mark.parametrize("name, feature", [("hoshi-record.service", "camera"),
                                           ("hoshi-cursor.service", "cursor")])
def test_systemd_accepts_a_unit(hoshi, name, feature):
    if not built_with(feature):
        pytest.skip(f"built --without-{feature}")
    done = subprocess.run(
        ["systemd-analyze", "--user", "--man=no", "verify", installed_unit(hoshi, name)],
        env={**hoshi.env, "XDG_RUNTIME_DIR": str(hoshi.home)}, capture_output=True, text=True)
    assert done.returncode == 0 and name not in done.stderr, done.stderr


@needs_camera
def test_the_guides_service_records_and_stops_cleanly(hoshi, katago, camera, background,
                                                      tmp_path_factory):
    guide = (ROOT / "docs/raspberry-pi.md").read_text()
    options = re.search(r"RECORD_OPTIONS=([^']*)", guide)[1]
    options = options.replace("--web 0.0.0.0:8080", "--web 0" if built_with("web") else "")
    unit = installed_unit(hoshi, "hoshi-record.service").read_text()
    line = re.search(r"^ExecStart=(.*)", unit, re.M)[1].replace("$RECORD_OPTIONS", options)
    hoshi.configure(f"camera = {camera.url}\nsound-device = null\n")
    hoshi.env["XDG_RUNTIME_DIR"] = str(tmp_path_factory.mktemp("r"))
    service = background(*shlex.split(line)[1:])
    assert any("I see a board of 9 lines" in said for said in service.stdout)
    assert hoshi.json("send", "state")[0]["size"] == [9, 9]
    service.terminate()
    assert service.wait(PATIENCE) == 0


def test_a_library_that_does_not_open_is_only_a_warning(hoshi):
    hoshi.write("folder/file", "")
    checks = examine(hoshi, "--library", "folder")
    assert checks["library"].startswith("warning: ") and "--library" in checks["library"]
