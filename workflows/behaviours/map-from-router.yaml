title: Can a router start a map?
state:
  items: {default: [1, 2, 3]}
  results: {default: [], reducer: append}
nodes:
  split: {map: {over: items, to: work, by: router}}
  work: {compute: {results: "[item * 10]"}}
  collect: {}
edges:
  - START -> split
  - work -> collect -> END
