// Opens the HTML pages in Chromium. .ci/checks/pages.sh installs it and runs this.
'use strict';
const assert = require('node:assert/strict');
const {execFileSync} = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const {after, before, test} = require('node:test');
const {pathToFileURL} = require('node:url');
const {chromium} = require('playwright-core');

const MARKUP = '</script><img src=x onerror="document.title=\'hit\'"><!--&amp;';
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'spellvm-'));
let browser;

before(async () => {
  browser = await chromium.launch({executablePath: process.env.CHROMIUM, args: ['--disable-quic']});
});
after(async () => {
  await browser?.close();
  fs.rmSync(folder, {recursive: true});
});

function write(name, contents) {
  fs.writeFileSync(path.join(folder, name), typeof contents === 'string' ? contents : JSON.stringify(contents));
  return name;
}

// No page may have an error, or an element that users' text has made.
async function pageOf(...command) {
  execFileSync(process.env.SPELLVM, [...command, '--html', 'page.html'], {cwd: folder, stdio: 'pipe'});
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  await page.goto(pathToFileURL(path.join(folder, 'page.html')).href);
  assert.deepEqual([errors, await page.locator('img').count()], [[], 0]);
  return page;
}

function overprinted(page, selector) {
  return page.locator(selector).evaluateAll((elements) => {
    const boxes = elements.map((element) => ({text: element.textContent, box: element.getBoundingClientRect()}));
    const meet = (a, b) => a.left + 1 < b.right && b.left + 1 < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
    return boxes.flatMap((one, index) => boxes.slice(index + 1).filter((other) => meet(one.box, other.box))
        .map((other) => [one.text, other.text]));
  });
}

const bolt = write('bolt.json', `{"params": {"label": ""}, "steps": [\r
  {"op": "spawn", "kind": ${JSON.stringify(MARKUP)}, "velocity": [0, 5, 0]},\r
  {"op": "wait", "seconds": 1},\r
  {"op": "deal_damage", "amount": "roll(3, 6)", "kind": {"expr": "label"}}\r
]}`);
const duel = write('duel.scene.json', {spells: [bolt], units: [{name: 'hero'}, {name: MARKUP, position: [5, 0, 0]}]});

test('a run and a balance are drawn, and markup stays text', async () => {
  const run = await (await pageOf('run', duel)).locator('body > :not(script)').allTextContents();
  for (const text of ['waits 1 s', 'Health', '0.000 s, tick 0', `${MARKUP} (red): 1000 of 1000`, 'end: finished']) {
    assert.ok(run.join('\n').includes(text), text);
  }
  const balance = await (await pageOf('balance', duel, '--param', `label=a,${MARKUP}`)).locator('body').innerText();
  for (const text of [MARKUP, 'Duration, in seconds']) assert.ok(balance.includes(text), text);
});

test('a click on a line of the trace shows its source, with next and previous', async () => {
  const page = await pageOf('run', duel, '--trace');
  const shown = () => Promise.all(['#source-title', '#source .chosen', 'output'].map((at) => page.textContent(at)));
  await page.locator('#lines div', {hasText: 'wait 1 s'}).click();
  const atTheWait = ['bolt.json:3', '3  {"op": "wait", "seconds": 1},', '0.000 s, tick 0'];
  assert.deepEqual(await shown(), atTheWait);
  await page.click('#next');
  const [title, source, time] = await shown();
  assert.deepEqual([title, source.includes('roll(3, 6)'), time], ['bolt.json:4', true, '1.000 s, tick 60']);
  await page.click('#previous');
  assert.deepEqual(await shown(), atTheWait);
  await page.keyboard.press('ArrowUp');
  assert.ok((await shown())[1].includes(JSON.stringify(MARKUP)));
});

test('a turn-based scene is readable', async () => {
  const units = ['knight of the vale', 'goblin archer', 'goblin shaman', 'WWWWWWWWWW', 'ogre'].map((name) => ({name}));
  const spells = [{name: 'strike', steps: [{op: 'deal_damage', amount: 7}, {op: 'heal', amount: 1}]}];
  const actions = units.map(({name}) => ({cast: 'strike', target: name}));
  const page = await pageOf('run', write('turn.scene.json', {spells, units, actions}));
  assert.deepEqual(await page.locator('#units tr:last-child td').allTextContents(), ['ogre', 'red', '1000', '994']);
  assert.equal(await page.locator('#lines div', {hasText: 'deal_damage amount=7'}).count(), units.length);
  assert.deepEqual(await overprinted(page, '#lines span, #lines b, td, svg text'), []);

  // With turns that take time it has an arena, in which all stand on one spot.
  const turns = actions.map((action, at) => ({...action, at}));
  const timed = await pageOf('run', write('turns.scene.json', {spells, units, actions: turns}));
  assert.equal(await timed.locator('#arena g g text').count(), units.length);
  assert.deepEqual(await overprinted(timed, '#arena g g text, #lanes text'), []);
});
