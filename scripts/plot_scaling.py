"""Draws the scaling plot: `driftwing bench --json | plot_scaling.py scaling.svg`. It needs matplotlib."""

import json
import sys

import matplotlib.pyplot as plt


def main() -> None:
    report = json.load(sys.stdin)
    plt.rcParams["svg.fonttype"] = "none"
    figure, axes = plt.subplots(figsize=(7, 4.2), layout="constrained")
    for name in dict.fromkeys(row["name"] for row in report["rows"]):
        rows = [row for row in report["rows"] if row["name"] == name]
        if len(rows) < 2:
            continue
        axes.loglog([row["agents"] for row in rows], [row["ms_per_step"] for row in rows], "o-", label=name)
    axes.axhline(1000 / 60, color="gray", linestyle=":", label="60 a second")
    axes.set(xlabel="agents", ylabel="milliseconds a step or frame", title=report["adapter"])
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper")
    figure.savefig(sys.argv[1], metadata={"Date": None})


if __name__ == "__main__":
    main()
