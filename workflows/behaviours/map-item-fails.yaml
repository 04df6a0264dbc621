title: What does the caller see when a mapped node raises?
state:
  items: {default: [1]}
  results: {default: [], reducer: append}
nodes:
  split: {map: {over: items, to: work}}
  work: {fail: ValueError}
  collect: {}
edges:
  - START -> split
  - work -> collect -> END
