// The Node version of fake.py. A test checks that the two agree.

const SCORES = [0.6, 0.7, 0.9];

export function answer(prompt) {
  const lines = prompt.split("\n");
  const all = (pattern) => lines.map((line) => pattern.exec(line)?.[1]).filter((found) => found !== undefined);
  const round = Math.max(Number(all(/^Round: (\d+)$/)[0] ?? 1), 1);
  const topic = all(/^Topic: (.*)$/s)[0] ?? "the topic";
  if (prompt.startsWith("List two new facts")) {
    return `- Fact ${2 * round - 1} about ${topic}\n- Fact ${2 * round} about ${topic}`;
  }
  if (prompt.startsWith("Write one paragraph")) {
    const notes = all(/^- (.*)$/s);
    return `Draft ${round} on ${topic} rests on ${notes.length} notes, the last being: ${notes.at(-1) ?? ""}.`;
  }
  if (prompt.startsWith("Rate this draft")) return `Score: ${SCORES[Math.min(round, SCORES.length) - 1]}`;
  return `You said: ${prompt}`;
}

export function connect() {
  return answer;
}
