// Drives `spellvm dap` with VS Code's own test client. .ci/checks/editors.sh installs it and runs this.
'use strict';
const assert = require('node:assert/strict');
const {execFileSync, spawn} = require('node:child_process');
const {once} = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const {after, test} = require('node:test');
const {DebugClient} = require('@vscode/debugadapter-testsupport');

const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'spellvm 🔥 ')));
after(() => fs.rmSync(folder, {recursive: true}));

function write(name, text) {
  fs.writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

write('spellvm.project.json', '{"spells": ["."]}');
const base = write('base.json', `{"abstract": true, "vars": {"total": 0}, "functions": {"hit": {"steps": [
  {"op": "deal_damage", "amount": "amount", "as": "dealt"},
  {"op": "set", "name": "total", "value": "total + dealt"}
], "params": [{"name": "amount", "type": "number"}]}}}`);
const beam = write('beam.json', `{"extends": "base", "params": {"power": 10}, "steps": [
  {"op": "loop_sfx", "path": "hum.ogg"},
  {"op": "fork", "do": [
    {"op": "wait_for", "event": "damaged", "from": "target"}]},
  {"op": "every", "seconds": 0.5, "times": 2, "as": "pulse", "do": [
    {"op": "let", "name": "bonus", "value": "pulse * 5"},
    {"op": "call", "function": "hit",
     "with": {"amount": "power + bonus"}}]},
  {"op": "if", "cond": "total > 1000", "then": [
    {"op": "log", "text": "never"}]}
]}`);

// A designer at the debugger. Each move gives where it stopped, as "reason file:line".
async function debug(context, launch, breakpoints = {}) {
  const client = new DebugClient(process.env.SPELLVM, 'dap', 'spellvm');
  client.defaultTimeout = 30_000;
  client.setMaxListeners(0);
  await client.start();
  context.after(() => client.stop());
  const session = {client, output: ''};
  client.on('output', ({body}) => session.output += body.output);
  session.stack = async (threadId = session.threadId) => (await client.stackTraceRequest({threadId})).body.stackFrames;
  session.after = async (act) => {
    const stop = Promise.race([once(client, 'stopped'), once(client, 'terminated')]);
    const [[{event, body}]] = await Promise.all([stop, act()]);
    if (event === 'terminated') return event;
    session.threadId = body.threadId;
    const [{source, line}] = await session.stack();
    return `${body.reason} ${source.name}:${line}`;
  };
  session.go = (request) => session.after(() => client.send(request, {threadId: session.threadId}));
  session.values = async (frame = 0) => {
    const {scopes} = (await client.scopesRequest({frameId: (await session.stack())[frame].id})).body;
    const all = await Promise.all(scopes.map((scope) => client.variablesRequest(scope)));
    return Object.fromEntries(all.flatMap(({body}) => body.variables.map(({name, value}) => [name, value])));
  };
  session.breakAt = async (file, lines) => (await client.setBreakpointsRequest(
      {source: {path: file}, breakpoints: lines.map((line) => ({line}))})).body.breakpoints;
  session.start = await session.after(async () => {
    await Promise.all([once(client, 'initialized'), client.launch(launch)]);
    for (const [file, lines] of Object.entries(breakpoints)) await session.breakAt(file, lines);
    await client.configurationDoneRequest();
  });
  return session;
}

test('stacks, values and threads at a breakpoint', async (context) => {
  const session = await debug(context, {program: beam}, {[base]: [2]});
  assert.equal(session.start, 'breakpoint base.json:2');
  assert.deepEqual((await session.stack()).map(({name, source, line}) => [name, source.path, line]),
      [['hit', base, 2], ['beam', beam, 7]]);
  const cast = {'power': '10', '#1': 'loop_sfx', 'caster': 'hero', 'target': 'dummy1', 'point': '(5, 0, 0)'};
  assert.deepEqual(await session.values(), {...cast, amount: '10', total: '0', time: '0.5', tick: '30'});
  const threads = async () => (await session.client.threadsRequest()).body.threads;
  assert.deepEqual((await threads()).map(({name}) => name), ['1 beam', '1 beam: fork']);
  assert.equal((await session.stack((await threads())[1].id))[0].line, 4);

  assert.equal(await session.go('continue'), 'breakpoint base.json:2');
  assert.deepEqual(await session.values(1), {...cast, pulse: '1', bonus: '5', total: '10', time: '1', tick: '60'});
  assert.equal((await threads()).length, 1);
  assert.equal((await session.client.evaluateRequest({expression: 'amount'})).body.result, '15');
  assert.equal(await session.go('reverseContinue'), 'breakpoint base.json:2');
  assert.equal((await session.values()).total, '0');
  assert.equal(await session.go('reverseContinue'), 'entry beam.json:2');
  await session.breakAt(base, []);
  assert.equal(await session.go('continue'), 'terminated');
  assert.equal(session.output.match(/deal_damage amount=15 target=dummy1 -> 15/g).length, 1);
});

test('stepping in, over, out and back', async (context) => {
  const session = await debug(context, {program: beam, stopOnEntry: true});
  assert.equal(session.start, 'entry beam.json:2');
  for (const [request, place] of [
    ['next', 'beam.json:3'], ['stepIn', 'beam.json:4'], ['stepIn', 'beam.json:5'], ['next', 'beam.json:6'],
    ['next', 'beam.json:7'], ['stepIn', 'base.json:2'], ['stepBack', 'beam.json:7'], ['next', 'beam.json:6'],
    ['stepBack', 'beam.json:7'], ['stepIn', 'base.json:2'], ['stepOut', 'beam.json:6'], ['next', 'beam.json:7'],
    ['next', 'beam.json:9'],
  ]) {
    assert.equal(await session.go(request), `step ${place}`, request);
  }
  assert.equal(await session.go('next'), 'terminated');
});

test('a breakpoint moves to its step, or says that it is never reached', async (context) => {
  const session = await debug(context, {program: beam, stopOnEntry: true});
  const set = await session.breakAt(beam, [8, 10]);
  assert.deepEqual(set.map(({line, verified}) => [line, verified]), [[7, true], [10, false]]);
});

test('a handler stands on the step that sent its event', async (context) => {
  const ward = write('ward.json', `[{"op": "on", "event": "incoming_damage", "from": "target", "as": "e", "do": [
    {"op": "set", "name": "e.amount", "value": "e.amount / 2"}]},
    {"op": "deal_damage", "amount": 8}]`);
  const session = await debug(context, {program: ward}, {[ward]: [2]});
  assert.deepEqual((await session.stack()).map(({line}) => line), [2, 3]);
  assert.equal((await session.values())['e.amount'], '8');
});

test('it stops at each error, in a scene and in its recording', async (context) => {
  write('split.json', `{"params": {"ways": 0}, "steps": [
    {"op": "let", "name": "loot", "value": "target.health"},
    {"op": "log", "value": "loot / ways"}]}`);
  const scene = write('split.scene.json',
      '{"spells": ["split.json"], "actions": [{"cast": "split"}, {"cast": "split"}]}');
  assert.throws(() => execFileSync(process.env.SPELLVM, ['run', 'split.scene.json', '--record', 'split.rec'],
      {cwd: folder, stdio: 'pipe'}), {status: 1});
  for (const program of [scene, path.join(folder, 'split.rec')]) {
    const session = await debug(context, {program});
    assert.equal(session.start, 'exception split.json:3');
    assert.equal((await session.stack())[0].source.path, path.join(folder, 'split.json'));
    assert.equal((await session.values()).loot, '1000');
    assert.match((await session.client.exceptionInfoRequest({threadId: 1})).body.description, /division by zero/);
    assert.equal(await session.go('stepBack'), 'step split.json:3');
    assert.equal(await session.go('continue'), 'exception split.json:3');
    assert.equal(await session.go('continue'), 'exception split.json:3');
    assert.equal(await session.go('continue'), 'terminated');
  }
});

test('bad input is answered, and never ends the adapter', async (context) => {
  const adapter = spawn(process.env.SPELLVM, ['dap'], {stdio: ['pipe', 'pipe', 'inherit']});
  context.after(() => adapter.kill());
  const client = new DebugClient('', '', 'spellvm');
  client.connect(adapter.stdout, adapter.stdin);
  await assert.rejects(client.threadsRequest(), /initialize/);
  for (const body of ['{"seq": ', '[]', '{"command": 1}']) {
    adapter.stdin.write(`Content-Length: ${body.length}\r\n\r\n${body}`);
  }
  await client.initializeRequest();
  await assert.rejects(client.nextRequest({threadId: 1}), /not stopped/);
  await assert.rejects(client.launchRequest({program: 7}), /"program" must be a string/);
  await assert.rejects(client.launchRequest({program: path.join(folder, 'gone.json')}), /gone\.json/);
  await assert.rejects(client.launchRequest({program: write('typo.json', '[{"op": "wiat"}]')}), /did you mean "wait"/);
  await assert.rejects(client.customRequest('fly'), /no request "fly"/);
  await client.launchRequest({program: beam, stopOnEntry: true});
  await client.configurationDoneRequest();
  await assert.rejects(client.scopesRequest({frameId: 99}), /no frame 99/);
  await assert.rejects(client.variablesRequest({variablesReference: 99}), /no variables/);
  await assert.rejects(client.evaluateRequest({expression: '1 + 1'}), /no formulas/);
  assert.deepEqual((await client.stackTraceRequest({threadId: 99})).body.stackFrames, []);
  adapter.stdin.end();
  assert.deepEqual(await once(adapter, 'exit'), [0, null]);
});
