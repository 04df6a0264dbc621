title: Does a pause before the node of a map hold its items back?
state:
  items: {default: [1, 2]}
nodes:
  split: {map: {over: items, to: work}}
  work: {pause: before}
edges:
  - START -> split
  - work -> END
