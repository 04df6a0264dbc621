"""The matrix's answers in the form that matrix-answers.yaml pins.

To renew that file: python tests/matrix_answers.py reports/latest/results.json > tests/matrix-answers.yaml
"""

import json
import sys
from pathlib import Path

import yaml

# A race decides these: a kill against the checkpoint's writer, or two resumes against each other.
RACES = {
    ("durability/kill-in-last-node", "langgraph"),
    ("durability/kill-in-last-node", "langgraph-js"),
    ("durability/concurrent-approvals", "google-adk"),
    ("durability/concurrent-approvals", "burr"),
}


def cell(result):
    """Return the answer, its harm, and the answer with the remedy. A cell with no answer gives its status."""
    if not (answer := result.get("answer")) or result["status"] not in ("holds", "refuted"):
        return result["status"]
    if (f"{result['pack']}/{result['claim']}", result["target"]) in RACES:
        return "a race decides"
    harm = f" [{answer['harm']}]" if "harm" in answer else ""
    return answer["text"] + harm + (f" -> {answer['idiom']['text']}" if "idiom" in answer else "")


def answers(results):
    """Return the targets that give each answer, by row."""
    rows = {}
    for result in results:
        row = rows.setdefault(f"{result['pack']}/{result['claim']}", {})
        row.setdefault(cell(result), []).append(result["target"])
    return rows


if __name__ == "__main__":
    print("# Each cell is ANSWER [HARM] -> ANSWER WITH THE REMEDY. matrix_answers.py writes this file.")
    rows = answers(json.loads(Path(sys.argv[1]).read_bytes())["results"])
    print(yaml.safe_dump(rows, sort_keys=False, default_flow_style=None, width=200), end="")
