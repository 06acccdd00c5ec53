-- Neovim 0.11 or later finds this file when the repository is on the runtimepath.
-- Turn it on with `vim.lsp.enable('deburr')`.

local buffers = require('deburr.buffers')
local dialogs = require('deburr.dialogs')
local executable = require('deburr.executable')

local function project_of(bufnr)
  local root = vim.fs.root(bufnr, { 'deburr.toml', '.git' })
    or vim.fs.root(bufnr, { 'pyproject.toml', 'setup.py' })
    or vim.fs.root(bufnr, { 'go.work', 'pnpm-workspace.yaml' })
    or vim.fs.root(bufnr, function(name)
      return name == 'package.json' or name == 'go.mod' or name == 'Cargo.toml'
    end)
  local cwd = vim.fn.getcwd()
  local in_cwd = vim.fs.relpath(cwd, vim.api.nvim_buf_get_name(bufnr)) ~= nil
  root = root or (in_cwd and cwd or nil)
  -- A home folder is not a project, even where it is a repository of dotfiles.
  return root ~= vim.uv.os_homedir() and root ~= '/' and root or nil
end

local function find_root(bufnr, on_dir)
  if executable.is_missing() then
    vim.notify_once('deburr: its server is missing; run :Deburr install', vim.log.levels.WARN)
  elseif vim.api.nvim_buf_get_name(bufnr) ~= '' then
    -- All buffers without a name share one URI, so no server can tell them apart.
    on_dir(project_of(bufnr))
  end
end

-- `plugin/` is not read if the runtimepath is set after start-up.
require('deburr.command').create()

return {
  cmd = executable.command(),
  filetypes = {
    'python',
    'javascript',
    'javascriptreact',
    'typescript',
    'typescriptreact',
    'vue',
    'svelte',
    'go',
    'rust',
    'java',
    'kotlin',
    'cs',
    'c',
    'cpp',
    'ruby',
    'php',
    'swift',
    'scala',
    'lua',
    'sh',
    'bash',
  },
  root_dir = find_root,
  init_options = {
    announceWrites = true,
    announceStatus = true,
    dialogs = true,
    summaryHint = ':Deburr diff shows the changes, and :Deburr undo takes them back.',
  },
  handlers = {
    ['workspace/applyEdit'] = buffers.apply_edit,
    ['window/showMessage'] = dialogs.show_message,
    ['deburr/filesChanged'] = buffers.reload_saved,
    ['deburr/input'] = dialogs.input,
    ['deburr/showChanges'] = dialogs.show_changes,
    ['deburr/status'] = require('deburr.status').remember,
  },
}
