-- Run by test_neovim.py, in a project that has a dead chain across main.py and tools.py.
vim.opt.runtimepath:prepend(arg[1])
vim.lsp.enable('deburr')

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 20), 'timed out waiting for ' .. what)
end

local function text(bufnr)
  return table.concat(vim.api.nvim_buf_get_lines(bufnr, 0, -1, false), '\n')
end

local function has(bufnr, word)
  return text(bufnr):find(word, 1, true) ~= nil
end

vim.cmd.edit('main.py')
local main = vim.api.nvim_get_current_buf()
wait_for('a diagnostic', function()
  return #vim.diagnostic.get(main) == 1
end)
local diagnostic = vim.diagnostic.get(main)[1]
assert(diagnostic.source == 'deburr' and diagnostic.code == 'dead-code', vim.inspect(diagnostic))
assert(vim.startswith(diagnostic.message, 'T2 · impact '), diagnostic.message)

vim.api.nvim_win_set_cursor(0, { diagnostic.lnum + 1, diagnostic.col })
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return vim.startswith(action.title, 'Fix cluster')
  end,
})
wait_for('the fix', function()
  return not has(main, 'def unused') and #vim.diagnostic.get(main) == 0
end)
local tools = vim.fn.bufnr('tools.py')
assert(not has(tools, 'shout') and has(tools, 'import string'), text(tools))

vim.cmd('silent wall')
vim.cmd('Deburr goal')
wait_for('the goal, and the reload', function()
  return not has(tools, 'import string') and #vim.diagnostic.get(tools) == 0
end)
vim.cmd('Deburr undo')
wait_for('the undo', function()
  return has(tools, 'import string') and #vim.diagnostic.get(tools) == 1
end)
io.write('finished\n')
