-- Neovim 0.11 or later finds this file when the repository is on the runtimepath.
-- Turn it on with `vim.lsp.enable('deburr')`.

local commands = {
  goal = 'deburr.runGoal',
  cancel = 'deburr.cancelGoal',
  undo = 'deburr.undoGoal',
}

local function add_user_command(client, bufnr)
  vim.api.nvim_buf_create_user_command(bufnr, 'Deburr', function(call)
    local command = commands[call.args]
    if not command then
      vim.notify('deburr: choose goal, cancel or undo', vim.log.levels.ERROR)
      return
    end
    client:exec_cmd({ title = call.args, command = command }, { bufnr = bufnr })
  end, {
    nargs = 1,
    desc = 'Run, cancel or undo a deburr goal',
    complete = function()
      return vim.tbl_keys(commands)
    end,
  })
end

-- Neovim does not notice by itself that a goal has written a file.
local function reload_saved_buffers(_, _, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  for bufnr in pairs(client and client.attached_buffers or {}) do
    local exists = vim.uv.fs_stat(vim.api.nvim_buf_get_name(bufnr)) ~= nil
    if exists and not vim.bo[bufnr].modified then
      vim.cmd.checktime(tostring(bufnr))
    end
  end
end

local function find_root(bufnr, on_dir)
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
  on_dir(root ~= vim.uv.os_homedir() and root ~= '/' and root or nil)
end

return {
  cmd = { 'deburr', 'server' },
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
  },
  root_dir = find_root,
  init_options = { announceWrites = true },
  handlers = { ['deburr/filesChanged'] = reload_saved_buffers },
  on_attach = add_user_command,
}
