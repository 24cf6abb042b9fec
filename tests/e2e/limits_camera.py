"""The cases of test_limits.py for pictures and real boards."""
import json
import struct
import zlib

from capped import MIB, passes
from harness import wait_for
from web_session import Client, get


@passes("a picture file", needs="camera", mib=512)
def picture_file(capped):
    return capped.run("scan", capped.sparse(256))


def png_chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def jpeg(side, scans):
    """A grey progressive one. Its Huffman table has one code, which stands for no change."""
    def segment(marker, body):
        return struct.pack(">BBH", 0xff, marker, len(body) + 2) + body
    return (b"\xff\xd8" + segment(0xdb, b"\0" + b"\1" * 64)
            + segment(0xc2, struct.pack(">BHH", 8, side, side) + b"\1\1\x11\0")
            + segment(0xc4, b"\0\1" + bytes(16))
            + (segment(0xda, b"\1\1\0\0\0\0") + bytes(8)) * scans + b"\xff\xd9")


@passes("a picture", needs="camera", mib=512)
def picture(capped):
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", 10001, 10001, 8, 2, 0, 0, 0))
    png = b"\x89PNG\r\n\x1a\n" + header + png_chunk(b"IDAT", zlib.compress(bytes(99)))
    assert "100 megapixels" in capped.run("scan", capped.hoshi.write("wide.png", png))
    return capped.run("scan", capped.hoshi.write("wide.jpg", jpeg(10001, 1)))


@passes("a progressive JPEG", needs="camera", mib=512)
def scans(capped):
    return capped.run("scan", capped.hoshi.write("slow.jpg", jpeg(64, 102)))


@passes("a frame from a camera", needs="camera", mib=512)
def frame(capped):
    capped.hoshi.write("film/1.jpg", bytes(16 * MIB + 1))
    return capped.run("record", "film")


@passes("boards in one picture", needs="camera", mib=1024)
def boards_in_a_picture(capped):
    from cameras import Row, Table

    capped.hoshi.write("hall.jpg", Row(*[Table()] * 18, side=200, columns=6).picture())
    return capped.run("scan", "--all-boards", "hall.jpg", status=0)


@passes("a name in `--board-names`", needs="camera")
def board_name(capped):
    return capped.run("record", "film", "--all-boards", "--board-names", "x" * 17, status=2)


@passes("moves that the panel of a camera's doubts searches", says="first 3000 moves")
def doubts_searched(capped):
    game = f"(;{';B[]' * 3000}C[Camera: listed];B[]C[Camera: later])"
    path = capped.hoshi.write("a.sgf", game)
    assert "3001. B pass: later" in capped.run(path, "-c", "doubts", status=0)
    said = capped.run(path, "--json", "-c", "view", status=0)
    assert "listed" in said and "later" not in said
    return said


@passes("a real board's saved games that are open", needs="camera web", mib=1024)
def saved_games(capped):
    for name in "g", "g-2", "g-3", "g-4":
        capped.hoshi.write(f"{name}.sgf", "(;SZ[9];B[aa])")
    session = capped.web("record", capped.rig.camera().url, "--no-speech", "-o", "g.sgf")
    *urls, extra = [f"{session.url}camera/games/{game['id']}/"
                    for game in json.loads(get(session.url + "camera/list/0").body)["games"]]
    for url in urls:
        assert get(url).status == 200
        session.clients.append(client := Client(url))
    refusal = get(extra).body.decode()
    client.close()
    wait_for(lambda: get(extra).status == 200)
    return refusal


@passes("frames kept for a real board's doubtful moves", says="dropped", needs="camera web",
        mib=1024)
def doubtful_frames(capped):
    from cameras import Table, film, time_lapse

    table = Table()
    frames = [*time_lapse(table, ["B E5", "W C3"], each=4)]
    table.put("B", "G7", "C7")  # stones that come together are in doubt
    table.put("W", "G3", "E2")
    comments = (b"\xff\xfe\xff\xfe" + bytes(65532)) * 96  # 6 MiB, so that two such frames fit
    frames += [table.picture()[:2] + comments + table.picture()[2:]] * 4
    client = capped.web("--camera", film(capped.hoshi.folder / "film", frames), "--no-speech",
                        "--black=camera", "--white=camera").connect()
    client.until(lambda: client.view["panels"]["camera"]["state"] == "ended")
    panels = client.view["panels"]
    assert [doubt["number"] for doubt in panels["doubts"]["doubts"]] == [3, 4, 5, 6]
    assert [*panels["camera"]["frames"]] == ["5", "6"]
    return "dropped"
