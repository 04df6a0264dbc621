"""A reproducer of a `shape` claim fails while the issue lasts, and passes after any cure."""

import pytest
import yaml

from support import cli, run_script, toy_environment

HEAD = "import enum, typing\nfrom pydantic import AliasChoices, BaseModel, ConfigDict, Field\n"
ASSIGNS = "class Base:\n  def __init__(self): self.{} = 1\nclass It(Base):\n  def __init__(self): ..."
MODEL = "class It(BaseModel):\n  model_config = ConfigDict({})\n  start: int = Field(0, {})"
ENUM = "class Mode(enum.Enum):\n  {} = 1\n"
# The claim about `It`, and a module before and after the cure.
CASES = {
    "has_field": ({"has": "end"}, MODEL.format("", ""), MODEL.format("", "") + "\n  end: int = 0"),
    "has_assigned": ({"has": "end"}, ASSIGNS.format("inner.end"), ASSIGNS.format("end")),
    "lacks_inherited": ({"lacks": "end"}, ASSIGNS.format("end"), ASSIGNS.format("other")),
    "alias_hides_name": (
        {"accepts": "start"},
        MODEL.format("", "alias='from'"),
        MODEL.format("populate_by_name=True", "alias='from'"),
    ),
    "alias_choice": (
        {"accepts": "begin"},
        MODEL.format("", ""),
        MODEL.format("", "validation_alias=AliasChoices('start', 'begin')"),
    ),
    "extra_allowed": ({"accepts": "end"}, MODEL.format("", ""), MODEL.format("extra='allow'", "")),
    "not_callable": ({"accepts": "end"}, "It = 1", "def It(end): ..."),
    "member_name": ({"members": "B"}, ENUM.format("A") + "It = Mode", ENUM.format("B") + "It = Mode"),
    "optional_enum": (
        {"members": "B"},
        ENUM.format("A") + "It = Mode | None",
        ENUM.format("B") + "It = Mode | None",
    ),
    "optional_literal": (
        {"members": "b"},
        "It = typing.Literal['a'] | None",
        "It = typing.Literal['b'] | None",
    ),
    "lacks_submodule": ({"lacks": "part"}, "import full as It", "import empty as It"),
    "has_submodule": ({"has": "part"}, "import empty as It", "import full as It"),
}


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reproducers")
    packages = dict.fromkeys(["full/__init__.py", "full/part.py", "empty/__init__.py"], "")
    pythons = {
        name: toy_environment(
            folder / name,
            packages | {f"{case}.py": HEAD + CASES[case][column] for case in CASES},
            with_our_packages=True,
        )
        for column, name in enumerate(["faulty", "cured"], 1)
    }
    claims = [{"id": case, "shape": {"of": f"{case}:It", **CASES[case][0]}} for case in CASES]
    targets = {name: {"python": str(python)} for name, python in pythons.items()}
    (folder / "api.yaml").write_text(yaml.dump({"targets": targets, "claims": claims}))
    return cli("check", "api.yaml", cwd=folder), pythons


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_the_reproducer_agrees_with_the_verdict(checked, case):
    run, pythons = checked
    assert [run.result(case, name)["status"] for name in pythons] == ["refuted", "holds"]
    script = run.out / run.result(case, "faulty")["findings"][0]["reproducer"]
    before, after = (run_script(python, script, run.out) for python in pythons.values())
    assert (before.returncode, before.stderr) == (1, "")
    assert (after.returncode, after.stderr) == (0, "")
