// Finds the spellvm program, and says so plainly if there is none.
import {execFile} from "node:child_process";
import * as path from "node:path";
import {promisify} from "node:util";
import * as vscode from "vscode";

export const PATH_SETTING = "spellvm.path";

/** Gives the command that starts the program. If it does not start, this tells the user, and gives nothing. */
export async function findProgram(): Promise<string | undefined> {
  const setting = vscode.workspace.getConfiguration().get<string>(PATH_SETTING, "").trim();
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? "";
  const program = path.basename(setting) === setting ? setting || "spellvm" : path.resolve(folder, setting);
  try {
    const {stdout} = await promisify(execFile)(program, ["--version"]);
    if (!/^spellvm (?!1\.0\.)/.test(stdout)) throw new Error("it is not spellvm 1.1 or later");
    return program;
  } catch (error) {
    void explain(program, setting, error as NodeJS.ErrnoException);
    return undefined;
  }
}

async function explain(program: string, setting: string, error: NodeJS.ErrnoException): Promise<void> {
  let problem = `"${program}" cannot be used: ${error.message}.`;
  if (error.code === "ENOENT") {
    problem = setting ? `There is no spellvm program at "${program}".` : "The spellvm program is not on the PATH.";
  }
  const advice = `Put its path in the setting ${PATH_SETTING}.`;
  if (await vscode.window.showErrorMessage(`${problem} ${advice}`, "Open the Setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", PATH_SETTING);
  }
}
