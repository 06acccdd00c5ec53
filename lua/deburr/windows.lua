-- The read-only windows in which deburr shows a diff or a sheet.
local M = {}

function M.scratch_buffer(filetype)
  local bufnr = vim.api.nvim_create_buf(false, true)
  vim.bo[bufnr].filetype = filetype
  vim.bo[bufnr].modifiable = false
  vim.bo[bufnr].bufhidden = 'wipe'
  vim.keymap.set('n', 'q', '<Cmd>bwipeout<CR>', { buffer = bufnr, nowait = true })
  return bufnr
end

function M.fill(bufnr, lines)
  vim.bo[bufnr].modifiable = true
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, false, lines)
  vim.bo[bufnr].modifiable = false
end

--- Not while the user is typing, or is about to answer a preview.
function M.may_take_focus()
  return vim.api.nvim_get_mode().mode == 'n' and not vim.b.deburr_asks
end

function M.open(bufnr, heading, height)
  local config = { split = 'below', win = -1, height = height }
  local window = vim.api.nvim_open_win(bufnr, M.may_take_focus(), config)
  vim.wo[window][0].winbar = heading:gsub('%%', '%%%%') .. '%<'
  return window
end

return M
