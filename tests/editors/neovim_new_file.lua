-- Run by test_neovim.py, with a model whose fix creates a file.
local user = dofile(arg[1] .. '/tests/editors/user.lua')

local main = user.open('main.py')
user.act('complexity', 'Fix cluster')
user.wait_for('the preview', function()
  return vim.bo.filetype == 'diff' and user.has(0, '+def is_top')
end)
user.keys('<CR>')
user.wait_for_notice('edited 2 buffers; :wall saves them')
user.wait_for('a clean file', function()
  return user.has(main, 'is_top') and #vim.diagnostic.get() == 0
end)
vim.cmd('silent wall')
io.write('finished\n')
