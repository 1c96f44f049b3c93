// Tells spellvm's files from all the other JSON that an editor opens.
import * as fs from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";

const PROJECT_FILE = "spellvm.project.json";

/** Gives the folder of the project file above this file, unless a hidden folder lies between. */
export function projectFolderOf(file: string): string | undefined {
  for (let folder = path.dirname(file); ; folder = path.dirname(folder)) {
    if (fs.existsSync(path.join(folder, PROJECT_FILE))) return folder;
    if (path.basename(folder).startsWith(".") || folder === path.dirname(folder)) return undefined;
  }
}

export function isOurs(document: vscode.TextDocument): boolean {
  if (document.uri.scheme !== "file" || !/\.(json|tuning\.csv)$/i.test(document.fileName)) return false;
  if (/\.(host\.json|scene\.json|csv)$/i.test(document.fileName)) return true;
  return projectFolderOf(document.fileName) !== undefined || /"op"\s*:\s*"/.test(document.getText());
}

export function canRun(document: vscode.TextDocument): boolean {
  return isOurs(document) && !/\.(host\.json|project\.json|csv)$/i.test(document.fileName);
}
