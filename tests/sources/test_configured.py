from base64 import b64encode
from datetime import timedelta

import pytest

from tests.support.server import Mirror
from tests.support.webhook import files_holding
from tests.support.world import DAY
from tracker.schedule.service import Service
from tracker.settings import load

PATH, SECRET = "evals.example.org/latest.csv", "hunter2"
TABLE = "System,Pass rate,Cost,Weights\n" + "".join(
    f"{name},{score},{score / 10},{side}\n"
    for name, score, side in [
        ("Ours 2", 71, "open"),
        ("Ours 1", 60, "open"),
        ("Theirs 2", 80, "closed"),
        ("Theirs 1", 70, "closed"),
    ]
)
COLUMNS = 'model_column = "System"\nscore_column = "Pass rate"\nopen_column = "Weights"\n'


@pytest.fixture
def team(tracker, mirror):
    def configure(url=f"https://{PATH}?token={SECRET}", more=COLUMNS):
        tracker.write("config.toml", f'[sources.team]\nurl = "{url}"\n{more}')

    mirror.files[PATH] = TABLE.encode()
    configure()
    tracker.configure = configure
    tracker.fetch = lambda *flags, status=0: tracker(
        "fetch", "--source=team", *flags, status=status
    )
    tracker.gap = lambda: tracker.json("gap", "team/results")["gap_points"]
    return tracker


@pytest.fixture
def intranet():
    with Mirror({"file/": TABLE.encode()}, DAY) as server:
        yield server


def state(tracker):
    return next(s for s in tracker.json("status", status=None) if s["source"] == "team")


def test_it_is_retried_guarded_archived_and_private(team, mirror):
    mirror.faults = {PATH: [503, "cut"]}
    said = team.fetch().err
    assert mirror.downloads()[-1] == f"{PATH}?token={SECRET}"
    assert (team.gap(), state(team)["state"]) == (9, "ok")
    assert [b["private"] for b in team.json("boards") if b["board"] == "team/results"] == [True]
    assert "nothing new" in team.fetch().err

    mirror.day, mirror.files[PATH] = (
        DAY + timedelta(1),
        TABLE.replace("Theirs 1", "#").encode()[:60],
    )
    said += team.fetch(status=3).err
    assert (team.gap(), state(team)["state"]) == (9, "failing")
    assert files_holding(team.home, SECRET) == ["config.toml"]
    assert SECRET not in said

    (team.home / "tracker.db").unlink()
    team("rebuild")
    assert team.gap() == 9


def test_a_file_that_has_lost_its_rows_waits_to_be_accepted(team, mirror):
    team.fetch()
    mirror.files[PATH] = b"System,Pass rate,Weights\nOurs 1,60,open\nTheirs 2,80,closed\n"
    assert "rows fell from 4 to 2" in team.fetch(status=3).err
    team.fetch("--accept")
    assert team.gap() == 20


def test_a_file_that_no_longer_says_what_is_open_is_refused(team, mirror):
    team.configure(more="")
    rows = [(f"Ours {n}", n, "yes" if n % 2 else "no") for n in range(1, 7)]
    for header, width, status in (("model,score,open", 3, 0), ("model,score", 2, 3)):
        lines = [header, *(",".join(map(str, row[:width])) for row in rows)]
        mirror.files[PATH] = "\n".join(lines).encode()
        said = team.fetch(status=status).err
    assert "closed models fell from 3 to 0" in said


def test_a_row_that_is_left_out_is_named_in_the_status(team, mirror):
    mirror.files[PATH] += b"Ours 3,,1,open\n"
    team.fetch()
    assert "1 row has no score: line 6" in " ".join(state(team)["skipped"])


def test_new_column_choices_read_an_unchanged_file_again(team):
    team.configure(more=COLUMNS.replace("Pass rate", "Passes"))
    said = team.fetch(status=3).err
    assert "score_column" in said
    assert "--score" not in said
    team.configure()
    team.fetch()
    team.configure(more=COLUMNS.replace("Pass rate", "Cost") + "lower_is_better = true")
    team.fetch()
    assert team.gap() == -1


def test_each_task_gets_a_board(team, mirror):
    rows = [("A", "open", "sql", 50), ("A", "open", "chat", 70)]
    rows += [("B", "closed", "sql", 90), ("B", "closed", "chat", 70)]
    lines = ["model,open,task,score", *(",".join(map(str, row)) for row in rows)]
    mirror.files[PATH] = "\n".join(lines).encode()
    team.configure(more='task_column = "task"\ntitle = "Our evals"')
    team.fetch()
    titles = {b["board"]: b["title"] for b in team.json("boards") if b["private"]}
    assert titles["team/results/sql"] == "Our evals: sql"
    assert (team.gap(), team.json("gap", "team/results/sql")["gap_points"]) == (20, 40)


def test_plain_http_is_asked_directly_and_its_password_goes_nowhere_else(team, mirror, intranet):
    team.configure(intranet.url.replace("//", f"//me:{SECRET}@") + "/file/")
    intranet.faults = {"file": lambda h: h.send(302, headers={"Location": f"https://{PATH}"})}
    team.fetch()
    pair = b64encode(f"me:{SECRET}".encode()).decode()
    assert [h["Authorization"] for _, _, h in intranet.requests] == [f"Basic {pair}"]
    assert [(path, h["Authorization"]) for path, _, h in mirror.requests] == [(PATH, None)]
    assert team.gap() == 9


def test_a_key_is_a_bearer_token_and_https_is_never_left(team, mirror, intranet):
    team.env["GAPTRACKER_TEAM_API_KEY"] = SECRET
    mirror.faults = {PATH: lambda h: h.send(302, headers={"Location": f"{intranet.url}/file/"})}
    assert "not https" in team.fetch(status=3).err
    assert mirror.requests[0][2]["Authorization"] == f"Bearer {SECRET}"
    assert intranet.requests == []


def test_a_failure_names_no_part_of_the_address(team, mirror):
    mirror.faults = {PATH: 403}
    assert team.fetch(status=3).err == "team: failed: results: its server answered 403 Forbidden\n"
    mirror.faults = {PATH: lambda h: h.send(200, f"No access to {h.path}".encode())}
    assert "quotes the address" in team.fetch(status=3).err
    assert SECRET not in str(state(team))


def test_a_first_page_is_not_taken_for_the_whole(team, mirror):
    mirror.files["evals.example.org/more"] = TABLE.encode()
    link = {"Link": '</more>; rel="next"'}
    mirror.faults = {PATH: lambda h: h.send(200, TABLE.encode(), link)}
    assert "several pages" in team.fetch(status=3).err


def test_it_is_stale_only_if_it_says_when(team):
    team.fetch()
    team.configure(more=COLUMNS + "stale_days = 7")
    assert state(team)["state"] == "stale"


def test_it_has_its_own_timetable(team):
    team.configure(more='cron = "*/5 * * * *"')
    times = team("schedule", "--next=20").out
    assert ":05:00" in times


def test_a_running_service_follows_a_table_that_is_renamed(team, monkeypatch):
    monkeypatch.setenv("GAPTRACKER_HOME", str(team.home))
    service = Service(load(), "0 4 * * *", None, quiet=True)
    team.write("config.toml", f'[sources.lab]\nurl = "https://{PATH}"')
    assert service.still_wanted(["team", "epoch", "epoch"]) == ["epoch", "lab"]


def test_its_boards_go_and_return_with_its_table(team):
    team.configure(more=COLUMNS + 'publish = true\ncredit = "By the team."')
    team.fetch()
    team.write("config.toml", "")
    assert "team" not in team("boards").out + team("status", status=None).out
    team("fetch", "--source=epoch")
    team("rebuild")
    team.configure()
    assert team.gap() == 9


@pytest.mark.parametrize("name", ["team", "arena-team"])
def test_the_name_of_a_source_or_of_a_task_says_nothing_of_its_kind(tracker, mirror, name):
    rows = [f"{m},{t},{s}" for t in ("text", "exclude ties") for m, s in (("A", 2), ("B", 1))]
    mirror.files[PATH] = "\n".join(["model,task,score", *rows]).encode()
    tracker.write("config.toml", f'[sources.{name}]\nurl = "https://{PATH}"')
    tracker("fetch", f"--source={name}")
    boards = tracker.json("compare", "A", "B")["boards"]
    assert [board["kind"] for board in boards] == ["benchmark"] * 3
