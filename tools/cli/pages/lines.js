// The run line by line: its trace beside the source, or else its timeline.

function timelineRows() {
  return data.lines.map((line) => ({
    kind: line.type === "error" ? "error" : "timeline",
    time: line.time,
    cast: line.cast ?? 0,
    spell: line.spell,
    depth: 0,
    text: describe(line),
  }));
}

// Returns the function that shows a row's source.
function addSourcePane(parent, files) {
  const pane = html(parent, "div", {class: "pane"});
  const title = html(pane, "p", {id: "source-title"}, "Click a line to see its source.");
  const listing = html(pane, "div", {id: "source", class: "listing"});
  let shownFile;

  return (row) => {
    const file = files[row.file];
    title.textContent = file ? `${file.name}:${row.line}` : "This line has no source.";
    if (file?.text === null) title.append(" (this file is not in the page)");
    if (file !== shownFile) {
      listing.replaceChildren();
      file?.text?.split(/\r\n|\r|\n/).forEach((text, index) => {
        html(html(listing, "div"), "i", {}, index + 1).after(text);
      });
      shownFile = file;
    }
    choose(listing, listing.children[row.line - 1]);
  };
}

// Marks one row of a listing, and scrolls the listing, but not the page, to have it in view.
function choose(listing, row) {
  listing.querySelector(".chosen")?.classList.remove("chosen");
  if (!row) return;
  row.classList.add("chosen");
  const top = row.offsetTop - listing.scrollTop;
  if (top < 0 || top + row.offsetHeight > listing.clientHeight) {
    listing.scrollTop = row.offsetTop - listing.clientHeight / 3;
  }
}

// `showTime` moves the other views to a line's time.
function drawLines(showTime) {
  const rows = data.trace?.lines ?? timelineRows();
  html(document.body, "h2", {}, data.trace ? "Trace" : "Timeline");
  const panes = html(document.body, "div", {class: "panes"});
  const pane = html(panes, "div", {class: "pane"});
  const buttons = html(pane, "p");
  const listing = html(pane, "div", {id: "lines", class: "listing", tabindex: 0});
  const showSource = data.trace ? addSourcePane(panes, data.trace.files) : () => {};
  let chosen = -1;

  function go(index) {
    if (!rows[index]) return;
    chosen = index;
    choose(listing, listing.children[index]);
    showSource(rows[index]);
    showTime(rows[index].time);
  }

  rows.forEach((row, index) => {
    const shown = html(listing, "div", {class: row.kind});
    html(shown, "i", {}, row.time.toFixed(3));
    html(shown, "b", {}, row.spell && `${row.cast || "-"} ${row.spell}`);
    html(shown, "span", {style: `margin-left: ${Math.min(row.depth, 8)}em`}, row.text);
    shown.addEventListener("click", () => go(index));
  });
  html(buttons, "button", {id: "previous"}, "Previous").addEventListener("click", () => go(chosen - 1));
  html(buttons, "button", {id: "next"}, "Next").addEventListener("click", () => go(chosen + 1));
  buttons.append(data.trace ? "The arrow keys step too." : "Run with --trace to see each step and its source.");
  panes.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    go(chosen + (event.key === "ArrowUp" ? -1 : 1));
  });
  if (data.trace?.isCut) {
    html(document.body, "p", {class: "notice"}, `The trace is cut here, after the ${rows.length} lines that fit a page.`);
  }
}
