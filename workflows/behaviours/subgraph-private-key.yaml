title: Does a key that only the subgraph declares stay inside it?
state:
  x: {default: 0}
nodes:
  sub:
    graph:
      state:
        x: {default: 0}
        scratch: {default: 0}
      nodes:
        inner: {set: {x: 1, scratch: 2}}
      edges:
        - START -> inner -> END
edges:
  - START -> sub -> END
