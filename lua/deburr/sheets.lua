-- Shows the server's sheets, such as a run's summary, each in a window of its own.
local server = require('deburr.server')
local sheet_lines = require('deburr.sheet_lines')
local windows = require('deburr.windows')

local M = {}

local NAMESPACE = vim.api.nvim_create_namespace('deburr.sheet')
local KEYS = '<Tab> next, <CR> presses or folds, q closes'

-- By name: `bufnr`, `client_id`, `sheet`, `opened`, and the `targets` that can be pressed.
local views = {}

local function draw(view)
  local texts, marks = {}, {}
  for row, chunks in ipairs(sheet_lines.of(view.sheet, view.opened)) do
    texts[row] = ''
    for _, chunk in ipairs(chunks) do
      local start = #texts[row]
      texts[row] = texts[row] .. chunk[1]
      marks[#marks + 1] = { row = row, start = start, stop = #texts[row], group = chunk[2], target = chunk[3] }
    end
  end
  windows.fill(view.bufnr, texts)
  vim.api.nvim_buf_clear_namespace(view.bufnr, NAMESPACE, 0, -1)
  for _, mark in ipairs(marks) do
    local options = { end_col = mark.stop, hl_group = mark.group }
    vim.api.nvim_buf_set_extmark(view.bufnr, NAMESPACE, mark.row - 1, mark.start, options)
  end
  view.targets = vim.tbl_filter(function(mark)
    return mark.target ~= nil
  end, marks)
end

--- In a window that shows a file, so that the sheet stays.
local function open_place(place)
  local window = vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(one)
    return vim.bo[vim.api.nvim_win_get_buf(one)].buftype == ''
  end)
  vim.api.nvim_set_current_win(window or vim.api.nvim_open_win(0, false, { split = 'above' }))
  vim.cmd('hide edit ' .. vim.fn.fnameescape(vim.uri_to_fname(place.uri)))
  vim.fn.cursor(place.line + 1, 1)
end

local function press(view)
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local mark = vim.iter(view.targets):find(function(one)
    return one.row == row and (one.target.key ~= nil or column < one.stop)
  end)
  local target = mark and mark.target or {}
  if target.key then
    view.opened[target.key] = not target.is_open
    draw(view)
  elseif target.place then
    open_place(target.place)
  elseif target.button then
    local client = vim.lsp.get_client_by_id(view.client_id)
    server.send(client or server.client(), target.button.command, target.button.arguments)
  end
end

local function jump(view, direction)
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local targets = direction > 0 and vim.iter(view.targets) or vim.iter(view.targets):rev()
  local mark = targets:find(function(one)
    return direction * (one.row == row and one.start - column or one.row - row) > 0
  end)
  if mark then
    vim.api.nvim_win_set_cursor(0, { mark.row, mark.start })
  end
end

local function new_view()
  local view = { bufnr = windows.scratch_buffer('deburr'), opened = {} }
  local keys = { ['<CR>'] = { press }, ['<Tab>'] = { jump, 1 }, ['<S-Tab>'] = { jump, -1 } }
  for key, call in pairs(keys) do
    vim.keymap.set('n', key, function()
      call[1](view, call[2])
    end, { buffer = view.bufnr })
  end
  return view
end

local function reveal(view, name)
  local window = vim.fn.bufwinid(view.bufnr)
  if window == -1 then
    local height = math.floor(vim.o.lines * 2 / 3)
    window = windows.open(view.bufnr, ('deburr: %s · %s'):format(name, KEYS), height)
    local options = vim.wo[window][0]
    options.wrap, options.linebreak, options.breakindent, options.number = true, true, true, false
  elseif windows.may_take_focus() then
    vim.api.nvim_set_current_win(window)
  end
  vim.api.nvim_win_set_cursor(window, { 1, 0 })
end

function M.show(_, params, context)
  local view = views[params.name]
  if not (view and vim.api.nvim_buf_is_valid(view.bufnr)) then
    if not params.reveal then
      return
    end
    view = new_view()
    views[params.name] = view
  end
  view.sheet, view.client_id = params.sheet, context.client_id
  draw(view)
  if params.reveal then
    reveal(view, params.name)
  end
end

return M
