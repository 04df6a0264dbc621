// replay.py, for Node targets: each prompt gets its recorded replies in order, and then the last again.

export function connect({ replies }) {
  const left = new Map(Object.entries(replies));
  return (prompt) => {
    const recorded = left.get(prompt);
    if (!recorded) throw Object.assign(new Error("the recording lacks the prompt"), { name: "Unrecorded" });
    return recorded.length > 1 ? recorded.shift() : recorded[0];
  };
}
