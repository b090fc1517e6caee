"""The library in ten lines. First run: python examples/generate.py lists data/lists"""

import ilp_tactics

program = ilp_tactics.learn("data/lists/train", "data/lists/tactic.pl")
print(program)

results = ilp_tactics.cover(program, "data/lists/large", with_proofs=True)
print(sum(result.ok for result in results), "of", len(results), "large problems proved")
print(ilp_tactics.check(results[0].trace)[0].status)
