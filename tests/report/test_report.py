import os
import shutil
from dataclasses import replace

import pytest
from corpora import find_proof, make_problem, make_taxonomy_problem, parse_program

from ilp_tactics import cover, learn, parse_rule
from ilp_tactics.cli.main import run_cli
from ilp_tactics.learning.theory.lemmas.store import LemmaOrigin, LemmaSource
from ilp_tactics.learning.theory.state import InducedGuard
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.logic.terms import App
from ilp_tactics.parallel.results import Result
from ilp_tactics.proofs.traces import DerivedClause, Extension
from ilp_tactics.report.size_limits import MAX_SECTION_BYTES
from ilp_tactics.runs.learning.summary import LearningSummary
from ilp_tactics.runs.reports import report_learning
from ilp_tactics.search.outcomes import Status
from ilp_tactics.tactics.controls import make_test

QUIET = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
MARKUP = "</script><img src=x onerror=alert(1)><!--$data"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    webdriver = pytest.importorskip("selenium.webdriver")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    driver = shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("chromium and chromedriver are not both on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    as_root = ["--no-sandbox"] * (os.geteuid() == 0)
    for flag in [*QUIET, *as_root, f"--user-data-dir={tmp_path_factory.mktemp('profile')}"]:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened


@pytest.fixture
def page(browser, tmp_path):
    """The report's path, and after the test a check that the page ran cleanly and alone."""
    yield tmp_path / "report.html"
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def find_elements(browser, selector):
    return browser.find_elements("css selector", selector)


def read_rows(browser, section):
    script = (
        "return [...document.querySelectorAll(arguments[0])]"
        ".map(row => [...row.cells].map(cell => cell.textContent))"
    )
    return browser.execute_script(script, f"#{section} tbody tr")


def test_the_report_of_a_library(browser, page):
    learn([find_proof(make_taxonomy_problem(number)) for number in range(10)], report=page, jobs=1)
    browser.get(page.as_uri())
    assert "10 of 10" in find_elements(browser, "#figures")[0].text
    (link,) = [b for b in find_elements(browser, "#tactics .link") if b.text == "prove_shrub"]
    link.click()
    ((_, text, axiom, uses, reason),) = read_rows(browser, "clauses")
    assert text.startswith("shrub(A) :-\n    rose(A).Sample instances")
    assert "shrub(hybrid0($sk1)) :- rose(hybrid0($sk1))" in text
    assert axiom.endswith("shrub(A) | ~rose(A)")
    assert reason == f"kept: 10 proofs use it; it closed {uses} of the {uses} goals that it fitted"

    (search,) = find_elements(browser, "#clauses input")
    search.clear()
    search.send_keys("pruned hybrid3")
    assert [(row[0], row[4]) for row in read_rows(browser, "clauses")] == [
        ("\N{EN DASH}", "pruned: only one proof uses it, and a schema stands for it")
    ]


def test_the_report_of_a_run_keeps_names_as_text(browser, page):
    odd = f"'{MARKUP}'"
    axioms = [f"![X]: ({odd}(X) => p(X))", "p(a)"]
    problems = [
        make_problem(*axioms, goal="p(a)"),
        make_problem(*axioms, goal="p(f(b))", name=MARKUP),
    ]
    cover(parse_program(f"p(a).\np(X) :- {odd}(X)."), problems, report=page, jobs=1)
    browser.get(page.as_uri())
    assert read_rows(browser, "unproved") == [[MARKUP, "failed", "3", "1", f"{odd}(f(b))"]]
    assert odd in find_elements(browser, "#program pre")[0].text
    assert find_elements(browser, "img") == []
    assert [len(find_elements(browser, f"circle.{kind}")) for kind in ("proved", "unproved")] == [
        1,
        1,
    ]
    assert [head.text for head in find_elements(browser, "#specificity .head")] == [
        "1 p(a)",
        "2 p(A)",
    ]
    assert len(find_elements(browser, "#specificity .edge")) == 1


def test_thousands_of_clauses_come_a_page_at_a_time(browser, page, tmp_path):
    clauses = "".join(f"p(f{n}(A)) :- q{n}(A).\n" for n in range(3000))
    (tmp_path / "large.pl").write_text(f"%@ tactic(prove_p, p(A), saved(0)).\n{clauses}")
    (tmp_path / "problem.p").write_text("fof(c, conjecture, p(a)).")
    files = [str(tmp_path / name) for name in ("large.pl", "problem.p")]
    assert run_cli(["cover", *files, "--report", str(page)]) == 1
    browser.get(page.as_uri())
    assert len(find_elements(browser, "*")) < 1000
    find_elements(browser, "#clauses .controls button")[1].click()
    assert read_rows(browser, "clauses")[0][0] == "26"
    find_elements(browser, "#clauses input")[0].send_keys("q2999")
    assert [row[0] for row in read_rows(browser, "clauses")] == ["3000"]


def test_a_failed_run_is_stepped_through(browser, page):
    odd = f"'{MARKUP}'"
    problem = make_problem(f"![X]: (f(X) = f({odd}) => p(X))", goal="p(a)")
    cover(parse_program(f"p(X) :- eq(f(X),f({odd})).\neq(X,X)."), problem, report=page, jobs=1)
    browser.get(page.as_uri())
    find_elements(browser, "#unproved .link")[0].click()
    assert [mark.text[:12] for mark in find_elements(browser, "#runs mark")] == ["a", odd[:12]]
    first, back, forward, _ = find_elements(browser, "#runs button")
    assert not forward.is_enabled()
    back.click()
    assert find_elements(browser, "#runs [role=status]")[0].text == "Step 1 of 2"
    goal, clause = (block.text for block in find_elements(browser, "#runs pre"))
    assert goal == "p(a)" and odd in clause and not first.is_enabled()
    assert find_elements(browser, "img") == []


def test_lemmas_and_guards_have_their_provenance(browser, page):
    (axiom,) = make_problem("p(a)", goal="q").axioms
    lemma = DerivedClause(Clause(axiom.literals, "lemma1"), (Extension(axiom, 0),))
    program = replace(parse_program("p(a)."), lemmas=(lemma,))
    rule = parse_rule("eq(f(A,B),f(B,A)).")
    a, b = App("a"), App("b")
    guard = InducedGuard(rule, (make_test("@<", 1, 0),), App("f", (b, a)), App("f", (a, b)))
    origins = {"lemma1": LemmaOrigin(LemmaSource.PROOF, ["first.p", MARKUP])}
    summary = LearningSummary(program, program, [], 2, [], lemma_origins=origins, guards=[guard])
    report_learning(page, summary, [])
    browser.get(page.as_uri())
    ((name, text, origin, premises),) = read_rows(browser, "lemmas")
    assert (name, text, premises) == ("lemma1", "p(a)", "a0")
    assert origin.endswith(f"first.p\n{MARKUP}")
    assert read_rows(browser, "guards") == [["eq(f(A,B),f(B,A)).", "B @< A", "f(b,a)", "f(a,b)"]]


def test_a_full_section_says_what_it_leaves_out(browser, page, monkeypatch):
    assert sum(MAX_SECTION_BYTES.values()) < 4_900_000
    monkeypatch.setitem(MAX_SECTION_BYTES, "clauses", 2000)
    monkeypatch.setitem(MAX_SECTION_BYTES, "points", 1000)
    program = parse_program("".join(f"%@ used({n}).\np(f{n}).\n" for n in range(1, 101)))
    results = [Result(f"{n}.p", Status.PROVED, size=n, steps=n) for n in range(1, 201)]
    report_learning(page, LearningSummary(program, program, [], 0, results), [])
    browser.get(page.as_uri())
    numbers = [int(row[0]) for row in read_rows(browser, "clauses")]
    assert 0 < len(numbers) < 25 and numbers == list(range(101 - len(numbers), 101))
    assert (
        f"{len(numbers)} of the 100 clauses" in find_elements(browser, "#clauses .omission")[0].text
    )
    assert "of the 200 problems" in find_elements(browser, "#coverage .omission")[0].text
    assert "200 of 200" in find_elements(browser, "#figures")[0].text


def test_a_report_overwrites_no_input_and_no_other_output(tmp_path):
    stated, written = tmp_path / "problem.p", tmp_path / "program.pl"
    stated.write_text("fof(a, axiom, p). fof(c, conjecture, p).")
    assert run_cli(["learn", str(stated), "-o", str(written), "--report", str(written)]) == 2
    assert run_cli(["learn", str(stated), "-o", str(written), "--report", str(stated)]) == 2
    written.write_text("p.")
    assert run_cli(["cover", str(written), str(stated), "--report", str(written)]) == 2
    assert written.read_text() == "p."
    assert stated.read_text().startswith("fof")
