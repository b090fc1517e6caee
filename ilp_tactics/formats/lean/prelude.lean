set_option autoImplicit false
set_option linter.constructorNameAsVariable false
set_option linter.unusedVariables false
set_option match.ignoreUnusedAlts true
set_option maxHeartbeats 0
set_option maxRecDepth 1000000

namespace Logic
variable {a b : Prop} {α : Type}

theorem by_contra (h : ¬¬a) : a := Classical.byContradiction h
theorem refute (x : a) (h : ¬a) : False := h x
theorem not_or_1 (h : ¬(a ∨ b)) : ¬a := fun x => h (.inl x)
theorem not_or_2 (h : ¬(a ∨ b)) : ¬b := fun x => h (.inr x)
theorem not_and_elim (h : ¬(a ∧ b)) (f : ¬¬a) (g : ¬¬b) : False := f fun x => g fun y => h ⟨x, y⟩
theorem imp (h : a → b) : ¬a ∨ b := (Classical.em a).elim (fun x => .inr (h x)) .inl
theorem not_imp (h : ¬(a → b)) : ¬(¬a ∨ b) := fun x => h x.neg_resolve_left
theorem iff_1 (h : a ↔ b) : ¬a ∨ b := imp h.mp
theorem iff_2 (h : a ↔ b) : a ∨ ¬b := (imp h.mpr).symm
theorem not_iff_1 (h : ¬(a ↔ b)) : ¬a ∨ ¬b := imp fun x y => h (iff_of_true x y)
theorem not_iff_2 (h : ¬(a ↔ b)) : a ∨ b :=
  by_contra fun x => h (iff_of_false (not_or_1 x) (not_or_2 x))
theorem not_exists {p : α → Prop} (h : ¬∃ x, p x) (x : α) : ¬p x := fun y => h ⟨x, y⟩

noncomputable def witness [Nonempty α] (p : α → Prop) : α := Classical.epsilon p
noncomputable def counterexample [Nonempty α] (p : α → Prop) : α := witness fun x => ¬p x
theorem witness_spec [Nonempty α] (p : α → Prop) (h : ∃ x, p x) : p (witness p) :=
  Classical.epsilon_spec h
theorem counterexample_spec [Nonempty α] (p : α → Prop) (h : ¬∀ x, p x) : ¬p (counterexample p) :=
  witness_spec (fun x => ¬p x) (Classical.not_forall.mp h)

theorem rewrite (s t : α) (p : α → Prop) (e : s = t) (h : p t) : p s := e ▸ h
theorem rewrite_backward (s t : α) (p : α → Prop) (e : s = t) (h : p s) : p t := e ▸ h

noncomputable def index (l : List α) (x : α) : Nat := witness fun i => l[i]? = some x
theorem index_eq {l : List α} (h : l.Nodup) (x : α) (i : Nat) (e : l[i]? = some x) :
    index l x = i :=
  have found := witness_spec (fun i : Nat => l[i]? = some x) ⟨i, e⟩
  ((List.getElem?_inj (List.getElem?_eq_some_iff.mp e).1 h).mp (e.trans found.symm)).symm

end Logic
