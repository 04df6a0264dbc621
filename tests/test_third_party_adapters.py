"""An adapter from outside the package: the guide's example, sound and with mistakes put in."""

import re
import shutil
import subprocess
import sys

import pytest

from support import LANGGRAPH, ROOT, cli, targets, toy_environment, write
from verify_claims._adapters import registry
from verify_claims._adapters.manifest import Manifest
from verify_claims._diagnosis import probes
from verify_claims._options import Options
from verify_claims._targets.target import Target
from verify_claims._workflows.features import FEATURES

EXAMPLE = ROOT / "examples" / "adapter"
GUIDE = (ROOT / "docs" / "adapters.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def interpreter(tmp_path_factory):
    files = {"tinyflow.py": (EXAMPLE / "tinyflow" / "tinyflow.py").read_text()}
    return toy_environment(tmp_path_factory.mktemp("tinyflow"), files)


def changed(folder, file, old, new):
    """A copy of the example's adapter, with one change."""
    copy = shutil.copytree(EXAMPLE / "tinyflow_adapter", folder / "mine")
    text = (copy / file).read_text() if old else ""
    assert old in text
    (copy / file).write_text(text.replace(old, new) if old else new)
    return copy


def test_the_example_passes_its_check_and_its_claims(tmp_path):
    checked = cli(
        "adapter", "check", EXAMPLE / "tinyflow_adapter", "--target", EXAMPLE / "tinyflow", cwd=tmp_path
    )
    assert checked.status == 0 and "0 problems, 0 warnings" in checked.stdout
    assert "attempts=2" in (tmp_path / "reports" / "adapter" / "retry.py").read_text()
    run = cli("check", EXAMPLE / "claims.yaml", cwd=tmp_path)
    assert run.statuses == {"research-loop": "holds", "retries-any-error": "holds", "fans-out": "unsupported"}


def test_an_entry_point_is_found_by_name_and_by_distribution_without_being_imported(tmp_path):
    site = tmp_path / "site"
    shutil.copytree(EXAMPLE / "tinyflow_adapter", site / "tinyflow_adapter")
    files = {
        "tinyflow_adapter/__init__.py": "raise SystemExit('imported')",
        "x-1.dist-info/METADATA": "Name: x\nVersion: 1",
        "x-1.dist-info/entry_points.txt": "[verify_claims.adapters]\nbroken=nowhere\ntiny=tinyflow_adapter",
        "c.yaml": f"""
            targets:
              named: {{install: {EXAMPLE / "tinyflow"}, adapter: tiny}}
              found: {EXAMPLE / "tinyflow"}
            claims: [{{id: cycle, equivalent: behaviours/cycle}}]
        """,
    }
    write(site, files)
    env = {"PYTHONPATH": str(site)}
    run = cli("check", site / "c.yaml", cwd=tmp_path, env=env)
    assert run.status == 0 and {facts["adapter"] for facts in run.report["targets"].values()} == {"tiny"}
    listed = cli("adapter", "list", cwd=tmp_path, env=env).stdout
    assert re.search(r"tiny +Tinyflow", listed) and re.search(r'broken +broken: .*"nowhere"', listed)


def test_entry_points_are_not_read_for_bundled_adapters():
    source = (
        "from verify_claims._targets.target_options import read_given, registry\n"
        "read_given(['langgraph', 'locus-sdk', 'locus', 'langgraph==1.3.6', 'langgraph-js'])\n"
        "print(registry.entry_points.cache_info().misses)"
    )
    assert subprocess.run([sys.executable, "-c", source], capture_output=True, text=True).stdout == "0\n"


@pytest.mark.parametrize(
    ("file", "old", "new", "probe", "told"),
    [
        ("adapter.yaml", "has: [state,", "has: [fan-out, state,", "", 'adapter.yaml:10.* under "has" too'),
        ("adapter.yaml", "has: [state,", "has: [", "", 'every workflow needs "state"'),
        ("adapter.yaml", "has: [", "has: [tasks, ", "", "tasks.py.j2 is missing"),
        (
            "adapter.yaml",
            "bookkeeping: _last",
            "",
            "state",
            'extra keys: _last. Match them with "bookkeeping"',
        ),
        ("graph.py.j2", "graph.routes %}", "graph.rootes %}", "state", "graph.py.j2:14 .*rootes"),
        ("graph.py.j2", "{% endif %}", "", "state", r"graph.py.j2:\d+ .*TemplateSyntaxError"),
        (
            "graph.py.j2",
            "def run(flow, values):",
            "def run(flow, values)",
            "state",
            "invalid Python.*def run",
        ),
        ("graph.py.j2", "def run(", "def go(", "state", "did not define run"),
        ("graph.py.j2", "import Flow", "import Flo", "state", "imports failed"),
        ("graph.py.j2", "flow = Flow(", "flow = Flo(", "state", "raises NameError"),
        ("graph.py.j2", '"completed"', '"done"', "state", "malformed result"),
        (
            "graph.py.j2",
            "{{ node.body() | indent }}",
            "return {{ node.update }}",
            "state",
            "no node recorded",
        ),
        ("graph.py.j2", "flow.run(values)", "flow.run({'x': 0})", "input", "x is 0; expected: x is 4"),
        (
            "graph.py.j2",
            "if node.spec.retry",
            "if false",
            "retry",
            'offers "retry", and the template writes nothing',
        ),
        ("driver.py", "", "def draw(graph): 1 / 0", "state", "draw fails: ZeroDivisionError"),
    ],
)
def test_a_mistake_is_named(tmp_path, interpreter, file, old, new, probe, told):
    adapter = registry.in_folder(changed(tmp_path, file, old, new))
    notes = list(probes.diagnose_files(adapter))
    if probe:
        target, options = Target("t", interpreter=interpreter), Options(keyword=f"/{probe} ", jobs=1)
        notes += probes.diagnose_probes(adapter, probes.probe(adapter, target, options, print))
    (note,) = notes
    assert note.severity == "problem" and re.search(told, note.message)


def test_exit_statuses(tmp_path, interpreter):
    def check(file, old, new, *options):
        shutil.rmtree(tmp_path / "mine", ignore_errors=True)
        folder = changed(tmp_path, file, old, new)
        return cli("adapter", "check", "--target", interpreter, "-k", "state", *options, cwd=folder)

    assert check("graph.py.j2", "def run(", "def go(").status == 1
    silent = check("adapter.yaml", "lacks-the-rest", "#")
    assert silent.status == 0 and "does not list these features: join" in silent.stdout
    misspelt = check("adapter.yaml", "cycles", "cycle")
    assert misspelt.status == 2 and re.match(r'adapter.yaml:6.*Did you mean "cycles"', misspelt.stderr)


def test_the_guide_shows_the_example_and_every_key_and_leads_to_every_feature(tmp_path):
    assert (EXAMPLE / "tinyflow_adapter" / "adapter.yaml").read_text() in GUIDE
    assert [field.alias for field in Manifest.model_fields.values() if f"`{field.alias}`" not in GUIDE] == []
    listed = cli("list", "features", cwd=tmp_path).stdout.splitlines()[1:]
    assert [line.split()[0] for line in listed] == list(FEATURES)


@pytest.mark.parametrize("name", registry.bundled())
def test_the_files_of_the_bundled_adapters_pass(name):
    assert list(probes.diagnose_files(registry.bundled()[name])) == []


@pytest.mark.slow
def test_the_reference_meets_every_probe(tmp_path):
    run = cli("adapter", "check", "langgraph", *targets(LANGGRAPH), "--strict", cwd=tmp_path)
    assert run.status == 0 and "0 problems, 0 warnings" in run.stdout, run.stdout
