"""The reviews of release 0.1.0 open on the page, and merge in git with those made today."""

import subprocess

from tests.review.reviewers import decide, files, rebuilt, verdicts
from turnmill.review.session import ReviewSession, Undo
from turnmill.tasks.table import STAGES

ACCEPTED, REJECTED = "6fdf2f2b-75de20fb9bc5", "6fdf2f2b-ccebd77d94b3"


def git(*arguments):
    author = "-c", "user.name=Tester", "-c", "user.email=tester@example.org"
    subprocess.run(["git", *author, *arguments], check=True, capture_output=True)


def commit():
    git("add", "--force", "reviews")
    git("commit", "--no-gpg-sign", "-m", "Review")


def test_old_reviews_open_whole_and_merge_with_new_ones(workspace):
    then, corpus = files(workspace), rebuilt(workspace)
    git("init")
    git("checkout", "-b", "one")
    commit()
    git("branch", "other")
    session = ReviewSession(workspace, STAGES)
    shown = session.show(ACCEPTED)
    assert shown["dialogue"].turns == corpus[ACCEPTED].turns
    assert shown["decision"]["reviewer"] == "tester"
    session.undo(Undo(REJECTED, session.show(REJECTED)["decision"]["time"]))
    commit()

    git("checkout", "other")
    session.refresh()
    decide(session, ACCEPTED)
    commit()
    git("merge", "--no-gpg-sign", "--no-edit", "one")
    assert then.items() < files(workspace).items()
    assert verdicts(workspace) == {ACCEPTED: ["accept", "accept"]}
    now = rebuilt(workspace)
    assert REJECTED in now
    assert [(x.text, set(x.labels)) for x in now[ACCEPTED].turns] == [
        (x.text, set(x.labels)) for x in corpus[ACCEPTED].turns
    ]
