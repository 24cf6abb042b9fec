"""Logging in to the stand-in for OGS, its certificate, its challenges and its matching."""
import pytest

from harness import wait_for
from ogs_client import log_in, online
from ogs_stand_in import DAILY, make_certificate, password

MATCH = {"uuid": "bob's", "size_speed_options": [{"size": "13x13", "speed": "blitz",
                                                  "system": "fischer"}],
         "lower_rank_diff": 3, "upper_rank_diff": 3,
         "rules": {"condition": "required", "value": "japanese"},
         "handicap": {"condition": "preferred", "value": "enabled"}}


def test_logging_in_keeps_cookies_and_not_the_password(hoshi, ogs):
    wrong = online(hoshi, ogs, "--user", "alice", "-c", "lobby", stdin="guess\n", status=1)
    assert "Invalid username or password" in wrong.stderr
    log_in(hoshi, ogs)
    kept = "".join(path.read_text() for path in hoshi.home.rglob("*") if path.is_file())
    assert "sessionid=" in kept and "'s " not in kept
    assert "alice" in online(hoshi, ogs, "-c", "lobby").stdout
    ogs.expire("sessions")
    assert "the login has expired" in online(hoshi, ogs, "-c", "lobby", status=1).stderr


@pytest.mark.parametrize("path, reply, words", [
    ("/api/v0/login", [200, {"redirect": "/login/google"}], "signs in through another site"),
    ("/api/v0/login", [200, "<html>"], "not JSON"),
    ("/api/v0/login", [200, {}], "not that of OGS"),
    ("ui/config", [503, "<html>"], "503"),
])
def test_a_login_that_goes_wrong(hoshi, ogs, path, reply, words):
    ogs.faults({"replies": {path: reply}})
    assert words in online(hoshi, ogs, "--user", "alice", "-c", "lobby", status=1,
                           stdin=password("alice") + "\n").stderr


@pytest.mark.parametrize("user", [[], ["--user", "alice"]], ids=["socket", "login"])
@pytest.mark.parametrize("is_trusted", [False, True], ids=["unknown", "another host's"])
def test_a_bad_certificate_gets_nothing(hoshi, ogs, user, is_trusted):
    key, certificate = make_certificate(hoshi.folder, "other", *["DNS:other.test"] * is_trusted)
    ogs.certify(key, certificate)
    if is_trusted:
        hoshi.env["SSL_CERT_FILE"] = certificate
    done = online(hoshi, ogs, *user, "-c", "lobby", stdin=password("alice") + "\n", status=1)
    assert "certificate" in done.stderr and ogs.log() == []


def test_a_host_is_found_by_its_name(hoshi, ogs):
    hoshi.run("online", "ogs", "--server", ogs.url.replace("127.0.0.1", "localhost") + "/",
              "--user", "alice", "-c", "lobby", stdin=password("alice") + "\n")


def test_the_socket_follows_no_redirection(hoshi, ogs):
    ogs.faults({"upgrade": f"302 Found\r\nLocation: {ogs.url}/elsewhere"})
    assert "cannot reach OGS" in online(hoshi, ogs, "-c", "lobby", status=1).stderr
    assert ogs.received("upgrade") == [{"path": "/"}]


@pytest.mark.parametrize("time, parameters", [
    ("10m+5x30s", {"system": "byoyomi", "speed": "live", "main_time": 600, "period_time": 30,
                   "periods": 5}),
    ("1m+25/2m", {"system": "canadian", "speed": "blitz", "main_time": 60, "period_time": 120,
                  "stones_per_period": 25}),
    ("3d+1d", {"system": "fischer", "speed": "correspondence", "initial_time": 259200,
               "time_increment": 86400, "max_time": 2419200}),
    ("30m", {"system": "absolute", "speed": "live", "total_time": 1800}),
    ("none", {"system": "none", "speed": "correspondence"}),
])
def test_a_challenge_to_a_player(ogs, on_ogs, time, parameters):
    alice = on_ogs()
    alice.do(f"challenge bob --size 13 --rules new-zealand --komi 3.5 --color white --time {time}")
    challenge, = ogs.challenges()
    assert challenge["game"]["time_control_parameters"] == {
        **parameters, "time_control": parameters["system"],
        "pause_on_weekends": parameters["speed"] == "correspondence"}
    assert not challenge["game"]["ranked"] and challenge["game"]["rules"] == "nz"
    ogs.request("bob", "POST", f"me/challenges/{challenge['id']}/accept", {})
    assert alice.do("wait game")["color"] == "W"
    state = alice.do("state")
    assert (state["size"], state["komi"], state["rules"]) == ([13, 13], 3.5, "new-zealand")


def test_a_challenge_is_declined_withdrawn_or_outlasts_a_cut(ogs, on_ogs):
    alice = on_ogs()
    alice.do("challenge bob")
    ogs.request("bob", "DELETE", f"me/challenges/{ogs.challenges()[0]['id']}", {})
    assert "declined" in alice.refusal("wait game")
    alice.do("challenge", "withdraw")
    assert ogs.challenges() == []

    alice.do("challenge --size 9")
    challenge, = ogs.challenges()
    renewal = {"challenge_id": challenge["id"], "game_id": challenge["game_id"]}
    ogs.cut()
    ogs.await_received("authenticate", 2)
    before = len(ogs.received("challenge/keepalive"))
    wait_for(lambda: ogs.received("challenge/keepalive")[before:].count(renewal) >= 2)
    ogs.request("carol", "POST", f"challenges/{challenge['id']}/accept", {})
    assert alice.do("wait game")["game"] == str(challenge["game_id"])


def test_other_peoples_challenges(ogs, on_ogs):
    early, _ = ogs.challenge("carol", "players/101/challenge", time=DAILY)
    gone, _ = ogs.challenge("carol")
    alice = on_ogs()
    lobby = alice.until("lobby", lambda reply: reply["lobby"]["challenges"])["lobby"]
    assert [(each["id"], each["challenger"], each["color"], each["time"])
            for each in lobby["invitations"] + lobby["challenges"]] == [
        (str(early), "carol", "W", "3d+1d"), (str(gone), "carol", "W", "20m+5x30s")]
    alice.do(f"decline {early}")
    ogs.request("carol", "DELETE", f"me/challenges/{gone}", {})
    assert ogs.challenges() == []

    fresh, game = ogs.challenge("bob", color="white", handicap=2)
    alice.until("lobby challenges", lambda reply: [
        each["id"] for each in reply["lobby"]["challenges"]] == [str(fresh)])
    taken = alice.do(f"take {fresh}")
    assert (taken["game"], taken["color"]) == (str(game), "B")


def test_news_that_overtakes_a_list_is_kept(ogs, on_ogs):
    alice = on_ogs()
    withdrawn, _ = ogs.challenge("carol", "players/101/challenge", time=DAILY)
    offer, = ogs.challenges()
    ended = ogs.new_game(time=DAILY)
    alice.do("lobby")
    ogs.faults({"meanwhile": {"path": "me/challenges", "calls": [
        ["request", "carol", "DELETE", f"me/challenges/{withdrawn}", {}],
        ["request", "bob", "POST", "players/101/challenge", offer]]}})
    invitations = alice.do("lobby invitations")["lobby"]["invitations"]
    ogs.faults({"meanwhile": {"path": "ui/overview", "calls": [
        ["send", "bob", "game/resign", {"game_id": ended}],
        ["start", "carol", "alice", {"width": 9, "height": 9, "rules": "japanese",
                                     "time_control": DAILY}]]}})
    mine = alice.do("lobby mine")["lobby"]["mine"]
    assert ([each["challenger"] for each in invitations],
            [each["black"] for each in mine]) == (["bob"], ["carol"])


def test_what_ogs_does_not_offer_is_refused(ogs, on_ogs):
    alice = on_ogs()
    for command, words in {
        "challenge nobody&x=1": "no player of that name",
        "challenge alice": "yourself",
        "challenge --rules tromp-taylor": "OGS has only",
        "challenge --ranked --komi 0.5": "chooses the komi",
        "challenge --time 1m+2.5s": "whole seconds",
        "challenge --ranked --size 7": "OGS refuses: Ranked games must be",
        "match": "all ranked",
        "match --ranked --size 7": "only games of 9x9",
        "match --ranked --handicap 3": "OGS chooses",
        "match --ranked --size 9 --time 1h": "5m+5x30s, 3m+10s, 2m+5x30s",
    }.items():
        assert words in alice.refusal(command)
    assert ogs.received("GET players")[0] == {"username": "nobody&x=1"}
    assert ogs.challenges() == ogs.received("automatch/find_match") == []


def test_a_player_of_a_similar_name_is_not_challenged(ogs, on_ogs):
    alice = on_ogs()
    ogs.faults({"replies": {"players": [200, {"results": [{"id": 103, "username": "bobby"},
                                                          {"id": 102, "username": "Bob"}]}]}})
    assert "no player of that name" in alice.refusal("challenge bo")
    alice.do("challenge bob")
    assert [each["challenged"]["id"] for each in ogs.challenges()] == [102]


def test_automatic_matching(ogs, on_ogs):
    alice = on_ogs()
    alice.do("match --ranked", "withdraw")
    wish = ogs.await_received("automatch/find_match")
    assert ogs.received("automatch/cancel") == [{"uuid": wish["uuid"]}]

    alice.do("match --ranked")
    ogs.cut()
    assert "matching ended with the connection" in alice.refusal("wait game")

    alice.do("match --ranked --size 13 --time 30s+5s")
    ogs.send("bob", "automatch/find_match", MATCH)
    assert alice.do("wait game", "play G7", "state")["size"] == [13, 13]


def test_leaving_ends_the_matching(hoshi, ogs):
    log_in(hoshi, ogs)
    online(hoshi, ogs, "-c", "match --ranked")
    assert ogs.await_received("automatch/cancel") == {
        "uuid": ogs.received("automatch/find_match")[0]["uuid"]}


def test_a_further_page_of_challenges_is_mentioned(hoshi, ogs):
    log_in(hoshi, ogs)
    for page, is_mentioned in (None, False), (ogs.url + "/api/v1/me/challenges?page=2", True):
        ogs.faults({"replies": {"me/challenges": [200, {"results": [], "next": page}]}})
        done = online(hoshi, ogs, "-c", "lobby invitations")
        assert ("first 100 challenges" in done.stdout + done.stderr) == is_mentioned
