// The node of map-order.yaml, for Node targets.

export async function work(state, context) {
  await new Promise((resolve) => setTimeout(resolve, state.item * 100));
  return { results: [state.item * 10] };
}
