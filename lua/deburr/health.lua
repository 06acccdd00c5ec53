-- `:checkhealth deburr`
local M = {}

local health = vim.health

local function check_executable()
  local command = vim.lsp.config.deburr.cmd
  if require('deburr.executable').is_missing() then
    health.error('the server is missing', 'Run :Deburr install, or put `deburr` on PATH.')
  elseif type(command) == 'table' then
    local result = vim.system({ command[1], '--version' }, { text = true }):wait()
    local report = result.code == 0 and health.ok or health.error
    report(('%s: %s'):format(vim.fn.exepath(command[1]), vim.trim(result.stdout .. result.stderr)))
  end
end

local function check_client(client)
  local answer = client:request_sync('workspace/executeCommand', { command = 'deburr.status' }, 5000)
  if not (answer and answer.result) then
    health.error('the server does not answer', 'See ' .. vim.lsp.log.get_filename())
    return
  end
  for _, folder in ipairs(answer.result) do
    local report = folder.fault == '' and health.ok or health.error
    report(require('deburr.status').describe(folder))
  end
end

function M.check()
  health.start('deburr')
  if vim.fn.has('nvim-0.11') == 0 then
    health.error('deburr needs Neovim 0.11 or later')
    return
  end
  check_executable()
  local clients = vim.lsp.get_clients({ name = 'deburr' })
  if #clients == 0 then
    health.warn('no server is running', "Call vim.lsp.enable('deburr'), and open a source file.")
  end
  vim.iter(clients):each(check_client)
  if require('deburr.key').is_set() or vim.env.ANTHROPIC_API_KEY or vim.env.ANTHROPIC_AUTH_TOKEN then
    health.ok('a key for Claude is set')
  else
    health.info('no key for Claude is set, so only mechanical fixes are made; :Deburr key sets one')
  end
end

return M
