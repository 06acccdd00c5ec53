-- The scores and the running goal, as the server last gave them.
local M = {}

local by_client = {}

function M.remember(_, params, context)
  by_client[context.client_id] = params.folders[1]
  vim.api.nvim_exec_autocmds('User', { pattern = 'DeburrStatus', modeline = false })
  vim.cmd('redrawstatus!')
end

local function scores(folder)
  if folder.fault ~= '' then
    return 'error'
  elseif type(folder.score) ~= 'table' then
    return 'scanning'
  end
  return ('%g · strict %g'):format(folder.score.lenient, folder.score.strict)
end

local function summary(folder)
  local activity = folder.activity ~= '' and ' · ' .. folder.activity or ''
  return 'deburr ' .. scores(folder) .. activity
end

function M.line()
  local client = require('deburr.server').client()
  local folder = client and by_client[client.id]
  return folder and summary(folder) or ''
end

function M.describe(folder)
  local found = type(folder.findings) == 'number' and ('%d open findings'):format(folder.findings)
  local state = folder.fault ~= '' and folder.fault or found or 'no findings yet'
  local lines = { ('%s · %s: %s'):format(summary(folder), folder.name, state) }
  if folder.bugs > 0 then
    lines[#lines + 1] = ('Probable bugs: %d. :Deburr queue lists them first.'):format(folder.bugs)
  end
  if folder.withheld > 0 then
    local why = 'The diagnostics leave out %d until their file is open: see the setting maxUnopened.'
    lines[#lines + 1] = why:format(folder.withheld)
  end
  return table.concat(lines, '\n')
end

return M
