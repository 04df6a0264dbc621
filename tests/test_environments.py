import shutil
from concurrent.futures import ThreadPoolExecutor

from support import cli, write

PROJECT = {
    "my lib/pyproject.toml": """
        [build-system]
        requires = ["hatchling"]
        build-backend = "hatchling.build"
        [project]
        name = "mylib"
        version = "1.0"
    """,
    "my lib/mylib/__init__.py": "old = 1",
    "claims/api.yaml": "{targets: {mine: ../my lib}, claims: [{id: new, import: 'mylib:new'}]}",
}


def test_a_local_project_from_first_build_to_pruning(tmp_path):
    write(tmp_path, PROJECT)

    def run(*arguments):
        return cli(*arguments, cwd=tmp_path, env={"VERIFY_CLAIMS_CACHE": str(tmp_path / "the cache")})

    with ThreadPoolExecutor() as pool:
        together = list(pool.map(lambda out: run("check", f"--out={out}"), ["a", "b"]))
    assert [each.status for each in together] == [1, 1]
    assert any("mine: installing" in each.stderr for each in together)

    write(tmp_path, {"my lib/mylib/__init__.py": "new = 22"})
    edited = run()
    assert (edited.status, edited.stderr) == (0, "")
    assert edited.report["targets"]["mine"]["packages"] == {"mylib": "1.0"}

    shutil.rmtree(next((tmp_path / "the cache").glob("envs/*/lib/*/site-packages")))
    assert "damaged" in run("envs").stdout
    assert run().status == 0

    assert "Removed 0 of 1" in run("envs", "prune").stdout
    assert "Removed 1 of 1" in run("envs", "prune", "--all").stdout
    assert "0 environments" in run("envs").stdout


def test_a_target_that_will_not_install_is_one_line_and_the_others_finish(tmp_path):
    claims = """
        targets:
          bad: {install: ["packaging==24.0", "packaging==25.0"]}
          dated: {install: packaging, as-of: 2024-04-01}
          absent: {optional: true}
        claims: [{id: a, import: packaging}, {id: b, import: os}]
    """
    write(tmp_path, {"claims/c.yaml": claims})
    run = cli(cwd=tmp_path)
    assert [result["status"] for result in run.report["results"]] == ["error", "holds", "unavailable"] * 2
    assert run.stdout.count("the install failed") == 1
    assert "--target absent=" in run.stdout
    assert run.report["targets"]["dated"]["packages"] == {"packaging": "24.0"}
    assert run.status == 3
