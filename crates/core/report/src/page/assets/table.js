// The searchable table of everything that was imported or left out.

const statusesOf = (row) => [row.status, ...(row.findings ?? []).map(([kind]) => kind)];
const systemOf = (row) => data.systems[row.system]?.name;

let haystacks;

function matching() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const [status, system] = [byId("status").value, byId("within").value];
  const textOf = (row) => [row.address, row.type, row.id, row.name, row.region, row.place, systemOf(row), row.findings];
  if (words.length > 0) haystacks ??= data.rows.map((row) => textOf(row).flat(2).join(" ").toLowerCase());
  const matches = (row, at) =>
    (status === "" || statusesOf(row).includes(status)) &&
    (system === "" || row.system === Number(system)) &&
    words.every((word) => haystacks[at].includes(word));
  return [...data.rows.keys()].filter((at) => matches(data.rows[at], at));
}

function tableRow(at) {
  const row = data.rows[at];
  const reasons = (row.findings ?? []).map(([, reason]) => element("div", { class: "quiet" }, reason));
  const cells = [
    badge(row.status),
    [linkTo(at), row.name !== row.id && !row.address?.endsWith(`.${row.name}`) && element("div", { class: "quiet" }, row.name)],
    [row.id && element("code", {}, row.id), reasons],
    systemOf(row),
    row.region ?? (row.id && "global"),
  ];
  return element("tr", {}, cells.map((cell) => element("td", {}, cell)));
}

function showTable() {
  const found = matching();
  byId("matches").textContent = `${found.length.toLocaleString("en")} of ${counted(data.rows.length, "row")}`;
  paged(byId("rows"), byId("more"), found, tableRow);
}

function startTable() {
  const option = (value, text) => element("option", { value }, text);
  byId("status").append(option("", "Any status"), ...Object.keys(data.advice).map((status) => option(status, status)));
  byId("within").append(option("", "Any system"), ...systemOptions());
  for (const id of ["search", "status", "within"]) byId(id).oninput = showTable;
  for (const count of document.querySelectorAll(".count:not(.none)")) {
    count.onclick = () => {
      [byId("search").value, byId("status").value, byId("within").value] = ["", count.dataset.status, ""];
      showTable();
    };
  }
  showTable();
}
