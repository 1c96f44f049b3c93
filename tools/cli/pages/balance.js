// For each measure, a row for each trial: its histogram over a box plot, then its figures.
const WIDTH = 380;
const MARGIN = 24;
const BARS_HEIGHT = 40;
const COLOURS = {damage: "#e5484d", healing: "#30a46c", duration: "#3e63dd"};

function scaleOf([low, high]) {
  return (value) => (high > low ? MARGIN + ((value - low) / (high - low)) * (WIDTH - 2 * MARGIN) : WIDTH / 2);
}

function drawAxis(cell, range) {
  const chart = svg(cell, "svg", {viewBox: `0 0 ${WIDTH} 16`});
  for (const value of roundNumbers(...range, 6)) {
    svg(chart, "text", {x: scaleOf(range)(value), y: 12, class: "faint", "text-anchor": "middle"}, rounded(value));
  }
}

function drawDistribution(cell, measure, row) {
  const chart = svg(cell, "svg", {viewBox: `0 0 ${WIDTH} ${BARS_HEIGHT + 16}`});
  const [low, high] = measure.range;
  const x = scaleOf(measure.range);
  const colour = COLOURS[measure.name];
  for (const value of roundNumbers(low, high, 6)) {
    svg(chart, "line", {x1: x(value), x2: x(value), y1: 0, y2: BARS_HEIGHT + 16, class: "rule"});
  }

  const width = (WIDTH - 2 * MARGIN) / row.histogram.length;
  const tallest = Math.max(...row.histogram);
  row.histogram.forEach((count, bin) => {
    if (count === 0) return;
    const centre = low + (bin * (high - low)) / (row.histogram.length - 1);
    const height = Math.max(1, (count / tallest) * (BARS_HEIGHT - 2));
    const bar = svg(chart, "rect", {x: x(centre) - width / 2, y: BARS_HEIGHT - height, width, height, fill: colour});
    withTip(bar, `${count} of ${data.runs} runs, near ${rounded(centre)}`);
  });

  const at = (name) => x(row.statistics[data.statistics.indexOf(name)]);
  const y = BARS_HEIGHT + 8;
  svg(chart, "line", {x1: at("p5"), x2: at("p95"), y1: y, y2: y, stroke: colour});
  svg(chart, "rect", {x: at("p25"), y: y - 4, width: at("p75") - at("p25"), height: 8, fill: colour, opacity: 0.4});
  svg(chart, "line", {x1: at("p50"), x2: at("p50"), y1: y - 5, y2: y + 5, stroke: "currentColor", "stroke-width": 2});
}

function drawMeasure(measure) {
  html(document.body, "h2", {}, {damage: "Damage", healing: "Healing", duration: "Duration, in seconds"}[measure.name]);
  if (measure.range.every((end) => end === 0)) {
    html(document.body, "p", {}, "0 in every run.");
    return;
  }
  const table = html(document.body, "table");
  const heading = html(table, "tr");
  for (const param of data.params) html(heading, "th", {class: "words"}, param);
  drawAxis(html(heading, "th", {class: "chart"}), measure.range);
  for (const name of data.statistics) html(heading, "th", {}, name);
  for (const row of measure.rows) {
    const line = html(table, "tr");
    for (const value of row.values) html(line, "td", {class: "words"}, value);
    drawDistribution(html(line, "td", {class: "chart"}), measure, row);
    for (const number of row.statistics) html(line, "td", {}, rounded(number));
  }
}

html(document.body, "p", {}, `${data.runs} runs for each row, from seed ${data.seed}. ` +
    "Under each histogram, the line spans p5 to p95, the box p25 to p75, and the mark is the median.");
data.measures.forEach(drawMeasure);
