title: Does a pause before a mapped node stop the run before any item?
state:
  items: {default: [1, 2]}
nodes:
  split: {map: {over: items, to: work}}
  work: {pause: before}
edges:
  - START -> split
  - work -> END
