title: Is a key whose value is null still there after a pause?
state:
  x: {default: 0}
  empty: {default: null}
nodes:
  a: {set: {x: 1}}
  b: {set: {x: 2}, pause: before}
edges:
  - START -> a -> b -> END
steps: [run, resume]
