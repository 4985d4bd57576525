"""`turnmill score --reviewer`."""

DIALOGUES = 20
VERDICTS = ("accept", "borderline", "reject", "unusable")


def score_reviewer() -> None:
    from rich.console import Console
    from rich.table import Column, Table

    from turnmill.synthesis.screen.measure import SOUND, measure_reviewer
    from turnmill.workspace import Workspace

    verdicts = measure_reviewer(Workspace.find(), DIALOGUES)
    columns = (Column(name, justify="right") for name in ("dialogues", *VERDICTS))
    table = Table("planted fault", *columns, box=None)
    for fault, counts in verdicts.items():
        shares = (f"{counts[verdict] / counts.total():.0%}" for verdict in VERDICTS)
        table.add_row(fault, str(counts.total()), *shares)
    Console().print(table)
    sound = verdicts.pop(SOUND)
    caught = sum(counts["reject"] + counts["borderline"] for counts in verdicts.values())
    planted = sum(counts.total() for counts in verdicts.values())
    print(
        f"The reviewer caught {caught} of {planted} planted faults, "
        f"and accepted {sound['accept']} of {sound.total()} sound dialogues."
    )
