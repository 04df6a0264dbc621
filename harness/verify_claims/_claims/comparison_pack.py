"""The one-claim pack that `compare` builds from its arguments."""

from pathlib import Path

from verify_claims._checks.claim import Claim, Pack
from verify_claims._errors import InputError
from verify_claims._files import bundled
from verify_claims._files.document import read_document
from verify_claims._kinds.equivalent import question_for
from verify_claims._options import Options
from verify_claims._workflows.parser import read_scenario


def comparison(workflow: str, options: Options) -> Pack:
    if len(options.targets) < 2:
        raise InputError("compare needs two targets or more, as in: --target langgraph --target locus")
    document = read_document(bundled.find(workflow, "workflows", Path.cwd()))
    question = question_for(read_scenario(document), document)
    claim = Claim("compare", document.path.stem, "equivalent", question, document.place(), show=True)
    return Pack("compare", f"Comparing {claim.id}", {}, [claim])
