title: In which order are the items of parallel nodes appended, by name, by edge or by finish time?
ordered: true
state:
  log: {default: [], reducer: append}
nodes:
  c: {set: {log: [c]}, wait: 0.1}
  a: {set: {log: [a]}, wait: 0.05}
  b: {set: {log: [b]}}
edges:
  - START -> c -> END
  - START -> a -> END
  - START -> b -> END
