"""SMT-LIB 2.6 over uninterpreted sorts and datatypes, and TIP's polymorphic dialect of it.

`syntax` reads S-expressions, `commands` executes them, `expressions` checks sorts, and
`definitions` turns `match` and `ite` into equations on constructor patterns.
"""
