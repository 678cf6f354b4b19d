// Starts `pwadvise --lsp`, which does all the work.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @param {vscode.FileSystemWatcher} watcher */
async function start(watcher) {
  const settings = vscode.workspace.getConfiguration("pwadvise");
  client = new LanguageClient(
    "pwadvise",
    "pwadvise",
    { command: settings.get("path"), args: ["--lsp", ...settings.get("arguments")] },
    {
      documentSelector: ["c", "cpp"].flatMap((language) =>
        ["file", "untitled"].map((scheme) => ({ language, scheme })),
      ),
      synchronize: { fileEvents: watcher },
    },
  );
  await client.start();
}

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

/** @param {vscode.ExtensionContext} context */
async function activate(context) {
  const watcher = vscode.workspace.createFileSystemWatcher(
    "**/{.pwadvise.yaml,compile_commands.json}",
  );
  const restart = () => deactivate().then(() => start(watcher));
  context.subscriptions.push(
    watcher,
    vscode.commands.registerCommand("pwadvise.restart", restart),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration("pwadvise") && restart(),
    ),
  );
  await start(watcher);
}

module.exports = { activate, deactivate };
