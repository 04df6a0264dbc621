title: Do the results of a map reach the reducer and the next node?
state:
  items: {default: [1, 2, 3]}
  results: {default: [], reducer: append}
nodes:
  split: {map: {over: items, to: work}}
  work: {compute: {results: "[item * 10]"}}
  collect: {}
edges:
  - START -> split
  - work -> collect -> END
