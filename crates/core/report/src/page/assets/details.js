// The panel for one resource or box. The address bar says which, so links and the back button work.

function related(title, links) {
  const line = ([at, because]) => [linkTo(at), because && element("div", { class: "quiet" }, `Hidden ordering: ${because}`)];
  const id = title.toLowerCase().replace(" ", "-");
  const list = links.length > 0 ? pagedList(links, line) : element("p", { class: "quiet" }, "Nothing.");
  return element("section", { id }, element("h3", {}, title), list);
}

const needsOf = (row) => [...(row.uses ?? []).map((at) => [at]), ...(row.waits ?? [])];

function usersOf(used) {
  return data.rows.flatMap((row, at) => needsOf(row).filter(([other]) => other === used).map(([, because]) => [at, because]));
}

function outcome(status, reason) {
  const { meaning, next } = data.advice[status];
  return element(
    "div",
    { class: "outcome" },
    element("p", {}, badge(status), " ", reason ?? withCode(meaning)),
    reason && element("p", { class: "quiet" }, withCode(meaning)),
    element("p", {}, element("strong", {}, "Next: "), withCode(next)),
  );
}

function excerpt(at) {
  const [path, text] = data.excerpts[at];
  return element("figure", {}, element("figcaption", {}, path), element("pre", { tabindex: 0 }, text));
}

function resourceDetails(at) {
  const row = data.rows[at];
  const findings = row.findings ?? [];
  const facts = { Name: row.name, Type: row.type, Id: row.id, Region: row.region, System: systemOf(row), In: row.place };
  const fact = ([name, value]) => value !== undefined && [element("dt", {}, name), element("dd", {}, value)];
  const isWritten = row.address !== undefined;
  return [
    element("h2", {}, titleOf(row)),
    element("dl", {}, Object.entries(facts).map(fact)),
    !findings.some(([kind]) => kind === row.status) && outcome(row.status),
    findings.map(([kind, reason]) => outcome(kind, reason)),
    isWritten && [row.excerpts?.map(excerpt), related("Uses", needsOf(row)), related("Used by", usersOf(at))],
  ];
}

function boxDetails([title, caption, , members]) {
  return [element("h2", {}, title), element("p", { class: "quiet" }, caption), related("Resources here", members.map((at) => [at]))];
}

function followAddress() {
  const [, kind, first, second] = /^#(resource|box)=(\d+)(?:,(\d+))?$/.exec(location.hash) ?? [];
  const tile = kind === "box" && data.systems[first]?.tiles[second];
  const content = tile ? boxDetails(tile) : kind === "resource" && data.rows[first] && resourceDetails(Number(first));
  const panel = byId("details");
  panel.hidden = !content;
  if (!content) return;
  // No element has this id, so the page stays where it is.
  panel.replaceChildren(element("div", {}, element("a", { href: "#closed", class: "close" }, "Close"), content));
  panel.scrollTop = 0;
  panel.focus({ preventScroll: true });
}
