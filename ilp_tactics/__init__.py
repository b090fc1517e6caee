"""Learn prover tactics from proof traces by inductive logic programming."""

# Lazy, so that a command pays only for what it needs.
lazy from ilp_tactics.errors import IlpTacticsError, InputError
lazy from ilp_tactics.files.inputs import read_problems, read_program, read_traces
lazy from ilp_tactics.formats.builder import (
    And,
    Constant,
    Equals,
    Exists,
    ForAll,
    Formula,
    Function,
    Iff,
    Implies,
    Not,
    Or,
    Predicate,
    Term,
    Variable,
    make_problem,
)
lazy from ilp_tactics.formats.prolog.program_reader import parse_rule
lazy from ilp_tactics.formats.prolog.program_writer import format_program
lazy from ilp_tactics.formats.sources import Source
lazy from ilp_tactics.learning.lgg import lgg
lazy from ilp_tactics.learning.order import order
lazy from ilp_tactics.learning.paper import generalize
lazy from ilp_tactics.learning.specialize import examples, specialize
lazy from ilp_tactics.logic.clauses import Rule
lazy from ilp_tactics.logic.problems import Problem
lazy from ilp_tactics.parallel.results import Result
lazy from ilp_tactics.proofs.traces import Trace
lazy from ilp_tactics.runs.check import check
lazy from ilp_tactics.runs.compress import compress
lazy from ilp_tactics.runs.cover import cover
lazy from ilp_tactics.runs.cross_validation import cross_validate
lazy from ilp_tactics.runs.initial_state import initial_state
lazy from ilp_tactics.runs.learn import learn, prune
lazy from ilp_tactics.runs.prove import prove
lazy from ilp_tactics.runs.show import show
lazy from ilp_tactics.runs.train import train
lazy from ilp_tactics.runs.training.models import Model, read_model
lazy from ilp_tactics.search.equational.advisors import Advisor, Goal
lazy from ilp_tactics.search.states import CallTactic, SearchState
lazy from ilp_tactics.tactics.programs import Program, ProgramClause

__version__ = "0.2.0"
__all__ = [
    "Advisor",
    "And",
    "CallTactic",
    "Constant",
    "Equals",
    "Exists",
    "ForAll",
    "Formula",
    "Function",
    "Goal",
    "Iff",
    "IlpTacticsError",
    "Implies",
    "InputError",
    "Model",
    "Not",
    "Or",
    "Predicate",
    "Problem",
    "Program",
    "ProgramClause",
    "Result",
    "Rule",
    "SearchState",
    "Source",
    "Term",
    "Trace",
    "Variable",
    "check",
    "compress",
    "cover",
    "cross_validate",
    "examples",
    "format_program",
    "generalize",
    "initial_state",
    "learn",
    "lgg",
    "make_problem",
    "order",
    "parse_rule",
    "prove",
    "prune",
    "read_model",
    "read_problems",
    "read_program",
    "read_traces",
    "show",
    "specialize",
    "train",
]
