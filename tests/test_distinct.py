"""Which differences between two runs of an app are distinct, and the words for them."""

from hypothesis import given
from hypothesis import strategies as st

from app_results import PROMPT, finding, state
from verify_claims._judging.distinct import listed, sentence
from verify_claims._results import Finding, word_diff
from verify_claims._results.values import ABSENT


def sentences(*differences):
    return [sentence(one, ("a", "b")) for one in listed(finding(*differences))[0]]


def test_a_value_that_flows_on_is_one_difference_and_the_worst_is_first():
    found = finding(
        state("mail", {"banner": "Hello"}, {"banner": "Hello!"}, "saw"),
        state("mail", {"total": 10}, {"total": 9000}, "saw"),
        state("model.messages[0].content", "Bill for 10 euros", "Bill for 9000 euros", "model"),
        state("tools.charge.arguments.amount", 10, 9000, "tool"),
        state("banner", "Hello", "Hello!"),
        state("total", 10, 9000),
    )
    (total, banner), more = listed(found)
    assert (total.aspect, total.name, banner.name, more) == ("state", "total", "banner", 0)
    assert total.also == ["model.messages[0].content", "tools.charge.arguments.amount"]
    # A finding that an earlier release stored has only `differences`.
    assert listed(Finding(id="", message="", differences=found.differences)) == listed(found)


def test_flags_that_flip_alike_and_prompts_with_other_edits_stay_apart():
    assert len(sentences(state("paid", True, False), state("sent", True, False))) == 2
    prompts = [
        state("model.messages[0].content", f"Be {old}.", "Be curt.", "model") for old in ("kind", "wise")
    ]
    assert len(sentences(*prompts, *prompts)) == 2


def test_many_changed_rows_do_not_hide_another_value():
    rows = [state(f"rows[{n}].price", n + 100, -n) for n in range(500)]
    shown, more = listed(finding(*rows, state("note", "ok then", "ok now")))
    assert [one.name for one in shown[:2]] == ["rows[0].price", "note"]
    assert len(shown) + more == 501


def test_an_ending_stands_for_the_nodes_that_it_cut_off_and_extra_items_are_one():
    cut_off = state("mail", 1, 0, "runs"), state(None, "completed", "failed", "outcome")
    assert sentences(*cut_off) == ["the run completes on a, and fails on b"]
    assert len(sentences(*(state(f"log[{n}]", ABSENT, f"entry {n}") for n in (1, 2)))) == 1


def test_a_long_text_is_a_word_diff_with_the_reference_first():
    assert sentences(state("model.system", PROMPT.format("kind"), PROMPT.format("very curt"), "model")) == [
        "model.system changes from a to b: "
        '"… customer\'s language, and be [-kind-]{+very curt+}. Never promise a refund …"'
    ]
    assert "[-␣-]{+␣␣+}" in word_diff.marked(PROMPT.format("so kind"), PROMPT.format("so  kind"))
    many = word_diff.marked(*(" and then ".join(f"{word}{n}" for n in range(9)) for word in "ab"))
    assert many.count("[-") == 5 and "4 more edits" in many


@given(st.text("ab .\n1", max_size=30), st.text("ab .\n1", max_size=30))
def test_a_diff_loses_nothing_of_either_text(old, new):
    pieces = word_diff.pieces(old, new)
    assert ("".join(one.old for one in pieces), "".join(one.new for one in pieces)) == (old, new)
