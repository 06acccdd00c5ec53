-- Neovim 0.11 or later finds this file when the repository is on the runtimepath.
-- Turn it on with `vim.lsp.enable('deburr')`.

local buffers = require('deburr.buffers')
local dialogs = require('deburr.dialogs')
local executable = require('deburr.executable')
local project = require('deburr.project')

local function find_root(bufnr, on_dir)
  -- All buffers without a name share one URI, so no server can tell them apart.
  if executable.is_present_or_say() and vim.api.nvim_buf_get_name(bufnr) ~= '' then
    on_dir(project.root_of(bufnr))
  end
end

-- `plugin/` is not read if the runtimepath is set after start-up.
require('deburr.command').create()
project.follow()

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
    sheets = true,
    summaryHint = ':Deburr summary shows the changes, and :Deburr undo takes them back.',
    -- The server's advice names these in place of shell commands and environment variables.
    names = {
      setKey = ':Deburr key',
      model = 'init_options.model.name',
      smallModel = 'init_options.model.smallName',
      baseUrl = 'init_options.model.baseUrl',
      trust = ':Deburr trust',
      forget = ':Deburr forget',
      undo = ':Deburr undo',
      summary = ':Deburr summary',
      reopen = ':Deburr reopen',
      resumeLoops = ':Deburr resume',
      log = ':checkhealth vim.lsp for the log',
    },
  },
  on_init = require('deburr.key').hand_to,
  handlers = {
    ['workspace/applyEdit'] = buffers.apply_edit,
    ['window/showMessage'] = dialogs.show_message,
    ['deburr/filesChanged'] = buffers.reload_saved,
    ['deburr/input'] = dialogs.input,
    ['deburr/showChanges'] = dialogs.show_changes,
    ['deburr/showSheet'] = require('deburr.sheets').show,
    ['deburr/status'] = require('deburr.status').remember,
  },
}
