-- What the server shows to the user, and asks.
local windows = require('deburr.windows')

local M = {}

local LEVELS = { vim.log.levels.ERROR, vim.log.levels.WARN }

--- Neovim answers a request with what its handler returns, and runs that in a coroutine.
local function await(start)
  local handler = coroutine.running()
  start(vim.schedule_wrap(function(answer)
    coroutine.resume(handler, answer)
  end))
  return coroutine.yield()
end

function M.show_message(_, params)
  vim.notify(params.message, LEVELS[params.type] or vim.log.levels.INFO)
end

function M.input(_, params)
  return await(function(answer)
    vim.ui.input({ prompt = params.prompt .. ' ' }, answer)
  end) or vim.NIL
end

local function open_diff(params)
  local bufnr = windows.scratch_buffer('diff')
  windows.fill(bufnr, vim.split(params.diff, '\n', { trimempty = true }))
  -- The keys come first, since a narrow window cuts off the rest.
  local keys = params.ask and '<CR> applies, q discards' or 'q closes'
  windows.open(bufnr, keys .. ' · ' .. params.title)
  vim.b[bufnr].deburr_asks = params.ask
  return bufnr
end

function M.show_changes(_, params)
  local bufnr = open_diff(params)
  if not params.ask then
    return vim.NIL
  end
  local choice = vim.NIL
  vim.keymap.set('n', '<CR>', function()
    choice = 'apply'
    vim.cmd.bwipeout()
  end, { buffer = bufnr })
  await(function(closed)
    vim.api.nvim_create_autocmd('BufWipeout', { buffer = bufnr, callback = closed })
  end)
  return choice
end

return M
