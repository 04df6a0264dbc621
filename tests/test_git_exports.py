"""Exporting a git ref, and the commands that offer it. Nothing here installs or runs an app."""

import hashlib
import os
import subprocess

import pytest
import yaml
from click.testing import CliRunner

from support import ROOT, git, write
from verify_claims._cli.main import cli as main
from verify_claims._errors import InputError
from verify_claims._targets.exports import export
from verify_claims._targets.git import Repository

APP = {"app.py": "graph = 1", "langgraph.json": '{"graphs": {"agent": "app.py:graph"}}', "in.json": "{}"}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VERIFY_CLAIMS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))


def commit(folder, files):
    write(folder, files)
    if not (folder / ".git").exists():
        git(folder, "init", "-q", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "-qm", "change")
    return folder


def exported(folder, ref="main"):
    repository = Repository.around(folder)
    return export(repository, repository.commit(ref))


def command(folder, monkeypatch, *arguments):
    monkeypatch.chdir(folder)
    done = CliRunner().invoke(main, arguments)
    return done.output + str(done.exception or "")


def test_an_export_has_every_file_and_leaves_the_repository_alone(tmp_path, monkeypatch):
    attributes = "kept.txt export-ignore\n*.py filter=mark export-subst\n"
    repo = commit(
        tmp_path / "repo", {"kept.txt": "kept", "a.py": "$Format:%H$", ".gitattributes": attributes}
    )
    git(repo, "tag", "v1.2")
    write(repo, {"a.py": "edited", ".git/hooks/post-checkout": f"#!/bin/sh\ntouch {tmp_path}/ran\n"})
    (repo / ".git/hooks/post-checkout").chmod(0o755)
    touch = f"touch {tmp_path}/ran; cat"
    for key in ("filter.mark.smudge", "filter.mark.clean", "core.fsmonitor"):
        git(repo, "config", key, touch)
        git(repo, "config", "--file", str(tmp_path / ".gitconfig"), key, touch)

    def files():
        return {path: path.read_bytes() for path in repo.rglob("*") if path.is_file()}

    before = files()
    with monkeypatch.context() as patch:
        patch.setenv("HOME", str(tmp_path))
        patch.setenv("GIT_INDEX_FILE", str(repo / ".git/index"))  # as in a pre-commit hook
        top = exported(repo).top
    assert [(top / name).read_text() for name in ("kept.txt", "a.py")] == ["kept", "$Format:%H$"]
    assert files() == before
    assert not (tmp_path / "ran").exists()
    assert git(top, "describe", "--tags") == "v1.2"  # a build may take its version from git


def test_ignored_files_and_folders_beside_the_repository_are_shared(tmp_path):
    write(tmp_path, {"library/x.py": "beside"})
    repo = commit(tmp_path / "repo", {"data/old.txt": "committed"})
    git(repo, "checkout", "-qb", "work")
    git(repo, "rm", "-q", "--cached", "data/old.txt")
    ignored = {"data/old.txt": "edited", "data/new.txt": "local", "made.py": "made", "__pycache__/a.pyc": ""}
    write(repo, ignored | {".gitignore": "data/\nmade.py\n__pycache__", "untracked.py": ""})
    top = exported(repo).top
    found = [
        (top / name).read_text() for name in ("data/old.txt", "data/new.txt", "made.py", "../library/x.py")
    ]
    assert found == ["committed", "local", "made", "beside"]
    assert sorted(path.name for path in top.iterdir()) == [".git", "data", "made.py"]

    write(repo, {".gitignore": "data/\nmade.py\nbuild/", "build/lib/a.py": ""})
    (exported(repo).top / "build/lib/written.py").touch()
    assert not (repo / "build/lib/written.py").exists()
    (top / "build/lib/written.py").unlink()

    write(repo, {".gitignore": "data/"})  # now the others are new files of the branch
    assert exported(repo).top == top
    assert sorted(path.name for path in top.iterdir()) == [".git", "data"]
    assert (top / "data/new.txt").read_text() == "local"


def test_a_submodule_is_at_the_refs_own_commit(tmp_path):
    library, repo = commit(tmp_path / "library", {"x.py": "old"}), commit(tmp_path / "repo", APP)
    git(repo, "-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library), "vendor")
    commit(repo, {})
    commit(repo / "vendor", {"x.py": "new"})
    tree = exported(repo)
    assert ((tree.top / "vendor/x.py").read_text(), tree.lacking) == ("old", ())


def test_an_lfs_pointer_is_never_compared_with_content(tmp_path, monkeypatch):
    oids = {name: hashlib.sha256(name.encode()).hexdigest() for name in ("same", "stored", "absent")}
    pointers = {
        f"{n}.bin": f"version https://git-lfs.invalid/spec/v1\noid sha256:{o}\n" for n, o in oids.items()
    }
    repo = commit(tmp_path / "repo", APP | pointers | {".gitattributes": "*.bin filter=lfs"})
    oid = oids["stored"]
    write(repo, {"same.bin": "same", "stored.bin": "new", "absent.bin": "new"})
    write(repo, {f".git/lfs/objects/{oid[:2]}/{oid[2:4]}/{oid}": "stored"})
    top = exported(repo).top
    assert [(top / f"{name}.bin").read_text() for name in ("same", "stored")] == ["same", "stored"]
    said = command(repo, monkeypatch, "compare", "--against=main", "--input=in.json")
    assert "does not have absent.bin as it is at main. Fetch it first: git lfs fetch origin" in said


def test_the_advice_for_a_partial_clone_works(tmp_path, monkeypatch):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    origin = commit(tmp_path / "origin", APP)
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(origin, "checkout", "-qb", "work")
    commit(origin, {"app.py": "graph = 2"})
    git(tmp_path, "clone", "-q", "--filter=blob:none", origin.as_uri(), "clone")
    with pytest.raises(InputError, match="In a partial clone") as raised:
        exported(tmp_path / "clone")
    git(tmp_path / "clone", *str(raised.value).partition(": git ")[2].split()[:3])
    assert (exported(tmp_path / "clone").top / "app.py").read_text() == "graph = 1"


def test_the_advice_for_a_shallow_clone_works(tmp_path):
    origin = commit(tmp_path / "origin", APP)
    git(origin, "checkout", "-qb", "work")
    commit(origin, {"app.py": "graph = 2"})
    git(tmp_path, "clone", "-q", "--depth=1", origin.as_uri(), "clone")
    with pytest.raises(InputError, match='this shallow clone does not have "main"') as raised:
        exported(tmp_path / "clone")
    git(tmp_path / "clone", *str(raised.value).partition(": git ")[2].split())
    assert (exported(tmp_path / "clone").top / "app.py").read_text() == "graph = 1"  # as origin/main


@pytest.mark.parametrize(
    ("folder", "arguments", "message"),
    [
        ("repo", ["--against=mian"], 'no branch, tag or commit "mian". Did you mean "main"?'),
        ("repo", ["--against=--all"], 'no branch, tag or commit "--all"'),
        ("repo", ["agnet", "--against=main"], 'Did you mean "agent"?'),
        ("repo", ["--against=main", "--target=a==1", "--target=a==2"], "one --target at most"),
        ("repo", ["agent"], "Give --against REF"),
        ("repo", [], "--against REF"),
        ("repo/private", ["--against=main"], "git does not track"),
        ("repo/absolute", ["--against=main"], "by its absolute path"),
        ("repo/two", ["--against=main"], "there are apps in a, b. Choose one with --project"),
        ("repo/none", ["--against=main"], "Name the graph"),
        ("plain", ["--against=main"], "is not in a git repository"),
    ],
)
def test_bad_input(tmp_path, monkeypatch, folder, arguments, message):
    repo = tmp_path / "repo"
    for name in ("repo", "repo/private", "repo/absolute", "repo/two/a", "repo/two/b", "plain"):
        write(tmp_path / name, APP)
    absolute = f'{{"graphs": {{"agent": "app.py:graph"}}, "dependencies": ["{repo}/none"]}}'
    commit(repo, {".gitignore": "private", "none/x.py": "", "absolute/langgraph.json": absolute})
    assert message in command(
        tmp_path / folder, monkeypatch, "compare", *arguments, f"--input={repo}/in.json"
    )


def test_envs_lists_and_prunes_exports_but_not_what_they_link_to(tmp_path, monkeypatch):
    repo = commit(tmp_path / "repo", APP | {".gitignore": "data", "data/x": "mine"})
    top = exported(repo).top
    assert f"git export of {repo}" in command(repo, monkeypatch, "envs")
    assert "Removed 0 of 1" in command(repo, monkeypatch, "envs", "prune")
    assert "Removed 1 of 1" in command(repo, monkeypatch, "envs", "prune", "--all")
    assert (top.exists(), (repo / "data/x").read_text()) == (False, "mine")


def pull_request(tmp_path, depth):
    """Return a checkout of a merge commit, as GitHub makes one, and the base that the event names."""
    origin = commit(tmp_path / "origin", {f"back end/{name}": text for name, text in APP.items()})
    stale = git(origin, "rev-parse", "HEAD")
    git(origin, "checkout", "-qb", "work")
    commit(origin, {"new.txt": ""})
    git(origin, "checkout", "-q", "main")
    commit(origin, {"later.txt": ""})
    git(origin, "checkout", "-qb", "merged")
    git(origin, "merge", "-q", "--no-edit", "work")
    git(tmp_path, "clone", "-q", f"--depth={depth}", origin.as_uri(), "clone")
    return tmp_path / "clone", stale


def run_steps(scripts, folder, env):
    """Run shell steps with a verify-claims that prints its arguments. Return those."""
    write(folder.parent, {"verify-claims/bin/verify-claims": '#!/bin/sh\nprintf "%s\\n" "$@"\n'})
    (program := folder.parent / "verify-claims/bin/verify-claims").chmod(0o755)
    env = env | {"RUNNER_TEMP": str(folder.parent), "PATH": f"{program.parent}:{os.environ['PATH']}"}
    shell = ["bash", "-eo", "pipefail", "-c", "\n".join(scripts)]
    return subprocess.check_output(shell, cwd=folder, env=env, text=True).splitlines()


@pytest.mark.parametrize("against", ["base", "main"])
def test_the_action_fetches_the_base_of_a_shallow_checkout(tmp_path, against):
    clone, stale = pull_request(tmp_path, 1)
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-2:]
    env = {"AGAINST": against, "BASE": stale, "GRAPH": "$(a) b", "OUT": "out"}
    env |= {"GITHUB_REF": "refs/pull/1/merge", "GITHUB_SHA": git(clone, "rev-parse", "HEAD")}
    arguments = run_steps([step["run"] for step in steps], clone, env)
    assert arguments == ["compare", "$(a) b", f"--against={against}", "--out=out"]
    assert exported(clone, against).commit == git(tmp_path / "origin", "rev-parse", "main")


def test_init_offers_the_comparison_for_an_app(tmp_path, monkeypatch):
    clone, _ = pull_request(tmp_path, 2)
    assert "Next: verify-claims compare --against main" in command(tmp_path / "origin", monkeypatch, "init")
    command(clone / "back end", monkeypatch, "init", "--github")
    workflow = yaml.safe_load((clone / ".github/workflows/compare.yml").read_text())
    arguments = run_steps([workflow["jobs"]["compare"]["steps"][-2]["run"]], clone, {})
    assert arguments == ["compare", "--against", "base", "--project", "back end"]
    assert exported(clone, "base").commit == git(tmp_path / "origin", "rev-parse", "main")
    assert "Give --force" in command(clone, monkeypatch, "init", "--github")
