"""The verdict on a graph that only a git ref or only the working tree has."""

from verify_claims._apps.comparison import Comparison
from verify_claims._apps.served import with_framework
from verify_claims._apps.settings import read_settings
from verify_claims._checks.plan import Item
from verify_claims._projects.project import Project
from verify_claims._results import Finding, Verdict
from verify_claims._targets.target import Target


def project_without_graph(comparison: Comparison, target: Target) -> Project | None:
    """Return the dependencies of a side that lacks the graph, which its other graphs share."""
    location = at.location if (at := comparison.at_ref(target)) else comparison.locate_app(target)
    home = location.project or location.base
    project = settings.project(home) if (settings := read_settings(home)) else None
    return with_framework(project) if target.locked else project


def judge_one_sided(comparison: Comparison, item: Item) -> Verdict | None:
    """A removed graph refutes, since its callers break. A new graph has nothing to be compared with."""
    target, reference = item.target, item.peers[0]
    graph = comparison.locate_app(target).reference
    if comparison.lacks_graph(reference):
        summary = f'the graph "{graph}" is new: {reference.name} does not have it, so it was not compared'
        return Verdict(status="inconclusive", summary=summary, reference=reference.name)
    if target == reference and item.peers[1:] and all(map(comparison.lacks_graph, item.peers[1:])):
        summary = f'only {reference.name} has the graph "{graph}", so it was not run'
        return Verdict(status="unavailable", summary=summary, reference=reference.name)
    if not comparison.lacks_graph(target):
        return None
    summary = f'the graph "{graph}" is gone: {reference.name} has it, and {target.name} does not'
    finding = Finding(id="graph removed", message=summary, title=f'the graph "{graph}" was removed')
    return Verdict(status="refuted", summary=summary, findings=[finding], reference=reference.name)
