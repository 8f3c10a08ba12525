"""Gives a workspace years of teamwork: a fifth of its pairs viewed and decided in the window."""

import os
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from matchdesk.core.store.events import Kind
from matchdesk.core.team import double_review
from matchdesk.core.team.packets import create_packet
from matchdesk.core.workspace import Workspace


def add_history(workspace, folder):
    state, rng = workspace.state, np.random.default_rng(0)
    pairs = rng.choice(len(state.pairs), len(state.pairs) // 5, replace=False)
    ids = workspace.details.column("id").to_pylist()
    for some in np.array_split(pairs, 20):
        events = []
        for pair in some.tolist():
            saw = state.shown_versions(pair)
            named = {"saw": saw, "pair": [["", ids[version]] for version in saw]}
            said = {"verdict": "true" if pair % 3 else "false", "reason": "", "note": "", "seconds": 40}
            for kind, body in ((Kind.VIEW, {}), (Kind.DECISION, said | {"blind": True, "warned": False})):
                events.append(replace(workspace.event(kind, named | body), actor=f"reviewer{pair % 4}"))
        workspace.commit(lambda events=events: events)
    double_review.set_policy(workspace, 0.05, False)
    for number in range(4):
        create_packet(workspace, folder / f"{number}.mdpacket", "a packet's phrase", f"reviewer{number}", 200)
    workspace.tidy()


if __name__ == "__main__":
    with Workspace.open(sys.argv[1], os.environ["MATCHDESK_PASSPHRASE"]) as workspace:
        add_history(workspace, Path(sys.argv[2]))
