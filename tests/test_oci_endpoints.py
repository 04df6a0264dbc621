"""An OCI region's endpoint comes from the SDK. It is only looked up here: no client is started."""

import json
import subprocess

import pytest

from support import AS_OF, LANGGRAPH, write
from verify_claims._checks.session import Session
from verify_claims._claims.comparison_pack import comparison
from verify_claims._claims.planner import make_plan
from verify_claims._cli.options import parse
from verify_claims._errors import NoVerdict
from verify_claims._models.signatures import Identity

PRIVATE = {"realmKey": "OC99", "realmDomainComponent": "example.test", "regionIdentifier": "xx-town-1"}


@pytest.fixture
def access(tmp_path, monkeypatch):
    """Return a function that gives a job's access to OCI in a region, and the target's interpreter."""
    config = Identity().write(tmp_path)
    for name in ("OCI_ENDPOINT", "OCI_REGION_METADATA", "OCI_DEFAULT_REALM", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("OCI_CONFIG_FILE", str(config))
    monkeypatch.setenv("OCI_PROFILE", "security_token")
    monkeypatch.setenv("OCI_COMPARTMENT_ID", "c")
    monkeypatch.setattr("verify_claims._models.regions._FILE", tmp_path / "regions.json")

    def in_region(region):
        monkeypatch.setenv("OCI_REGION", region)
        given = [f"--target=a={LANGGRAPH}", f"--target=b={LANGGRAPH}", f"--as-of={AS_OF}", "--model=oci"]
        options, _ = parse(given, tmp_path)
        plan = make_plan([comparison("research-loop", options)], options)
        with Session(plan, options) as session:
            runner = session.runner(plan.targets[0])
            found = session.models.access("a", runner.adapter, "", runner.worker)
            return found, runner.environment.interpreter

    return in_region


@pytest.mark.parametrize(
    ("region", "host"),
    [
        ("ORD", "us-chicago-1.oci.oraclecloud.com"),
        ("uk-gov-london-1", "uk-gov-london-1.oci.oraclegovcloud.uk"),
        ("eu-frankfurt-2", "eu-frankfurt-2.oci.oraclecloud.eu"),
    ],
)
def test_short_names_and_other_realms(access, region, host):
    found, _ = access(region)
    assert found.allow == (f"inference.generativeai.{host}:443",)
    assert found.settings["region"] == host.partition(".")[0]
    assert len(found.reads) >= 3 and found.settings["config_file"] == str(found.reads[0])


def test_the_endpoint_is_the_one_that_the_sdks_client_chooses(access):
    found, python = access("us-langley-1")
    code = """if True:
        import os, oci
        config = oci.config.from_file(os.environ["OCI_CONFIG_FILE"], "api_key") | {"region": "us-langley-1"}
        print(oci.generative_ai_inference.GenerativeAiInferenceClient(config).base_client.get_endpoint())
        """
    assert subprocess.check_output([python, "-c", code], text=True).strip() == found.settings["endpoint"]


def test_a_private_region_from_the_users_file_or_variable(access, tmp_path, monkeypatch):
    write(tmp_path, {"regions.json": json.dumps([PRIVATE | {"regionKey": "xxa"}])})
    monkeypatch.setenv("OCI_REGION_METADATA", json.dumps(PRIVATE | {"regionKey": "xxb"}))
    expected = ("inference.generativeai.xx-town-1.oci.example.test:443",)
    assert [access(region)[0].allow for region in ("xxa", "xxb")] == [expected, expected]


def test_an_unknown_short_name_is_refused(access):
    with pytest.raises(NoVerdict, match=r'"zzz": it has no region of that short name\. Set OCI_REGION'):
        access("zzz")
