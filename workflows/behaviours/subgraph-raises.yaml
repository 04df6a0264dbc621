title: Does the parent stop when a node of its subgraph raises?
state:
  x: {default: 0}
nodes:
  sub:
    graph:
      nodes:
        inner: {fail: ValueError}
      edges:
        - START -> inner -> END
  after: {set: {x: 1}}
edges:
  - START -> sub -> after -> END
