title: Do the results of a map arrive in the order of its items?
ordered: true
state:
  items: {default: [3, 1, 2]}
  results: {default: [], reducer: append}
nodes:
  split: {map: {over: items, to: work}}
  work: {call: "map_order.py:work"}
  collect: {}
edges:
  - START -> split
  - work -> collect -> END
