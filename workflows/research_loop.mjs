// The nodes of research-loop.yaml, for Node targets. They ask what research_loop.py asks, word for word.

function prompt(task, state, round, material) {
  return `${task}\nTopic: ${state.topic}\nRound: ${round}\n${material}`.trim();
}

function bullets(state) {
  return state.notes.map((note) => `- ${note}`).join("\n");
}

export async function research(state, context) {
  const task = "List two new facts, one a line, each after a dash. Repeat none of those below.";
  const reply = await context.ask(prompt(task, state, state.iter + 1, bullets(state)));
  const listed = [...reply.matchAll(/^\s*(?:[-*•]|\d+[.)])\s+(\S.*)$/gm)].map((found) => found[1]);
  if (!reply.trim()) throw new Error("the research holds no note");
  return { notes: (listed.length ? listed : reply.trim().split("\n")).slice(0, 2), iter: state.iter + 1 };
}

export async function write(state, context) {
  const task = "Write one paragraph from these notes.";
  return { draft: await context.ask(prompt(task, state, state.iter, bullets(state))) };
}

export async function review(state, context) {
  const task = 'Rate this draft from 0 to 1. Answer only "Score: " and the number.';
  const reply = await context.ask(prompt(task, state, state.iter, state.draft));
  const score = /(?:^|score[:* ]*)(\d*\.?\d+)[.* ]*$/im.exec(reply.trim());
  if (!score || Number(score[1]) > 1) throw new Error(`the review holds no score from 0 to 1: ${reply.slice(0, 80)}`);
  return { confidence: Number(score[1]) };
}
