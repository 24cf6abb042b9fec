"""The cases of test_limits.py for public servers."""
import contextlib
import gzip

from capped import MIB, passes
from fetch_stand_in import Archive, reply
from igs_stand_in import Game, StandIn
from ogs_stand_in import password


def fetch_with(capped, pattern, *answers):
    with Archive() as server:
        server.fail(pattern, *answers)
        return capped.run("fetch", "ogs", "Ann", *server.options)


def open_on_ogs(capped, **amendments):
    game = capped.ogs.new_game()
    capped.ogs.amend(game, amendments)
    return capped.run("online", "ogs", game, "--server", capped.ogs.url)


@passes("a message on OGS's socket", says="more than 4 MiB", needs="web")
def long_message_of_ogs(capped):
    return open_on_ogs(capped, game_name="x" * 4 * MIB)


@passes("moves of a game that is played or watched on OGS", needs="web")
def long_game_of_ogs(capped):
    return open_on_ogs(capped, moves=[[-1, -1]] * 10001)


@passes("a reply from OGS or Fox", needs="downloads")
def server_reply(capped):
    return fetch_with(capped, "", reply(gzip.compress(b" " * 17 * MIB), Content_Encoding="gzip"))


@passes("the headers of a reply", needs="downloads")
def reply_headers(capped):
    return fetch_with(capped, "", reply(Set_Cookie=["a=" + "b" * 1024] * 257))


@passes("redirects of a request", says="more than 5 times", needs="downloads")
def redirects(capped):
    return fetch_with(capped, "", *[reply("", 302, Location="/again")] * 6)


@passes("tries of a request by `hoshi fetch`", says="after 6 tries", needs="downloads")
def request_tries(capped):
    return fetch_with(capped, "", *[reply("", 503)] * 6)


@passes("a wait that a server asks for", says="limit of 3600", needs="downloads")
def told_wait(capped):
    return fetch_with(capped, "", reply("", 429, Retry_After=3601))


@passes("a player's games", needs="downloads")
def player_games(capped):
    return fetch_with(capped, "page=", reply({"results": [{"id": n + 1} for n in range(100001)]}))


def on_server(capped, *args, stdin="", status=1):
    return capped.run("online", "ogs", "--server", capped.ogs.url, *args, stdin=stdin,
                      status=status)


@passes("a password", needs="web")
def long_password(capped):
    return on_server(capped, "--user", "alice", stdin="x" * 1001 + "\n")


@passes("the file that keeps a login", needs="web")
def stored_login(capped):
    on_server(capped, "--user", "alice", stdin=password("alice"), status=0)
    account, = capped.hoshi.folder.glob("home/**/accounts/*.json")
    account.write_text(account.read_text().ljust(MIB + 1))
    return on_server(capped)


@passes("a line of chat that you send", needs="web")
def long_chat(capped):
    return on_server(capped, capped.ogs.new_game(), "-c", "chat " + "x" * 2001)


@passes("a name or a line from a server", says=" " + "x" * 2000 + "...", needs="web")
def long_line(capped):
    game = capped.ogs.new_game()
    capped.ogs.act("bob", game, "chat", type="main", move_number=0, body="x" * 2001)
    return capped.hoshi.run("online", "ogs", game, "--server", capped.ogs.url, "-c",
                            "lobby watch").stdout


@passes("entries in one list of the lobby", says="the first 5000 ", needs="web")
def long_list(capped):
    entries = [{"id": number, "json": {}} for number in range(1, 5002)]
    capped.ogs.faults({"replies": {"ui/overview": [200, {"active_games": entries}]}})
    return on_server(capped, "--user", "alice", stdin=password("alice"), status=0)


@passes("challenges from or to you on OGS", says="first 100 challenges", needs="web")
def ogs_challenges(capped):
    page = {"results": [], "next": capped.ogs.url + "/api/v1/me/challenges?page=2"}
    capped.ogs.faults({"replies": {"me/challenges": [200, page]}})
    return on_server(capped, "--user", "alice", "-c", "lobby invitations", stdin=password("alice"),
                     status=0)


@passes("notices in one JSON object", needs="web")
def many_notices(capped):
    game = capped.ogs.new_game("bob", "carol")
    for number in range(1001):
        capped.ogs.act("bob", game, "chat", body=f"line {number}.", move_number=0)
    said = capped.run("online", "ogs", game, "--server", capped.ogs.url, "--json", "-c",
                      "lobby watch", status=0)
    assert "line 0." not in said and "line 1." in said
    return said.splitlines()[-1]


@passes("your names on servers")
def own_names(capped):
    capped.hoshi.write("home/.local/share/hoshi/own-names.txt", "a" * (MIB + 1))
    return capped.run("stats")


def on_igs(capped, commands, extra=(), moves=0, status=0):
    with contextlib.closing(StandIn({}, True)) as server:
        server.extra_lines, server.games[1] = extra, Game("bob", "carol", 9, 60, 60)
        server.games[1].number, server.games[1].moves = 1, ["Pass"] * moves
        return capped.run("online", "igs", "--server", f"127.0.0.1:{server.port}", "-c", commands,
                          status=status)


@passes("a line from IGS")
def igs_line(capped):
    return on_igs(capped, "lobby watch", ["9 " + "x" * 4095])


@passes("a line of chat that you send to IGS")
def igs_chat(capped):
    return on_igs(capped, "open 1; chat " + "x" * 501, status=1)


@passes("challenges to you on IGS", says="limit of 100,")
def igs_challenges(capped):
    return on_igs(capped, "lobby watch", [f"9 Use <match p{n} B 9 1 1>" for n in range(101)])


@passes("moves of a game on IGS")
def igs_moves(capped):
    return on_igs(capped, "open 1", moves=5001)
