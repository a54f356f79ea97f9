"""Label the political blogs from twenty known ones, and plot the result.

python crates/qsd-python/examples/political_blogs.py blogs.png
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

import pyqsd

data = Path(__file__).resolve().parents[3] / "datasets" / "polblogs"
edges = pd.read_csv(data / "edges.csv")
truth = pd.read_csv(data / "labels.csv", index_col="node")["label"]
truth = truth[truth.index.isin(edges.stack())]
known = truth.groupby(truth).sample(10, random_state=0)

result = pyqsd.classify(edges, known)
table = result.to_frame().query("status == 'predicted'")
right = table["label"] == truth[table.index]
print(result)
print(f"true accuracy: {right.mean():.1%}")

walks = pyqsd.quasi_stationary(edges, known)
mass = pd.DataFrame(walks.left, index=list(walks.nodes)).loc[table.index]
figure, axes = plt.subplots(layout="constrained")
for label, group in mass.groupby(table["label"]):
    axes.scatter(group[0], group[1], s=8, label=f"predicted {label}")
axes.scatter(mass[0][~right], mass[1][~right], s=14, c="k", marker="x", label="wrong")
axes.set(xscale="log", yscale="log")
axes.set_xlabel(f"Mass of the walk that {walks.classes[0]} blogs absorb")
axes.set_ylabel(f"Mass of the walk that {walks.classes[1]} blogs absorb")
axes.legend()
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "blogs.png", dpi=150)
