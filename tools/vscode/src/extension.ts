// Joins the language server, the debugger and the panel to VS Code's commands and events.
import * as vscode from "vscode";

import {configurationFor, registerDebugger} from "./debugging";
import {canRun, isOurs} from "./files";
import {LanguageServer} from "./language";
import {RunPanel} from "./panel";
import {PATH_SETTING} from "./program";

const server = new LanguageServer();

// The program reads the disk, so all that is being edited is saved first.
async function withFileAtHand(use: (file: vscode.Uri) => Thenable<unknown>): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (document === undefined || !canRun(document)) {
    void vscode.window.showErrorMessage("Open a spell or a scene first.");
    return;
  }
  for (const open of vscode.workspace.textDocuments) {
    if (open.isDirty && isOurs(open)) await open.save();
  }
  await use(document.uri);
}

function follow(editor: vscode.TextEditor | undefined): void {
  if (editor !== undefined && isOurs(editor.document)) server.start();
  void vscode.commands.executeCommand("setContext", "spellvm.canRun", editor !== undefined && canRun(editor.document));
}

export function activate(context: vscode.ExtensionContext): void {
  const panel = new RunPanel();
  const debug = (file: vscode.Uri): Thenable<boolean> =>
    vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(file), configurationFor(file.fsPath));
  context.subscriptions.push(
    panel,
    ...registerDebugger(),
    vscode.commands.registerCommand("spellvm.run", () => withFileAtHand((file) => panel.show(file.fsPath))),
    vscode.commands.registerCommand("spellvm.debug", () => withFileAtHand(debug)),
    vscode.commands.registerCommand("spellvm.restart", () => {
      server.restart();
    }),
    vscode.window.onDidChangeActiveTextEditor(follow),
    vscode.workspace.onDidSaveTextDocument(async (document) => {
      follow(vscode.window.activeTextEditor);
      if (isOurs(document)) await panel.refresh();
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(PATH_SETTING)) server.restart();
    }),
  );
  follow(vscode.window.activeTextEditor);
}

export function deactivate(): Promise<void> {
  return server.stop();
}
