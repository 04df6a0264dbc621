"""What a search's follow-ups add to a comparison: python benchmarks/follow_ups.py ARGUMENTS_OF_COMPARE...

Follow-ups are the extra runs for streams, history, time travel and deploys. This runs one comparison of two
targets, and reads the CPU time of all its processes before and after them. Build the environments first.
"""

import contextlib
import sys

from measuring import cpu_seconds

from verify_claims._cli.main import cli
from verify_claims._search import loop

real, extra = loop.follow_up, []


def timed(*arguments):
    before = cpu_seconds()
    real(*arguments)
    extra.append((before, cpu_seconds() - before))


loop.follow_up = timed
with contextlib.suppress(SystemExit):
    cli(["compare", *sys.argv[1:]])
if len(extra) != 1:
    raise SystemExit(f"Expected one search with follow-ups, and saw {len(extra)}.")
# What comes after the follow-ups is left out, which can only raise the ratio.
((before, added),) = extra
print(f"CPU: {before:.1f} s before the follow-ups, {added:.1f} s in them: {1 + added / before:.2f}x")
