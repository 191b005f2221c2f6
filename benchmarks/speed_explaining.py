"""The time that explanations take. A part of speed.py."""

from measuring import figures, take_turns, timed

from orangecontrib.c45 import C45Learner


def explaining(bench):
    for name in bench.present(["adult"]):
        data = bench.load(name)
        model, rows = C45Learner()(data), data[:10_000]
        ways = {f"`{each}`": timed(getattr(model, each), rows) for each in ("apply", "explain", "contributions")}
        bench.write_table("explaining.md", "times", [{way: figures(each) for way, each in take_turns(ways).items()}], 0)
