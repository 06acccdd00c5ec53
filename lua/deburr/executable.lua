-- Finds the server, or installs it from this repository. It never looks in the edited project.
local M = {}

local REPOSITORY = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h:h')
local ENVIRONMENT = vim.fs.joinpath(vim.fn.stdpath('data'), 'deburr')
local PROGRAMS = vim.fn.has('win32') == 1 and 'Scripts' or 'bin'
local PYTHONS = { 'python3', 'python', 'python3.14', 'python3.13', 'python3.12', 'python3.11' }

local function is_program(name)
  return vim.fn.executable(name) == 1
end

local function find()
  return vim.iter({
    'deburr',
    vim.fs.joinpath(ENVIRONMENT, PROGRAMS, 'deburr'),
    vim.fs.joinpath(REPOSITORY, '.venv', PROGRAMS, 'deburr'),
  }):find(is_program)
end

local function start_once_found(dispatchers)
  return vim.lsp.rpc.start({ find(), 'server' }, dispatchers)
end

--- Neovim silently skips a config whose program is missing, but not one that has a function.
function M.command()
  local found = find()
  return found and { found, 'server' } or start_once_found
end

--- The user's own config may have given another command.
function M.is_missing()
  local command = vim.lsp.config.deburr.cmd
  if command == start_once_found then
    return find() == nil
  end
  return type(command) == 'table' and not is_program(command[1])
end

function M.is_present_or_say()
  if M.is_missing() then
    vim.notify_once('deburr: its server is missing; run :Deburr install', vim.log.levels.WARN)
  end
  return not M.is_missing()
end

local function is_new_enough(python)
  local test = 'import sys; sys.exit(sys.version_info < (3, 11))'
  return is_program(python) and vim.system({ python, '-I', '-c', test }):wait().code == 0
end

local function run(command, on_success)
  local function ended(result)
    if result.code == 0 then
      on_success()
    else
      local remedy = 'If a download failed, check your connection. :Deburr install tries again.'
      local text = ('deburr was not installed:\n%s%s%s'):format(result.stdout, result.stderr, remedy)
      vim.notify(text, vim.log.levels.ERROR)
    end
  end
  vim.system(command, { text = true }, vim.schedule_wrap(ended))
end

function M.install()
  local python = vim.iter(PYTHONS):find(is_new_enough)
  if not python then
    vim.notify('deburr needs Python 3.11 or later; install it, then run :Deburr install', vim.log.levels.ERROR)
    return
  end
  vim.notify('deburr: installing into ' .. ENVIRONMENT)
  run({ python, '-I', '-m', 'venv', '--clear', ENVIRONMENT }, function()
    local own = vim.fs.joinpath(ENVIRONMENT, PROGRAMS, 'python')
    run({ own, '-I', '-m', 'pip', 'install', '--quiet', '--no-input', REPOSITORY }, function()
      vim.lsp.config('deburr', { cmd = M.command() })
      vim.lsp.enable('deburr')
      vim.notify('deburr: installed')
    end)
  end)
end

return M
