-- What the server shows to the user, and asks.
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
  local bufnr = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, false, vim.split(params.diff, '\n', { trimempty = true }))
  vim.bo[bufnr].filetype = 'diff'
  vim.bo[bufnr].modifiable = false
  vim.bo[bufnr].bufhidden = 'wipe'
  vim.b[bufnr].deburr_asks = params.ask
  -- Don't take focus while the user is typing, or is about to answer another preview.
  local enter = vim.api.nvim_get_mode().mode == 'n' and not vim.b.deburr_asks
  local window = vim.api.nvim_open_win(bufnr, enter, { split = 'below', win = -1 })
  local keys = params.ask and '<CR> applies, q discards' or 'q closes'
  vim.wo[window][0].winbar = params.title:gsub('%%', '%%%%') .. ' · ' .. keys
  vim.keymap.set('n', 'q', '<Cmd>bwipeout<CR>', { buffer = bufnr, nowait = true })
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
