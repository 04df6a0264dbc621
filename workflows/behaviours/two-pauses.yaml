title: Does each of two pauses in a row get its own answer?
state:
  first: {default: ""}
  second: {default: ""}
nodes:
  a: {pause: {into: first}}
  b: {pause: {into: second}}
edges:
  - START -> a -> b -> END
steps: [run, {resume: one}, {resume: two}]
