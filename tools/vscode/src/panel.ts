// Shows the page of `spellvm run --trace --html` beside the editor, and runs it again whenever a file is saved.
import {spawn} from "node:child_process";
import {once} from "node:events";
import * as fs from "node:fs/promises";
import * as os from "node:os";
import * as path from "node:path";
import {text} from "node:stream/consumers";
import * as vscode from "vscode";

import {projectFolderOf} from "./files";
import {findProgram} from "./program";

function preformatted(words: string): string {
  const escaped = words.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<pre style="white-space: pre-wrap">${escaped}</pre>`;
}

// What the program reports, such as warnings and unmet expects, stands above the page, or alone if there is none.
async function pageOf(program: string, file: string, signal: AbortSignal): Promise<string> {
  const scratch = await fs.mkdtemp(path.join(os.tmpdir(), "spellvm-"));
  try {
    const output = path.join(scratch, "run.html");
    const cwd = projectFolderOf(file) ?? path.dirname(file);
    const flags = ["run", "--trace", "--html", output, "--", path.relative(cwd, file)];
    const run = spawn(program, flags, {cwd, signal, stdio: ["ignore", "ignore", "pipe"]});
    const [report] = await Promise.all([text(run.stderr), once(run, "close")]);
    const page = await fs.readFile(output, "utf8").catch(() => "<!DOCTYPE html><body>");
    return page.replace("<body>", () => "<body>" + (report && preformatted(report)));
  } finally {
    await fs.rm(scratch, {recursive: true, force: true});
  }
}

export class RunPanel {
  private shown: {panel: vscode.WebviewPanel; file: string} | undefined;
  private running = new AbortController();

  async show(file: string): Promise<void> {
    const panel = this.shown?.panel ?? this.create();
    this.shown = {panel, file};
    panel.title = `Run: ${path.basename(file)}`;
    panel.reveal(undefined, true);
    await this.refresh();
  }

  async refresh(): Promise<void> {
    if (this.shown === undefined) return;
    const {panel, file} = this.shown;
    this.running.abort();
    const {signal} = (this.running = new AbortController());
    const program = await findProgram();
    if (program === undefined) return;
    const page = await pageOf(program, file, signal).catch((error: unknown) => preformatted(String(error)));
    if (!signal.aborted) panel.webview.html = page;
  }

  dispose(): void {
    this.shown?.panel.dispose();
  }

  private create(): vscode.WebviewPanel {
    const where = {viewColumn: vscode.ViewColumn.Beside, preserveFocus: true};
    const options = {enableScripts: true, localResourceRoots: []};
    const panel = vscode.window.createWebviewPanel("spellvm.run", "", where, options);
    panel.onDidDispose(() => {
      this.running.abort();
      this.shown = undefined;
    });
    return panel;
  }
}
