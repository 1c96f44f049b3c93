// Runs `spellvm lsp`.
import * as vscode from "vscode";
import {LanguageClient, type Middleware} from "vscode-languageclient/node";

import {isOurs} from "./files";
import {findProgram} from "./program";

// A selector cannot tell a spell from other JSON, so the server gets all of it, and is not heard about the rest.
function isForeign(uri: string | undefined): boolean {
  const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri);
  return document !== undefined && !isOurs(document);
}

const middleware: Middleware = {
  handleDiagnostics(uri, diagnostics, next) {
    next(uri, isForeign(uri.toString()) ? [] : diagnostics);
  },
  async sendRequest(type, params, token, next) {
    const about = params as {textDocument?: {uri?: string}} | undefined;
    return isForeign(about?.textDocument?.uri) ? (null as never) : next(type, params, token);
  },
};

export class LanguageServer {
  // Each start and stop waits for the one before it.
  private client: Promise<LanguageClient | undefined> | undefined;

  /** Starts it, unless that has been tried. */
  start(): void {
    this.client ??= launch();
  }

  restart(): void {
    this.client = this.stop().then(launch);
  }

  async stop(): Promise<void> {
    await (await this.client)?.dispose();
  }
}

async function launch(): Promise<LanguageClient | undefined> {
  const command = await findProgram();
  if (command === undefined) return undefined;
  const documentSelector = [{scheme: "file", pattern: "**/*.{json,JSON,tuning.csv}"}];
  const client = new LanguageClient("spellvm", {command, args: ["lsp"]}, {documentSelector, middleware});
  // The client itself tells the user if the server does not start.
  return client.start().then(() => client, () => undefined);
}
