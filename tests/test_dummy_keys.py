"""A dummy key does not break an app that did not need it, and an app that needs one still gets it."""

import pytest

from own_support import check
from support import write
from verify_claims._apps.dummy_keys import find_harmful
from verify_claims._apps.environment import DUMMY

APP = """
import os

from pydantic import BaseModel, model_validator

class Mail(BaseModel):
    key: str | None = os.environ.get("MAILER_API_KEY")

    @model_validator(mode="after")
    def whole(self):
        if self.key:
            raise ValueError("MAILER_URL goes with the mailer's key")
        return self

SHOP = os.environ["SHOP_TOKEN"]

def serve():
    return [SHOP, os.environ["LATER_KEY"], Mail().key]
"""
FILES = {
    "lazy/app.py": APP,
    "eager/app.py": f"{APP}\nMail()",
    "broken/app.py": f"{APP}\nMail(key='always')",
    "accepting/app.py": APP.replace("if self.key:", "if False:"),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    def behaviour(name):
        fields = {"call": "app.py:serve", "folder": name, "expect": {"outcome": "completed"}}
        return {"id": name, "target": "a", "behaviour": fields}

    folder = tmp_path_factory.mktemp("dummies")
    write(folder, FILES)
    sides = {
        "id": "one-side",
        "equivalent": {"call": {"a": "eager/app.py:serve", "b": "accepting/app.py:serve"}, "input": {}},
    }
    return check(folder, [*map(behaviour, ("lazy", "eager", "broken")), sides])


@pytest.mark.parametrize("name", ["lazy", "eager"])
def test_only_the_key_that_breaks_the_app_is_withheld(run, name):
    result = run.result(name)
    assert result["status"] == "holds", result["summary"]
    assert result["observed"]["state"] == {"result": [DUMMY, DUMMY, None]}
    assert any("MAILER_API_KEY" in caveat for caveat in result["caveats"])


def test_a_failure_that_lasts_shows_its_reason_and_the_dummies(run):
    result = run.result("broken")
    assert result["status"] == "error"
    assert "MAILER_URL goes with the mailer's key" in str(result)
    assert "LATER_KEY, MAILER_API_KEY, SHOP_TOKEN" in result["summary"]


def test_a_key_that_breaks_one_side_only_gives_no_verdict(run):
    assert run.result("one-side", "a")["status"] == "error"
    assert "--env MAILER_API_KEY=" in run.result("one-side", "a")["summary"]
    assert run.result("one-side", "b")["status"] not in ("holds", "refuted")


@pytest.mark.parametrize(
    ("harmful", "names_needed"), [({"A_KEY"}, True), ({"A_KEY"}, False), ({"A_KEY", "B_KEY"}, True)]
)
def test_the_harmful_keys_are_found_beside_a_needed_one(harmful, names_needed):
    def failure_without(keys):
        if "NEEDED_KEY" in keys:
            return "needed_key is required" if names_needed else "no credentials"
        return None if harmful <= keys else "invalid"

    named = frozenset({"A_KEY", "B_KEY", "C_KEY", "NEEDED_KEY"})
    assert find_harmful(named, "invalid", failure_without) == harmful
