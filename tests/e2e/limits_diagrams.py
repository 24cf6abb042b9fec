"""The cases of test_limits.py for diagrams, on paper and on the screen."""
from capped import passes
from fake_terminal import FRAME_END, KITTY, FakeTerminal, board_sizes
from harness import BUILD


@passes("a PDF", needs="paint")
def pdf_pages(capped):
    return capped.run("convert", capped.hoshi.write("games.sgf", "(;B[aa])" * 1001), "games.pdf")


@passes("the `--width` of an SVG or PNG diagram", says="from 64 to 4096")
def diagram_width(capped):
    return capped.run("convert", "game.sgf", "game.svg", "--width", 4097, status=2)


@passes("the height of a PNG diagram", says="limit of 8192", needs="paint")
def diagram_height(capped):
    return capped.run("convert", "-", "game.png", "--width", 4096, stdin="(;SZ[5:25])")


@passes("moves listed under a PNG diagram", needs="paint")
def diagram_notes(capped):
    return capped.run("convert", "-", "game.png", "--moves", "all", stdin=f"({';B[];W[]' * 251})")


def screen_with_cells(capped, cell, until):
    """What a terminal is sent whose cells have that size in pixels."""
    command = [BUILD / "hoshi", "--mute", "--graphics", "kitty", "--theme", "plain",
               capped.hoshi.write("game.sgf", "(;SZ[19:2])")]
    terminal = FakeTerminal(command, capped.hoshi.env, KITTY, size=(160, 24), cell=cell)
    capped.request.addfinalizer(terminal.close)
    terminal.until(until)
    return terminal


@passes("a picture on the screen", says="4096 wide", needs="paint")
def screen_picture(capped):
    return f"{board_sizes(screen_with_cells(capped, (64, 128), FRAME_END))[0][0]} wide"


@passes("a terminal's cell", says="256 pixels", needs="paint")
def terminal_cell(capped):
    terminal = screen_with_cells(capped, (128, 257), b"No kitty graphics: .*pixels")
    return terminal.seen.decode()


@passes("moves in a figure of a PDF")
def figure_moves(capped):
    return capped.run("convert", "game.sgf", "game.pdf", "--figure-moves", 1001, status=2)
