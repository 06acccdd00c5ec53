-- Finds the project that a buffer or the current folder belongs to, and starts its server.
local executable = require('deburr.executable')

local M = {}

--- A home folder is not a project, even where it is a repository of dotfiles.
local function unless_home(root)
  return root ~= vim.uv.os_homedir() and root ~= '/' and root or nil
end

local function marked_root(source)
  return vim.fs.root(source, { 'deburr.toml', '.git' })
    or vim.fs.root(source, { 'pyproject.toml', 'setup.py' })
    or vim.fs.root(source, { 'go.work', 'pnpm-workspace.yaml' })
    or vim.fs.root(source, function(name)
      return name == 'package.json' or name == 'go.mod' or name == 'Cargo.toml'
    end)
end

function M.root_of(bufnr)
  local cwd = vim.fn.getcwd()
  local in_cwd = vim.fs.relpath(cwd, vim.api.nvim_buf_get_name(bufnr)) ~= nil
  return unless_home(marked_root(bufnr) or (in_cwd and cwd or nil))
end

--- Neovim itself starts a server only for a source file.
local function start()
  local is_enabled = vim.lsp.is_enabled and vim.lsp.is_enabled('deburr')
  local name = vim.api.nvim_buf_get_name(0)
  local is_folder = vim.fn.isdirectory(name) == 1
  -- Editing one file, such as a commit message, is not opening a project.
  if not is_enabled or not (name == '' or is_folder) then
    return
  end
  local root = unless_home(marked_root(is_folder and name or vim.fn.getcwd()))
  if root and executable.is_present_or_say() then
    local config = vim.tbl_extend('force', vim.lsp.config.deburr, { root_dir = root })
    vim.lsp.start(config, { attach = false })
  end
end

--- A manifest or a document with findings needs the server for its hover and its code actions.
local function attach_if_reported(event)
  for _, client in ipairs(vim.lsp.get_clients({ name = 'deburr' })) do
    local namespace = vim.lsp.diagnostic.get_namespace(client.id)
    local is_shown = vim.fn.bufwinid(event.buf) ~= -1
    local is_reported = is_shown and #vim.diagnostic.get(event.buf, { namespace = namespace }) > 0
    if is_reported and not client.attached_buffers[event.buf] then
      vim.lsp.buf_attach_client(event.buf, client.id)
    end
  end
end

function M.follow()
  local group = vim.api.nvim_create_augroup('deburr.project', {})
  local start_soon = vim.schedule_wrap(start)
  vim.api.nvim_create_autocmd({ 'VimEnter', 'DirChanged' }, { group = group, callback = start_soon })
  local events = { 'BufWinEnter', 'DiagnosticChanged' }
  vim.api.nvim_create_autocmd(events, { group = group, callback = attach_if_reported })
  if vim.v.vim_did_enter == 1 then
    start_soon()
  end
end

return M
