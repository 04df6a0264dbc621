title: Does the other branch continue after a parallel node has raised?
state:
  log: {default: [], reducer: append}
nodes:
  bad: {fail: ValueError, wait: 0.05}
  b1: {set: {log: [b1]}, wait: 0.3}  # still running when its sibling raises
  b2: {set: {log: [b2]}}
edges:
  - START -> bad -> END
  - START -> b1 -> b2 -> END
