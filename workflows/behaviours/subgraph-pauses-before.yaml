title: Does the parent graph pause when its subgraph pauses before a node?
state:
  x: {default: 0}
nodes:
  sub:
    graph:
      nodes:
        inner: {pause: before}
      edges:
        - START -> inner -> END
  after: {set: {x: 1}}
edges:
  - START -> sub -> after -> END
