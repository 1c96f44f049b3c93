// Runs `spellvm dap`.
import * as path from "node:path";
import * as vscode from "vscode";

import {findProgram} from "./program";

/** Without a breakpoint the run would just pass by, so it then stops at its first step. */
export function configurationFor(program: string): vscode.DebugConfiguration {
  const stopOnEntry = !vscode.debug.breakpoints.some((breakpoint) => breakpoint.enabled);
  return {type: "spellvm", request: "launch", name: path.basename(program), program, stopOnEntry};
}

export function registerDebugger(): vscode.Disposable[] {
  return [
    vscode.debug.registerDebugConfigurationProvider("spellvm", {
      resolveDebugConfiguration(folder, given) {
        // F5 without a launch.json gives an empty configuration.
        const file = vscode.window.activeTextEditor?.document.fileName;
        return {cwd: folder?.uri.fsPath, ...(given.type || file === undefined ? given : configurationFor(file))};
      },
    }),
    vscode.debug.registerDebugAdapterDescriptorFactory("spellvm", {
      async createDebugAdapterDescriptor() {
        const program = await findProgram();
        if (program === undefined) throw new Error("The spellvm program was not found.");
        return new vscode.DebugAdapterExecutable(program, ["dap"]);
      },
    }),
  ];
}
