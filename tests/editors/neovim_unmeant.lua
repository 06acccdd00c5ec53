-- Run by test_neovim.py, in the second project of support/scenario.py.
local user = dofile(arg[1] .. '/tests/editors/user.lua')
local on_disk, wait_for_text = user.on_disk, user.wait_for_text

-- The fix on save takes the old import, and leaves the one that was just typed.
local main = user.open('main.py')
user.diagnostic(main, 'unused-import')
user.diagnostic(vim.fn.bufadd('latin.py'), 'unused-import')
user.keys('Oimport glob<Esc>')
vim.lsp.buf.code_action({ context = { only = { 'source.fixAll.deburr' } }, apply = true })
wait_for_text(main, 'import csv', false)
assert(user.has(main, 'import glob'))
vim.cmd('silent write')

-- An ignore comment does not part a continued line.
vim.ui.input = function(_, answer)
  answer('wanted')
end
local joined = user.open('joined.py')
user.act('unused-import', 'Ignore unused-import')
wait_for_text(joined, '# deburr: ignore[unused-import] wanted\nfrom os import sep, \\\n', true)
vim.cmd('silent write')

-- Each of two previews applies its own fix.
local function preview(name)
  vim.cmd('topleft split ' .. name)
  local bufnr = vim.api.nvim_get_current_buf()
  user.act('complexity', 'Fix complexity')
  user.wait_for('the preview', function()
    return vim.bo.filetype == 'diff'
  end)
  return bufnr, vim.api.nvim_get_current_win()
end
local first, first_preview = preview('first.py')
local second, second_preview = preview('second.py')
vim.api.nvim_set_current_win(first_preview)
user.keys('<CR>')
wait_for_text(first, 'if a and b', true)
vim.api.nvim_set_current_win(second_preview)
user.keys('q')
assert(not user.has(second, 'if a and b'))
vim.cmd('silent wall | silent only')

-- A cancel takes the edit out of a buffer that was typed in, too.
vim.fn.writefile({}, '../hang')
local slow = user.open('api/slow.py')
user.answer = 'Trust and run'
local goal = 'Deburr goal no unused imports and no dead code in api/'
vim.cmd(goal)
user.wait_for_notice('in api (proof: a scan)')
user.wait_for('the check', function()
  return vim.uv.fs_stat('../hung') ~= nil
end)
wait_for_text(slow, 'import json', false)
user.keys('Goprint(3)<Esc>')
vim.cmd('Deburr cancel')
wait_for_text(slow, 'import json', true)
user.wait_for_notice('cancelled')
assert(user.has(slow, 'print(3)'))
vim.cmd('silent write!')
vim.fn.delete('../hang')

-- After a goal that changed nothing, an undo asks.
vim.cmd(goal)
user.wait_for_sheet('Fixed 1 finding')
user.keys('q')
assert(not on_disk('api/slow.py', 'json') and on_disk('main.py', 'import glob'))
vim.cmd(goal)
user.wait_for_notice('met')
user.answer = 'Undo'
vim.cmd('Deburr undo')
wait_for_text(slow, 'import json', true)
assert(user.prompts[#user.prompts]:find('earlier run'), vim.inspect(user.prompts))

-- A cluster leaves out the file that is not UTF-8.
user.open('main.py')
user.act('unused-import', 'Fix cluster')
user.wait_for_notice('latin.py')
wait_for_text(main, 'import glob', false)
vim.cmd('silent wall')
io.write('finished\n')
