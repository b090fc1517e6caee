"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const find = (selector) => document.querySelector(selector);
const counted = (number) => number.toLocaleString("en");

// Strings among the children become text nodes. Nothing in this script parses markup.
function fillNode(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) =>
  fillNode(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fillNode(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// A column is [heading, width, the cell of a row, class]. Returns a function that sets the filter.
function renderTable(section, rows, columns, searched, pageSize) {
  const filter = html("input", { type: "search", placeholder: "Filter", "aria-label": "Filter" });
  const [previous, next] = ["Previous", "Next"].map((label) => html("button", {}, label));
  const [place, body] = [html("span", { role: "status" }), html("tbody", {})];
  const texts = rows.map((row) => searched(row).toLowerCase());
  let [matching, first] = [rows, 0];
  function showPage(start) {
    first = start;
    const page = matching.slice(first, first + pageSize);
    const cells = (row) => columns.map(([, , cell, kind = ""]) => html("td", { class: kind }, cell(row)));
    body.replaceChildren(...page.map((row) => html("tr", {}, cells(row))));
    const range = `${counted(first + 1)}–${counted(first + page.length)} of ${counted(matching.length)}`;
    place.textContent = page.length ? range : "Nothing matches";
    previous.disabled = first === 0;
    next.disabled = first + pageSize >= matching.length;
  }
  function filterRows(words) {
    const wanted = words.toLowerCase().split(/\s+/);
    matching = rows.filter((_, index) => wanted.every((word) => texts[index].includes(word)));
    showPage(0);
  }
  filter.oninput = () => filterRows(filter.value);
  previous.onclick = () => showPage(first - pageSize);
  next.onclick = () => showPage(first + pageSize);
  const headings = columns.map(([name, width, , kind = ""]) =>
    html("th", { style: `width:${width}`, class: kind }, name));
  section.append(
    html("div", { class: "controls" }, filter, previous, next, place),
    html("div", { class: "scroll" }, html("table", {}, html("thead", {}, html("tr", {}, headings)), body)));
  showPage(0);
  return (words) => filterRows((filter.value = words));
}

function removeSection(id) {
  for (const selector of [`#${id}`, `a[href='#${id}']`]) find(selector).remove();
}

function renderOmissions() {
  const sections = { pruned: "clauses", graphs: "specificity", points: "coverage", listing: "program" };
  for (const [name, text] of Object.entries(data.omissions).toReversed()) {
    if (text) find(`#${sections[name] ?? name} h2`).after(html("p", { class: "omission" }, text));
  }
}

function renderLemmaTable() {
  if (!data.lemmas.length) return removeSection("lemmas");
  const renderOrigin = ({ source, goal, proofs }) => [
    html("div", {}, source),
    ...goal ? [html("pre", {}, goal)] : [],
    ...proofs.length > 3
      ? [html("details", {}, html("summary", {}, "Names of the proofs"), html("pre", {}, proofs.join("\n")))]
      : [html("pre", {}, proofs.join("\n"))]];
  renderTable(find("#lemmas"), data.lemmas, [
    ["Name", "5.5rem", (lemma) => lemma.name],
    ["Lemma", "34%", (lemma) => html("pre", {}, lemma.text)],
    ["Found in", "auto", renderOrigin],
    ["Proved from", "20%", (lemma) => lemma.premises.join(", ")],
  ], (lemma) => [lemma.name, lemma.text, lemma.source, ...lemma.proofs].join(" "), 10);
}

function renderGuardTable() {
  if (!data.guards.length) return removeSection("guards");
  const createColumn = (heading, width, key) => [heading, width, (guard) => html("pre", {}, guard[key])];
  renderTable(find("#guards"), data.guards, [
    createColumn("Rule", "34%", "rule"), createColumn("Guard", "14%", "tests"),
    createColumn("Admits", "auto", "admitted"), createColumn("Rejects", "auto", "rejected"),
  ], (guard) => `${guard.rule} ${guard.tests}`, 10);
}

function describeStep(run, index) {
  const step = run.steps[index];
  const isLast = index === run.steps.length - 1;
  const createBlock = (heading, ...lines) =>
    [html("h3", {}, heading), ...lines.map((line) => html("pre", {}, line))];
  const sides = run.sides.map(([before, subterm, after]) => [before, html("mark", {}, subterm), after]);
  return [
    ...createBlock(`Goal: ${step.state}`, step.goal),
    ...step.clause === null ? [] : createBlock(`Clause ${step.clause + 1}`, run.clauses[step.clause]),
    ...isLast && run.cause ? [html("p", {}, run.cause)] : [],
    ...isLast && sides.length ? createBlock("The two sides first differ here", ...sides) : []];
}

// Returns a function that selects the run of an index.
function renderFailedRuns() {
  if (!data.runs.length) return removeSection("runs");
  const choice = html("select", { "aria-label": "Problem" }, data.runs.map((run) => html("option", {}, run.input)));
  const list = html("select", { size: 20, "aria-label": "Steps" });
  const [note, status, details] = [html("p", {}), html("span", { role: "status" }), html("div", {})];
  const buttons = ["First", "Back", "Forward", "Last"].map((label) => html("button", {}, label));
  const getRun = () => data.runs[choice.selectedIndex];
  function selectStep(index) {
    const { steps } = getRun();
    list.selectedIndex = index;
    buttons.forEach((button, n) => (button.disabled = n < 2 ? index <= 0 : index >= steps.length - 1));
    const omitted = steps.length ? steps.at(-1).number - steps.length : 0;
    status.textContent = !steps.length ? "" :
      `Step ${counted(steps[index].number)} of ${counted(steps.at(-1).number)}` +
      (omitted ? ` (${counted(omitted)} left out)` : "");
    details.replaceChildren(...steps.length ? describeStep(getRun(), index) : []);
  }
  function selectRun(index) {
    choice.selectedIndex = index;
    const { steps } = getRun();
    const depths = [...new Set(steps.map((step) => step.depth))].toSorted((a, b) => a - b);
    const width = String(steps.at(-1)?.number).length;
    note.textContent = getRun().note;
    list.hidden = !steps.length;
    list.replaceChildren(...steps.map(({ number, depth, goal }) => html("option", {},
      `${String(number).padStart(width, "\xa0")} ${"\xa0".repeat(Math.min(depths.indexOf(depth), 20) + 1)}${goal}`)));
    selectStep(steps.length - 1);
  }
  const targets = [() => 0, () => list.selectedIndex - 1, () => list.selectedIndex + 1, () => list.length - 1];
  buttons.forEach((button, n) => (button.onclick = () => selectStep(targets[n]())));
  list.onchange = () => selectStep(list.selectedIndex);
  choice.onchange = () => selectRun(choice.selectedIndex);
  find("#runs").append(
    html("div", { class: "controls" }, choice, buttons, status), note,
    html("div", { class: "stepper" }, list, details));
  selectRun(0);
  return selectRun;
}

function renderClauseTable() {
  const instances = ({ samples }) => samples.length
    ? [html("details", {}, html("summary", {}, "Sample instances"), samples.map((s) => html("pre", {}, s)))]
    : [];
  return renderTable(find("#clauses"), [...data.clauses, ...data.pruned], [
    ["No.", "3rem", (c) => c.number ?? "–", "number"],
    ["Clause", "42%", (c) => [html("pre", {}, c.text), ...instances(c)]],
    ["Axiom", "26%", (c) => c.axioms.map((axiom) => html("pre", {}, axiom))],
    ["Uses", "3.5rem", (c) => counted(c.uses), "number"],
    ["Kept or pruned", "auto", (c) => c.reason],
  ], (c) => [c.tactic && `tactic:${c.tactic};`, c.text, c.reason, ...c.axioms].join(" "), 25);
}

function renderTacticTable(filterClauses) {
  if (!data.tactics.length) return removeSection("tactics");
  function createLink({ name }) {
    const button = html("button", { class: "link" }, name);
    button.onclick = () => (filterClauses(`tactic:${name};`), find("#clauses").scrollIntoView());
    return button;
  }
  renderTable(find("#tactics"), data.tactics, [
    ["Tactic", "35%", createLink],
    ["Goal", "auto", (t) => html("code", {}, t.goal)],
    ["Clauses", "6rem", (t) => counted(t.clauses), "number"],
    ["Steps saved", "7rem", (t) => counted(t.saved), "number"],
  ], (t) => `${t.name} ${t.goal}`, 10);
}

function renderUnprovedTable(selectRun) {
  const rows = data.unproved;
  function createRunLink({ input }) {
    const index = data.runs.findIndex((run) => run.input === input);
    if (index < 0) return input;
    const button = html("button", { class: "link", title: "Step through this run" }, input);
    button.onclick = () => (selectRun(index), find("#runs").scrollIntoView());
    return button;
  }
  if (!rows.length) return find("#unproved").append(html("p", {}, "None."));
  renderTable(find("#unproved"), rows, [
    ["Problem", "30%", createRunLink],
    ["Outcome", "7rem", (p) => p.status.replaceAll("_", " ")],
    ["Size", "4rem", (p) => (p.size === null ? "" : counted(p.size)), "number"],
    ["Steps", "6rem", (p) => counted(p.steps), "number"],
    ["Stuck at", "auto", (p) => html("code", {}, p.stuck)],
  ], (p) => `${p.input} ${p.status.replaceAll("_", " ")} ${p.stuck}`, 15);
}

// An axis has `at`, from a value to a fraction of its length, and the values to mark.
function createLogAxis(values) {
  const [least, most] = values.reduce(([a, b], v) => [Math.min(a, v), Math.max(b, v)], [Infinity, 1]);
  const [low, high] = [Math.log10(Math.max(least, 1)) - 0.1, Math.log10(most) + 0.1];
  const at = (value) => (Math.log10(Math.max(value, 1)) - low) / (high - low);
  const digits = high - low > 3 ? [1] : high - low > 1 ? [1, 2, 5] : [1, 2, 3, 4, 6, 8];
  const round = Array.from({ length: Math.ceil(high) }, (_, e) => digits.map((d) => d * 10 ** e));
  const marks = round.flat().filter((value) => at(value) >= 0 && at(value) <= 1);
  return { at, marks: marks.length ? marks : [most] };
}

function createPlot(name, across, up, draw) {
  const [x, y] = [(fraction) => 80 + 470 * fraction, (fraction) => 255 - 240 * fraction];
  const label = (text, attributes) => svg("text", { "text-anchor": "middle", ...attributes }, text);
  return svg("svg", { viewBox: "0 0 570 300", role: "img", "aria-label": `${name} by size` },
    across.marks.map((mark) => label(counted(mark), { x: x(across.at(mark)), y: 272 })),
    up.marks.flatMap((mark) => [
      svg("line", { class: "grid", x1: x(0), x2: x(1), y1: y(up.at(mark)), y2: y(up.at(mark)) }),
      label(counted(mark), { x: 74, y: y(up.at(mark)) + 4, "text-anchor": "end" })]),
    label("Problem size", { x: x(0.5), y: 294 }),
    label(name, { transform: `translate(12 ${y(0.5)}) rotate(-90)` }),
    draw(x, y));
}

function renderPlots() {
  const problems = data.points;
  if (!problems.length) return find(".plots").append(html("p", {}, "No problem was run."));
  const [size, steps] = ["size", "steps"].map((key) => createLogAxis(problems.map((p) => p[key])));
  const bins = Array.from({ length: 16 }, () => ({ all: 0, proved: 0 }));
  for (const problem of problems) {
    const bin = bins[Math.floor(size.at(problem.size) * bins.length)];
    bin.all += 1;
    bin.proved += problem.status === "proved";
  }
  const percent = { at: (value) => value / 100, marks: [0, 25, 50, 75, 100] };
  const bars = (x, y) => bins.flatMap(({ all, proved }, index) => {
    const bar = (kind, low, high) => svg("rect", {
      class: kind, x: x(index / bins.length) + 1, width: x(1 / bins.length) - x(0) - 2,
      y: y(high), height: y(low) - y(high),
    }, svg("title", {}, `${proved} of ${all} proved`));
    return all ? [bar("proved", 0, proved / all), bar("unproved", proved / all, 1)] : [];
  });
  // Problems that fall on the same pixel share one dot.
  const dots = (x, y) => [...new Map(problems.map((p) => {
    const kind = p.status === "proved" ? "proved" : "unproved";
    const [cx, cy] = [x(size.at(p.size)), y(steps.at(p.steps))].map(Math.round);
    return [`${kind} ${cx} ${cy}`, [{ class: kind, cx, cy, r: 3 }, `${p.input}: ${p.steps} steps`]];
  })).values()].map(([attributes, title]) => svg("circle", attributes, svg("title", {}, title)));
  find(".plots").append(
    createPlot("Proved (%)", size, percent, bars), createPlot("Steps tried", size, steps, dots));
}

// Each layer is a column, and the more general heads stand to the right.
function drawGraph({ layers, edges }) {
  const [width, gap, row, longest] = [330, 50, 30, 42];
  // No two heads with arrows share a row, so that no arrow runs through a box.
  const last = layers.at(-1);
  const rows = Math.max(last.length, layers.flat().length - last.length);
  let taken = 0;
  const places = new Map(layers.flatMap((layer, column) => layer.map((node, index) => {
    const y = layer === last ? (index + 0.5) * (rows / last.length) : taken++ + 0.5;
    return [node.number, [column * (width + gap) + 1, y * row]];
  })));
  const arrows = edges.flatMap(([from, to]) => {
    const [[left, y1], [x2, y2]] = [places.get(from), places.get(to)];
    const line = `M${left + width} ${y1}H${x2 - gap}C${x2 - 25} ${y1} ${x2 - 35} ${y2} ${x2 - 8} ${y2}`;
    return [
      svg("path", { class: "edge", d: line }),
      svg("path", { class: "arrow", d: `M${x2} ${y2}l-8 -4v8z` })];
  });
  const boxes = layers.flat().map(({ number, head, others }) => {
    const [x, y] = places.get(number);
    const text = `${number}${others ? ` (+${others})` : ""}  ${head}`;
    return svg("g", {}, svg("title", {}, text),
      svg("rect", { class: "node", x, y: y - 12, width, height: 24, rx: 4 }),
      svg("text", { class: "head", x: x + 6, y: y + 4 },
        text.length > longest ? `${text.slice(0, longest - 1)}…` : text));
  });
  return svg("svg", { width: layers.length * (width + gap) - gap + 2, height: rows * row }, arrows, boxes);
}

function renderSpecificityGraphs() {
  const section = find("#specificity");
  if (!data.graphs.length) return section.append(html("p", {}, "No predicate has two different heads."));
  const choice = html("select", { "aria-label": "Predicate" },
    data.graphs.map((graph) => html("option", {}, graph.goal)));
  const [note, frame] = [html("span", {}), html("div", { class: "scroll" })];
  choice.onchange = () => {
    const graph = data.graphs[choice.selectedIndex];
    const shown = graph.layers.flat().length;
    note.textContent = shown < graph.heads ? `The ${shown} most used of ${graph.heads} heads` : "";
    frame.replaceChildren(drawGraph(graph));
  };
  section.append(html("div", { class: "controls" }, choice, note), frame);
  choice.onchange();
}

document.title = find("#title").textContent = data.title;
find("#note").textContent = data.note;
find("#figures").append(...Object.entries(data.figures).map(([name, value]) =>
  html("div", {}, html("dt", {}, name), html("dd", {}, value))));
find("#program pre").textContent = data.listing.join("\n");
find("#program details").open = data.clauses.length <= 100;
renderOmissions();
renderTacticTable(renderClauseTable());
renderLemmaTable();
renderGuardTable();
renderUnprovedTable(renderFailedRuns());
renderPlots();
renderSpecificityGraphs();
