"""The cases of test_limits.py for commands, settings and clocks."""
import wave

from capped import MIB, passes


@passes("a command in a script")
def command(capped):
    assert "16 MiB" in capped.run(stdin="comment '" + "a line\n" * (3 * MIB))
    return capped.run(stdin="comment " + "x" * (16 * MIB))


@passes("a line in plain mode")
def plain_line(capped):
    return capped.run("--plain", "--size", 9, "--white", "human", stdin="x" * MIB + "x\n", status=0)


@passes("the config file")
def config(capped):
    return capped.run("--config", capped.sparse(1))


@passes("komi as an option")
def komi(capped):
    return capped.run("--komi", 400.5, status=2)


@passes("a period of a clock")
def period(capped):
    capped.run("--time", "1000h", status=0)
    return capped.run("--time", "1001h", status=2)


@passes("periods or stones of overtime", says="999 periods")
def periods(capped):
    capped.run("--time", "1m+999x5s", status=0)
    return capped.run("--time", "1m+1000x5s", status=2)


@passes("a sound", needs="sound")
def sound(capped):
    with wave.open("long.wav", "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes(60 * 8000 + 1))
    return capped.run("--sound-device", "null", "--sound-stone", "long.wav")
