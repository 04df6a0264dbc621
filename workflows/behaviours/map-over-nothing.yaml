title: Does the node after a map run when the list is empty?
state:
  items: {default: []}
  results: {default: [], reducer: append}
nodes:
  split: {map: {over: items, to: work}}
  work: {compute: {results: "[item * 10]"}}
  collect: {}
edges:
  - START -> split
  - work -> collect -> END
