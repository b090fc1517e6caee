"""Derivations in the styles of E and Vampire, written by hand."""

PROBLEM = """
fof(twice_zero, axiom, twice(o) = o).
fof(twice_step, axiom, ![X]: twice(s(X)) = s(s(twice(X)))).
fof(unused, axiom, ?[X]: odd(X)).
fof(halves, axiom, ![X]: (even(X) <=> ?[Y]: X = twice(Y))).
fof(goal, conjecture, ![X]: (even(X) => even(s(s(X))))).
"""

E_LOG = """# Proof found!
# SZS status Theorem
# SZS output start CNFRefutation
fof(goal, conjecture, ![X1]:(even(X1)=>even(s(s(X1)))), file('even.p', goal)).
fof(halves, axiom, ![X1]:(even(X1)<=>?[X2]:twice(X2)=X1), file('even.p', halves)).
fof(twice_step, axiom, ![X1]:twice(s(X1))=s(s(twice(X1))), file('even.p', twice_step)).
fof(c1, negated_conjecture, ~(![X1]:(even(X1)=>even(s(s(X1))))),
    inference(assume_negation,[status(cth)],[goal])).
fof(c2, negated_conjecture, (even(esk1_0)&~even(s(s(esk1_0)))),
    inference(skolemize,[status(esa)],[inference(fof_nnf,[status(thm)],[c1])])).
fof(c3, plain, ![X3,X4,X5]:((~even(X3)|X3=twice(esk2_1(X3)))&(X4!=twice(X5)|even(X4))),
    inference(shift_quantors,[status(thm)],[inference(skolemize,[status(esa)],[halves])])).
cnf(c4, plain, (even(X1)|X1!=twice(X2)), inference(split_conjunct,[status(thm)],[c3])).
cnf(c5, plain, (twice(esk2_1(X1))=X1|~even(X1)), inference(split_conjunct,[status(thm)],[c3])).
cnf(c6, plain, (twice(s(X1))=s(s(twice(X1)))),
    inference(split_conjunct,[status(thm)],[twice_step])).
cnf(c7, plain, (even(s(s(twice(X1))))),
    inference(spm,[status(thm)],[inference(er,[status(thm)],[c4]), c6])).
cnf(c8, negated_conjecture, (even(esk1_0)), inference(split_conjunct,[status(thm)],[c2])).
cnf(c9, negated_conjecture, (~even(s(s(esk1_0)))), inference(split_conjunct,[status(thm)],[c2])).
cnf(c10, negated_conjecture, (even(s(s(esk1_0)))), inference(cn,[status(thm)],
    [inference(rw,[status(thm)],[inference(spm,[status(thm)],[c7, c5]), c8])])).
cnf(c11, negated_conjecture, ($false), inference(sr,[status(thm)],[c10, c9]), ['proof']).
# SZS output end CNFRefutation
"""

VAMPIRE_LOG = """% Refutation found.
% SZS status Theorem for lamps
% SZS output start Proof for lamps
fof(f1,axiom,(! [X0] : ! [X1] : (lit(X0) | (off(X1) & cold(X1)))), file('lamps.p','lamps')).
fof(f2,conjecture,(lit(desk) | ? [X0] : cold(X0)), file('lamps.p','goal')).
fof(f3,negated_conjecture,(~(lit(desk) | ? [X0] : cold(X0))),
  inference(negated_conjecture,[status(cth)],[f2])).
fof(f4,definition,(! [X1] : (sP0(X1) <=> (off(X1) & cold(X1)))),
  introduced(definition,[new_symbols(definition,[sP0])],[predicate_definition_introduction])).
fof(f5,plain,(! [X0, X1] : (lit(X0) | sP0(X1))), inference(definition_folding,[],[f1,f4])).
fof(f6,plain,(! [X1] : (cold(X1) | ~sP0(X1))), inference(cnf_transformation,[],[f4])).
fof(f7,plain,(~lit(desk)), inference(cnf_transformation,[],[f3])).
fof(f8,plain,(! [X0] : ~cold(X0)), inference(cnf_transformation,[],[f3])).
fof(f9,definition,(spl1_1 <=> ! [X0] : lit(X0)), introduced(definition,[],[avatar_definition])).
fof(f10,definition,(spl1_2 <=> ! [X1] : sP0(X1)), introduced(definition,[],[avatar_definition])).
fof(f11,plain,(spl1_1 | spl1_2), inference(avatar_split_clause,[],[f5,f9,f10])).
fof(f12,plain,((! [X0] : lit(X0)) | ~spl1_1), inference(avatar_component_clause,[],[f9])).
fof(f13,plain,((! [X1] : sP0(X1)) | ~spl1_2), inference(avatar_component_clause,[],[f10])).
fof(f14,plain,($false | ~spl1_1), inference(resolution,[],[f12,f7])).
fof(f15,plain,((! [X0] : cold(X0)) | ~spl1_2), inference(resolution,[],[f13,f6])).
fof(f16,plain,($false | ~spl1_2), inference(forward_subsumption_resolution,[],[f15,f8])).
cnf(s1, plain, ($false), inference(rat,[],[f11,f14,f16])).
% SZS output end Proof for lamps
"""
