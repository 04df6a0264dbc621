"""Read a cell of a row that has answers."""


def answer_of(result):
    """Return the cell's answer, then its answer with an idiom. Return None for "not built in"."""
    if result["status"] == "unsupported":
        return None
    answer = result["answer"]
    return answer["text"] + (f" -> {answer['idiom']['text']}" if answer.get("idiom") else "")
