// What a designer sees in an editor that has the schema. .ci/checks/schema.sh installs the service and runs this.
'use strict';
const assert = require('node:assert/strict');
const {execFileSync} = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const {test} = require('node:test');
const {getLanguageService, TextDocument} = require('vscode-json-languageservice');

const root = path.join(__dirname, '..', '..');
const schema = JSON.parse(execFileSync(process.env.SPELLVM, ['schema', path.join(__dirname, 'game.host.json')]));
const service = getLanguageService({});
service.configure({schemas: [{uri: 'file:///spell.schema.json', fileMatch: ['*.json'], schema}]});

// A ‸ in the text is the cursor.
function open(text) {
  const document = TextDocument.create('file:///spell.json', 'json', 1, text.replace('‸', ''));
  return [document, document.positionAt(Math.max(text.indexOf('‸'), 0)), service.parseJSONDocument(document)];
}

async function problems(text) {
  const [document, , json] = open(text);
  const found = await service.doValidation(document, json, {comments: 'error', trailingCommas: 'error'});
  return found.map((problem) => problem.message);
}

const completions = async (text) => (await service.doComplete(...open(text))).items;
const labels = async (text) => (await completions(text)).map((item) => item.label.replaceAll('"', '')).sort();
const hover = async (text) =>
  (await service.doHover(...open(text))).contents.join('').replaceAll('\\', '').replaceAll('&nbsp;', ' ');

function filesBelow(folder) {
  return fs.readdirSync(folder, {withFileTypes: true}).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    return entry.isDirectory() ? filesBelow(file) : [file];
  });
}

test('every spell of the library is valid', async () => {
  const files = filesBelow(path.join(root, 'stdlib', 'spells')).filter((file) => /(?<!\.scene)\.json$/.test(file));
  assert.ok(files.length >= 25);
  for (const file of files) assert.deepEqual(await problems(fs.readFileSync(file, 'utf8')), [], file);
});

test('every spell of the cases that needs only the standard host is valid', async () => {
  const scenes = filesBelow(path.join(root, 'tests', 'cases')).filter((file) => file.endsWith('.scene.json'));
  assert.ok(scenes.length > 0);
  for (const file of scenes) {
    const scene = JSON.parse(fs.readFileSync(file, 'utf8'));
    for (const spell of scene.hosts ? [] : scene.spells.filter((entry) => typeof entry !== 'string')) {
      assert.deepEqual(await problems(JSON.stringify(spell)), [], file);
    }
  }
});

test('what the compiler accepts is not marked', async () => {
  for (const text of [
    '// note\n[{"op": "wait", "seconds": 1, /* why */ "comment": "x", "// more": 1,},]',
    '[{"comment": "only a note"}]',
    '[{"op": "wait", "seconds": 1, "forever": false, "allow": ["wait-zero"]}]',
    '[{"op": "knock_back", "arc": {"expr": "x"}, "marks": ["dust"]}]',
    '[{"op": "move", "entity": null, "to": [1, "x", {"expr": "y"}]}]',
    '{"abstract": true, "params": {"comment": 1, "a": [1], "b": {"expr": "pi"}, "c": {"type": "vec3"}}}',
    '{"$schema": "spell.schema.json", "extends": ["a", "b"]}',
    '[{"op": "heal", "amount": 1, "when": "target.alive"}, {"op": "call", "function": "f", "super": true, "when": true}]',
    '{"language": "1.1", "extends": "a", "values": {"v": "1 + 1"}, "functions": {"f": {"value": "v"}}}',
    '{"extends": "a", "charges": 2, "meta": {"icon": "a.png"}, "requires": ["true", {"cond": "true", "reason": "No."}]}',
    '[{"op": "time_rate", "rate": 0, "cast": "this"}, {"op": "cast", "spell": "a", "tied": true, "like": "this"}]',
    '{"extends": "a", "handlers": {"gone": null, "new": {"event": "died", "where": "true", "do": []}}}',
  ]) {
    assert.deepEqual(await problems(text), [], text);
  }
});

test('a mistake gives one error, which names it', async () => {
  for (const [text, expected] of [
    ['[{"op": "deal_damage", "amount": 5, "targte": "caster"}]', /targte/],
    ['[{"op": "deal_damage"}]', /amount/],
    ['[{"op": "deal_damag"}]', /deal_damage/],
    ['[{"amount": 5}]', /"op"/],
    ['[{"op": "loop", "do": [{"op": "heal", "amount": true}]}]', /number/],
    ['[{"op": "heal", "amount": 5, "keep": true}]', /keep/],
    ['[{"op": "wait"}]', /seconds/],
    ['[{"op": "wait", "seconds": 1, "frames": 1}]', /only one/],
    ['[{"op": "move", "entity": "caster", "to": [1, 2]}]', /3/],
    ['[{"op": "knock_back", "arc": "low"}]', /flat/],
    ['[{"op": "on", "event": "dead", "do": []}]', /died/],
    ['[{"op": "emit", "event": "recast"}]', /landed/],
    ['[{"op": "emit", "event": "landed", "with": {"sped": 1}}]', /sped/],
    ['[{"op": "break", "allow": ["nothing"]}]', /unreachable/],
    ['{"params": {"a": {"type": "int"}}, "steps": []}', /list<number>/],
    ['{"recast": "again", "steps": []}', /restart/],
    ['{"extends": "a", "requires": [{"cond": "true", "why": "No."}]}', /why/],
    ['[{"op": "cancel", "tag": "a", "cast": "this"}]', /only one/],
    ['{"name": "empty"}', /steps/],
    ['[{"op": "let", "name": "x", "value": 1, "when": true}]', /when/],
    ['{"extends": "a", "handlers": {"h": {"do": []}}}', /event/],
  ]) {
    const found = await problems(text);
    assert.equal(found.length, 1, `${text}: ${found}`);
    assert.match(found[0], expected);
  }
});

test('ops, fields and values are completed', async () => {
  const ops = await labels('[{"op": "‸"}]');
  for (const op of ['wait', 'race', 'deal_damage', 'knock_back']) assert.ok(ops.includes(op), op);
  assert.deepEqual(await labels('[{"op": "heal", "amount": 1, ‸}]'), ['allow', 'as', 'comment', 'target', 'when']);
  assert.deepEqual(await labels('[{"op": "knock_back", "arc": "‸"}]'), ['flat', 'high']);
  assert.ok((await labels('[{"op": "wait", ‸}]')).includes('frames'));
  assert.ok((await labels('[{"op": "heal", "target": "‸"}]')).includes('caster'));
  assert.ok((await labels('[{"op": "on", "event": "‸"}]')).includes('landed'));
  assert.ok((await labels('{"allow": ["‸"]}')).includes('unused-param'));
  assert.ok((await labels('{"params": {"a": {"type": "‸"}}}')).includes('vec3'));
  assert.ok((await labels('{‸}')).includes('cooldown'));
});

test('a whole step is offered, with its required fields', async () => {
  const items = await completions('{"functions": {"f": {"steps": [‸]}}}');
  assert.match(items.find((item) => item.label === 'repeat').insertText, /"op": "repeat",\s+"times": \$1,\s+"do": \[\]/);
});

test('hovering explains ops, fields and defaults', async () => {
  assert.match(await hover('[{"op": "ra‸ce", "branches": []}]'), /cancels the others/);
  assert.match(await hover('[{"op": "knock‸_back"}]'), /Throws an entity/);
  assert.match(await hover('[{"op": "knock_back", "met‸res": 1}]'), /How far.*Default: 0\.1$/);
  assert.match(await hover('[{"op": "every", "fir‸st": 0}]'), /first pass/);
  assert.match(await hover('{"ow‸ner": "none"}'), /removal.*Default: "caster"/);
});

test('without a host file, the schema has the standard ops alone', () => {
  const {definitions} = JSON.parse(execFileSync(process.env.SPELLVM, ['schema']));
  assert.ok(definitions.op_deal_damage && !definitions.op_knock_back);
});

test('every op and every field has a description', () => {
  const ops = Object.entries(schema.definitions).filter(([name]) => name.startsWith('op_'));
  assert.ok(ops.length > 40);
  for (const [name, op] of ops) {
    assert.ok(op.description, name);
    for (const [key, field] of Object.entries(op.properties)) {
      if (key !== 'op' && key !== 'comment') assert.ok(field.description, `${name}.${key}`);
    }
  }
});
