// Drives `spellvm lsp` with the protocol library that VS Code uses. .ci/checks/editors.sh installs it and runs this.
'use strict';
const assert = require('node:assert/strict');
const {spawn} = require('node:child_process');
const {once} = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const {test} = require('node:test');
const {pathToFileURL} = require('node:url');
const lsp = require('vscode-languageserver-protocol/node');

test('a designer writes an heir of a library spell', {timeout: 60_000}, async (context) => {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'spellvm 🔥 ')));
  context.after(() => fs.rmSync(folder, {recursive: true}));
  fs.cpSync(path.join(__dirname, '..', '..', 'stdlib', 'spells'), path.join(folder, 'spells'), {recursive: true});
  fs.writeFileSync(path.join(folder, 'spellvm.project.json'), '{"spells": ["spells"]}');
  const uriOf = (name) => pathToFileURL(path.join(folder, 'spells', name)).href;

  const server = spawn(process.env.SPELLVM, ['lsp', '--stdio'], {stdio: ['pipe', 'pipe', 'inherit']});
  context.after(() => server.kill());
  const connection = lsp.createProtocolConnection(server.stdout, server.stdin);
  const registered = new Promise((resolve) => connection.onRequest(lsp.RegistrationRequest.type, resolve));
  connection.listen();
  const textDocument = {uri: uriOf('nova.json')};
  const ask = (request, params) => connection.sendRequest(request.type, {textDocument, ...params});
  const diagnosticsAfter = (notification, params) => new Promise((resolve) => {
    connection.onNotification(lsp.PublishDiagnosticsNotification.type, ({uri, diagnostics}) => {
      if (uri === textDocument.uri) resolve(diagnostics);
    });
    connection.sendNotification(notification.type, params);
  });

  const {capabilities} = await connection.sendRequest(lsp.InitializeRequest.type, {
    processId: process.pid,
    rootUri: null,
    capabilities: {workspace: {didChangeWatchedFiles: {dynamicRegistration: true}}},
  });
  assert.equal(capabilities.textDocumentSync.change, lsp.TextDocumentSyncKind.Incremental);
  await connection.sendNotification(lsp.InitializedNotification.type, {});
  assert.equal((await registered).registrations[0].method, lsp.DidChangeWatchedFilesNotification.method);

  // JavaScript counts UTF-16 units, as the protocol does.
  const line = '"description": "🔥🔥", "cooldown": "min(1, mana_cots)"}';
  const position = {line: 1, character: line.indexOf('mana_cots')};
  const range = {start: position, end: {line: 1, character: position.character + 'mana_cots'.length}};
  const text = '{"extends": "fireball",\r\n' + line;
  const diagnostics = await diagnosticsAfter(
      lsp.DidOpenTextDocumentNotification, {textDocument: {...textDocument, languageId: 'json', version: 1, text}});
  assert.deepEqual(diagnostics.map((one) => [one.range, one.severity]), [[range, lsp.DiagnosticSeverity.Error]]);

  const item = (await ask(lsp.CompletionRequest, {position})).find(({label}) => label === 'mana_cost');
  assert.deepEqual([item.kind, item.textEdit], [lsp.CompletionItemKind.Constant, {range, newText: 'mana_cost'}]);
  assert.equal((await ask(lsp.SignatureHelpRequest, {position})).activeParameter, 1);
  const [fix] = await ask(lsp.CodeActionRequest, {range, context: {diagnostics}});
  assert.deepEqual(fix.edit.changes[textDocument.uri], [item.textEdit]);
  const change = {textDocument: {...textDocument, version: 2}, contentChanges: [{range, text: 'mana_cost'}]};
  assert.deepEqual(await diagnosticsAfter(lsp.DidChangeTextDocumentNotification, change), []);

  assert.match((await ask(lsp.HoverRequest, {position})).contents.value, /Default: 30, set in fireball.json/);
  assert.equal((await ask(lsp.DefinitionRequest, {position})).uri, uriOf('attacks/fireball.json'));
  const {changes} = await ask(lsp.RenameRequest, {position, newName: 'price'});
  for (const name of ['nova.json', 'bases/ability.json', 'support/mend.json', 'attacks/strike.scene.json']) {
    assert.ok(changes[uriOf(name)].every(lsp.TextEdit.is), name);
  }
  await assert.rejects(ask(lsp.RenameRequest, {position, newName: 'damage'}), {code: lsp.LSPErrorCodes.RequestFailed});
  const outline = await ask(lsp.DocumentSymbolRequest, {textDocument: {uri: uriOf('bases/ability.json')}});
  assert.deepEqual(outline.filter(lsp.DocumentSymbol.is).map(({name}) => name),
                   ['mana_cost', 'cooldown_time', 'cost', 'pay']);

  await connection.sendRequest(lsp.ShutdownRequest.type);
  const exited = once(server, 'exit');
  await connection.sendNotification(lsp.ExitNotification.type);
  assert.deepEqual(await exited, [0, null]);
  connection.dispose();
});
