title: Do the parent's items repeat when a subgraph shares an append reducer?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  sub:
    graph:
      nodes:
        inner: {set: {log: [inner]}}
      edges:
        - START -> inner -> END
edges:
  - START -> a -> sub -> END
