-- What the Neovim scripts do as a user. `arg[1]` is the repository.
vim.opt.runtimepath:prepend(arg[1])
vim.lsp.enable('deburr')

local M = { notices = {}, prompts = {}, answer = nil }

vim.notify = function(text)
  table.insert(M.notices, text)
end

vim.ui.select = function(items, options, choose)
  table.insert(M.prompts, options.prompt)
  choose(vim.iter(items):find(function(item)
    return options.format_item(item):find(M.answer, 1, true) ~= nil
  end))
end

function M.wait_for(what, condition, seconds)
  local happened = vim.wait((seconds or 120) * 1000, condition, 20)
  assert(happened, ('timed out waiting for %s\n%s'):format(what, vim.inspect(M.notices)))
end

function M.wait_for_notice(words, seconds)
  M.wait_for(words, function()
    return table.concat(M.notices, '\n'):find(words, 1, true) ~= nil
  end, seconds)
  M.notices = {}
end

function M.has(bufnr, words)
  local lines = vim.api.nvim_buf_get_lines(bufnr, 0, -1, false)
  return table.concat(lines, '\n'):find(words, 1, true) ~= nil
end

function M.on_disk(name, words)
  return table.concat(vim.fn.readfile(name), '\n'):find(words, 1, true) ~= nil
end

function M.wait_for_text(bufnr, words, present)
  M.wait_for(words, function()
    return M.has(bufnr, words) == present
  end)
end

function M.wait_for_sheet(words)
  M.wait_for(words, function()
    return vim.bo.filetype == 'deburr' and M.has(0, words)
  end)
  return vim.api.nvim_get_current_buf()
end

--- Presses the first such button below a heading of the current sheet.
function M.press(heading, button)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search('\\V' .. heading, 'cW') > 0, heading)
  assert(vim.fn.search('\\V[' .. button, 'W') > 0, button)
  M.keys('<CR>')
end

function M.open(name)
  vim.cmd.edit(name)
  return vim.api.nvim_get_current_buf()
end

function M.keys(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'tx', false)
end

function M.diagnostic(bufnr, code)
  local function find()
    return vim.iter(vim.diagnostic.get(bufnr)):find(function(found)
      return found.code == code
    end)
  end
  M.wait_for(code, function()
    return find() ~= nil
  end)
  return find()
end

--- Chooses from the code actions at a diagnostic of the current buffer.
function M.act(code, title)
  M.wait_for('the server', function()
    return #vim.lsp.get_clients({ name = 'deburr', bufnr = 0 }) == 1
  end)
  local found = M.diagnostic(0, code)
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return vim.startswith(action.title, title)
    end,
  })
end

return M
