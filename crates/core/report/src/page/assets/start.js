
document.body.classList.add("has-script");
startDiagrams();
startTable();
followAddress();
addEventListener("hashchange", followAddress);
addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !byId("details").hidden) location.hash = "closed";
});
byId("theme").onclick = () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
};
