"""A slip on the command line, or in the config, does not put a password into a log."""
import pytest

from harness import needs_camera

URL = "http://me:ses@me@127.0.0.1:1/shot.jpg"


@pytest.mark.parametrize("args, words", [
    (["record", "--camera-logn=me:ses@me"], "Unknown option --camera-logn=...; try --help"),
    (["record", "-camera-login=me:ses@me", "cam"], "Unknown option -camera-login=...;"),
    (["record", "--camera-login me:ses@me"], "Unknown option --camera-login ...;"),
    (["info", "--camera-login=me:ses@me"], "Unknown option --camera-login=...;"),
    (["--pasword=ses@me"], "Unknown option --pasword=...;"),
    (["--pasword", "ses@me"], "Unknown option --pasword;"),
    (["--size", "--password=ses@me"], "--size: its value is missing"),
    (["record", "--rotate", URL], "'http://me:...@127.0.0.1:1/shot.jpg' is not 0, 90")])
def test_a_wrong_option(hoshi, args, words):
    said = hoshi.run(*args, status=2).stderr
    assert words in said and "ses@" not in said


@pytest.mark.parametrize("args", [
    pytest.param([URL], marks=needs_camera), ["info", URL], ["--config", URL]])
def test_an_address_in_place_of_a_file(hoshi, args):
    assert "hoshi: http://me:...@127.0.0.1:1/shot.jpg: No such" in hoshi.run(*args, status=1).stderr


@pytest.mark.parametrize("line, status, words", [
    ("camra-login: me:ses@me", 1, "camra-login:..."), ("login me:ses@me", 1, "login ..."),
    ("camra-login: me:ses@me=", 0, "'camra-login:...' is ignored"),
    ("camra-login = me:ses@me", 0, "'camra-login' is ignored")])
def test_a_wrong_line_of_the_config(hoshi, line, status, words):
    hoshi.configure(line + "\n")
    said = hoshi.run("-c", "show", status=status).stderr
    assert words in said and "ses@" not in said
