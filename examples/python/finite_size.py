"""Finite-size scaling of the Vicsek model on a Dask cluster, ending in a plot.

    python examples/python/finite_size.py                                   # two workers on this machine
    python examples/python/finite_size.py --slurm gpu --workers 16          # that partition, one GPU a job
    python examples/python/finite_size.py --scheduler tcp://10.0.0.1:8786   # a cluster that is running

Flocks of several sizes have the same density. The susceptibility peaks where order is lost, and the peak grows with
the size. The rows are kept in a CSV, so the same command resumes a study that was stopped.
"""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
from distributed import Client, LocalCluster, SpecCluster
from matplotlib.figure import Figure

import driftwing as dw

DENSITY = 4
NOISE = "species.particles.noise"


@contextmanager
def connected(arguments: argparse.Namespace) -> Iterator[Client]:
    if arguments.scheduler:
        with Client(arguments.scheduler) as client:
            yield client
        return
    if arguments.slurm:
        from dask_jobqueue import SLURMCluster

        cluster: SpecCluster = SLURMCluster(
            queue=arguments.slurm, cores=1, memory="8GB", walltime="04:00:00", job_extra_directives=["--gpus=1"]
        )
    else:
        cluster = LocalCluster(n_workers=0, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        cluster.scale(arguments.workers)
        yield client


def study(client: Client, output: Path, small: bool) -> pd.DataFrame:
    sizes = [36, 144] if small else [100, 400, 1600, 6400]
    return dw.sweep(
        "vicsek",
        table=[{"agents": size, "world.size": [np.sqrt(size / DENSITY)] * 2} for size in sizes],
        vary={NOISE: "40:340:100" if small else "160:280:10"},
        seeds=2 if small else 8,
        steps=120 if small else 20_000,
        every=10,
        stats=["m2", "m4"],
        output=output,
        client=client,
    )


def plot(runs: pd.DataFrame) -> Figure:
    moments = runs.groupby(["agents", NOISE])[["polarization", "polarization_m2", "polarization_m4"]].mean()
    figure = Figure(figsize=(12, 3.6), layout="constrained")
    panels = figure.subplots(1, 3)
    for agents, rows in moments.groupby("agents"):
        noise, (m1, m2, m4) = np.radians(rows.index.get_level_values(NOISE)), rows.to_numpy().T
        curves = {"polarization": m1, "susceptibility": agents * (m2 - m1**2), "Binder cumulant": 1 - m4 / (3 * m2**2)}
        for panel, (name, curve) in zip(panels, curves.items()):
            panel.plot(noise, curve, "o-", markersize=4, label=f"{agents} agents")
            panel.set(xlabel="noise (radians)", ylabel=name)
    panels[0].legend()
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("-o", "--output", type=Path, default="finite-size.png", help="the plot; the CSV goes beside it")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--slurm", metavar="PARTITION", help="start the workers as Slurm jobs, with dask-jobqueue")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="use a running cluster")
    parser.add_argument("--small", action="store_true", help="a few short runs")
    arguments = parser.parse_args()
    with connected(arguments) as client:
        runs = study(client, arguments.output.with_suffix(".csv"), arguments.small)
    plot(runs).savefig(arguments.output)
    print(f"{len(runs)} runs, plotted in {arguments.output}")


# Dask's worker processes import this file.
if __name__ == "__main__":
    main()
