// What LangGraph.js can tell about a graph, beyond what the generated calls return.

export async function draw(graph) {
  return (await graph.getGraphAsync()).drawMermaid();
}
