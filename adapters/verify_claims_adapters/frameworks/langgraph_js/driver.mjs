// LangGraph.js's driver, which draws a graph.

export async function draw(graph) {
  return (await graph.getGraphAsync()).drawMermaid();
}
