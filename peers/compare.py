"""Times Driftwing, the textbook GPU step, Warp and krABMaga in turn, from the same agents. Run it by scripts/compare."""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 3
STEPS = "5"
# In neighbors an agent. Float32 puts a few pairs at the very radius on either side.
TOLERANCE = 0.001


def run(command: list[str]) -> dict[str, Any]:
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    result: dict[str, Any] = json.loads(output[output.index("{") :])
    return result


def compare(name: str, size: str, driftwing: str, krabmaga: str | None, folder: str) -> bool:
    scenario, start = str(ROOT / "tests" / "scenarios" / f"{name}.toml"), f"{folder}/{name}.csv"
    metrics = f"{folder}/{name}-metrics.csv"
    run([driftwing, "run", scenario, "--steps", "0", "--state", start, "--metrics", metrics, "--json"])
    bench = [driftwing, "bench", scenario, "--steps", STEPS, "--json"]
    commands = {
        "Driftwing": bench,
        "textbook": [*bench, "--textbook"],
        "Warp": [sys.executable, str(ROOT / "peers" / "warp_boids.py"), start, size, STEPS],
    }
    if krabmaga:
        commands["krABMaga"] = [krabmaga, start, size, STEPS]
    rounds = [{who: run(command) for who, command in commands.items()} for _ in range(ROUNDS)]
    # The peers report their best step, and the neighbors at the start.
    with open(metrics, newline="") as table:
        neighbors = float(next(csv.DictReader(table))["mean_neighbors"])
    for each in rounds:
        each["Driftwing"]["neighbors"] = neighbors
        for who in ("Driftwing", "textbook"):
            each[who]["ms_per_step"] = each[who]["best_ms_per_step"]
    best = {who: min((each[who] for each in rounds), key=lambda result: result["ms_per_step"]) for who in commands}

    ours = best["Driftwing"]
    print(f"\n{name}: {ours['agents']} agents, {ours['over_budget']} over budget")
    print(f"{'':10} {'ms/step':>9} {'ratio':>6} {'neighbors':>10}")
    for who, result in best.items():
        ms = result["ms_per_step"]
        print(f"{who:10} {ms:9.2f} {ms / ours['ms_per_step']:6.2f} {result['neighbors']:10.4f}  {result['adapter']}")
    return all(abs(result["neighbors"] - ours["neighbors"]) <= TOLERANCE for result in best.values())


def main() -> None:
    driftwing, krabmaga = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        box = compare("stress-3d", "150", driftwing, None, folder)
        flat = compare("stress-2d", "400", driftwing, krabmaga, folder)
    if not (box and flat):
        sys.exit("The neighbor counts differ, so the work was not the same.")
    print("\nThe neighbor counts agree.")


if __name__ == "__main__":
    main()
