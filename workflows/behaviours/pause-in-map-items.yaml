title: Does a pause inside a mapped node stop the run?
state:
  items: {default: [1, 2]}
nodes:
  split: {map: {over: items, to: review}}
  review: {pause: inside}
edges:
  - START -> split
  - review -> END
