"""Plugged-in cameras: the real ffmpeg on an imitated webcam, and an imitated rpicam-vid."""
import errno
import re
import shutil
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest

from cameras import Table
from games import script
from harness import children, is_alive, wait_for

BY_PATH = "/dev/v4l/by-path/pci-0000:00:14.0-usb-0:1:1.0-video-index0"


def board(*moves):
    table = Table()
    for move in moves:
        table.play(move)
    return table.picture((400, 400))


def as_mjpg(jpeg):
    """As USB Video allows: marked AVI1, with no Huffman tables, and padded after its end."""
    pixels = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    rest = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_RST_INTERVAL, 25])[1].tobytes()[2:]
    head = b"\xff\xd8\xff\xe0\x00\x10AVI1" + bytes(10)
    while rest[1] != 0xDA:
        length = 2 + int.from_bytes(rest[2:4], "big")
        head += b"" if rest[1] in (0xC4, 0xE0) else rest[:length]
        rest = rest[length:]
    return head + rest + bytes(700) + rest[-900:] + b"\xff" * 3


def as_yuyv(jpeg):
    return subprocess.run("ffmpeg -v error -i - -pix_fmt yuyv422 -f rawvideo -".split(), input=jpeg,
                          stdout=subprocess.PIPE, check=True).stdout


def install(hoshi, program, body):
    script(hoshi, f"bin/{program}", body)
    hoshi.env["PATH"] = f"{hoshi.folder}/bin:{hoshi.env['PATH']}"


class Webcam:
    def __init__(self, hoshi, driver):
        self.hoshi = hoshi
        self.log = hoshi.write("uvc/log", "")
        install(hoshi, "ffmpeg", f'LD_PRELOAD={driver} exec {shutil.which("ffmpeg")} "$@"')

    def put(self, name, content):
        self.hoshi.write("uvc/new", content).replace(f"uvc/{name}")

    def show(self, formats, *moves):
        for name in formats.split():
            self.put(name, {"MJPG": as_mjpg, "YUYV": as_yuyv}[name](board(*moves)))

    def fail(self, call, number=0):
        self.put("fault", f"{call} {number}")

    def streams(self):
        return self.log.read_text().splitlines()


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    path = tmp_path_factory.mktemp("driver") / "webcam.so"
    source = Path(__file__).with_name("fake_webcam.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", path, source], check=True)
    return path


@pytest.fixture
def webcam(hoshi, driver):
    return Webcam(hoshi, driver)


@pytest.mark.parametrize("formats, interval, stream", [
    ("MJPG YUYV", 0.5, "MJPG at 5"), ("MJPG", 0.1, "MJPG at 10"), ("YUYV", 0.01, "YUYV at 15")])
def test_a_sound_webcam_is_read_without_a_warning(rig, webcam, formats, interval, stream):
    webcam.show(formats, "B G7")
    recorder = rig.record(BY_PATH, "--interval", interval, "--no-speech", "--mute")
    recorder.hear("Black plays G7")
    assert BY_PATH + ":" not in recorder.log() and "lost" not in recorder.log()
    assert webcam.streams() == [stream]


def test_a_link_to_a_device_is_a_webcam(hoshi, rig, webcam):
    (hoshi.folder / "webcam").symlink_to("/dev/null")
    webcam.show("MJPG", "B G7")
    rig.record("webcam").hear("Black plays G7")


@pytest.mark.parametrize("call, number, words", [
    ("open", errno.ENOENT, "not plugged in"), ("open", errno.EACCES, "join the group video"),
    ("S_FMT", errno.EBUSY, "another program is using it"),
    ("G_INPUT", errno.ENOTTY, "device that gives no pictures")])
def test_a_webcams_fault_is_named_and_costs_it_no_format(rig, webcam, call, number, words):
    webcam.show("MJPG YUYV", "B G7")
    webcam.fail(call, number)
    recorder = rig.record(BY_PATH)
    recorder.hear(words)
    webcam.fail("none")
    recorder.hear("Black plays G7")
    assert webcam.streams() == ["MJPG at 15"]


def test_a_game_outlasts_a_pulled_plug(rig, webcam):
    webcam.show("MJPG YUYV", "B G7")
    recorder = rig.record(BY_PATH)
    recorder.hear("Black plays G7")
    webcam.fail("DQBUF", errno.ENODEV)
    recorder.hear("not plugged in")
    webcam.show("MJPG YUYV", "B G7", "W C3")
    webcam.fail("none")
    recorder.hear("White plays C3")
    assert set(webcam.streams()) == {"MJPG at 15"}


def test_rpicam_is_restarted_and_ends_with_hoshi(hoshi, rig):
    hoshi.write("frames", board("B G7")[:3000] + board("B G7"))
    install(hoshi, "rpicam-vid", """echo "$*" >>calls
[ $(wc -l <calls) = 1 ] && exit 255
while cat frames; do sleep 0.05; done""")
    recorder = rig.record("rpicam", "--no-speech")
    recorder.hear("rpicam-vid gave no picture")
    recorder.hear("Black plays G7")
    assert re.search("--codec mjpeg.* --mode 1640:1232", (hoshi.folder / "calls").read_text())
    child, = children(recorder.process.pid)
    recorder.kill()
    wait_for(lambda: not is_alive(child))


# It writes a message in pieces, which a full pipe of pictures here keeps apart.
@pytest.mark.parametrize("pieces, words", [
    (["ERROR: *** ", "failed to start camera", " ***", "\n"], "ERROR: *** failed to start camera"),
    (["ERROR: *** ", "no cameras available", " ***", "\n"], "no camera is on the ribbon cable"),
    (["ERROR: *** ", "failed to acquire camera /base/soc", " ***", "\n"], "another program"),
    (["ERROR: rpicam-apps currently only supports the Raspberry Pi platforms.\n",
      "Contributions for other platforms are welcome\n"], "this is not a Raspberry Pi")])
def test_rpicams_fault_is_named(hoshi, rig, pieces, words):
    install(hoshi, "rpicam-vid",
            "".join(f"printf '{piece}' >&2; head -c 300000 /dev/zero\n" for piece in pieces))
    rig.record("rpicam").hear(re.escape(words))


def test_a_silent_rpicam_is_restarted_with_its_reason(hoshi, rig):
    hoshi.write("frame", board())
    install(hoshi, "rpicam-vid", """cat frame
echo 'ERROR: Device timeout detected, attempting a restart!!!' >&2
exec tail -f /dev/null""")
    recorder = rig.record("rpicam")
    recorder.hear("check its ribbon cable")
    recorder.hear("The stream is back")
