title: Does the parent graph pause when a node of its subgraph pauses?
state:
  x: {default: 0}
  answer: {default: ""}
nodes:
  sub:
    graph:
      nodes:
        inner: {pause: {into: answer}}
      edges:
        - START -> inner -> END
  after: {set: {x: 1}}
edges:
  - START -> sub -> after -> END
