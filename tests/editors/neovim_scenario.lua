-- Run by test_neovim.py, in the project of support/scenario.py.
local user = dofile(arg[1] .. '/tests/editors/user.lua')
local on_disk, wait_for_text = user.on_disk, user.wait_for_text

local function preview_the_model()
  user.act('complexity', 'Fix cluster: 1 complexity finding in this file, with Claude')
  user.wait_for('the preview', function()
    return vim.bo.filetype == 'diff'
  end)
  assert(user.has(0, '+    if a and b') and user.has(0, '-        if b:'))
end

-- Squiggles while typing, in another file too.
local notes = user.open('notes.py')
user.keys('Oimport os  # never saved<Esc>')
assert(vim.startswith(user.diagnostic(notes, 'unused-import').message, 'T1 · impact '))
local main = user.open('main.py')
user.keys('Gdd')
user.diagnostic(vim.fn.bufadd('tools.py'), 'dead-code')

-- Fix cluster, mechanically.
local tools = user.open('tools.py')
user.act('dead-code', 'Fix cluster: 2 dead-code findings')
wait_for_text(tools, 'def shout', false)
assert(not user.has(main, 'shout') and on_disk('tools.py', 'def shout'))

-- Through the model. Typing during the preview wins, even before the server has heard of it.
local grades = user.open('grades.py')
preview_the_model()
vim.api.nvim_buf_set_lines(grades, -1, -1, false, { '# typed meanwhile' })
user.keys('<CR>')
user.wait_for_notice('has changed since the fix')
assert(user.has(grades, 'if b > c:'))
user.keys('u')
preview_the_model()
user.keys('<CR>')
wait_for_text(grades, 'if a and b', true)
user.keys('u')
assert(user.has(grades, 'if b > c:') and not vim.bo[grades].modified)

for _, name in ipairs({ 'main.py', 'tools.py' }) do
  user.open(name)
  vim.cmd('silent write')
end

-- A goal that is cancelled.
user.answer = 'Trust and run'
vim.cmd('Deburr goal')
user.wait_for('the check', function()
  return vim.uv.fs_stat('../hung') ~= nil
end)
user.wait_for('the turn in the statusline', function()
  local line = require('deburr').statusline()
  return line:find('^deburr [%d.]+ · strict [%d.]+ · turn 1, %d+ left, 0 tokens') ~= nil
end)
vim.cmd('Deburr cancel')
user.wait_for_notice('cancelled')
assert(on_disk('tools.py', 'import json'))
wait_for_text(tools, 'import json', true)
vim.fn.delete('../hang')

-- One that runs to its end, and is undone.
vim.cmd('Deburr goal')
user.wait_for_sheet('Fixed 3 findings')
user.keys('q')
assert(#user.prompts == 1 and user.prompts[1]:find('Claude'), vim.inspect(user.prompts))
wait_for_text(tools, 'import json', false)
wait_for_text(grades, 'if a and b', true)
vim.cmd('Deburr diff')
user.wait_for('the diff', function()
  return vim.bo.filetype == 'diff' and user.has(0, '-import json')
end)
user.keys('q')
vim.cmd('Deburr undo')
wait_for_text(tools, 'import json', true)
wait_for_text(grades, 'if b > c:', true)
assert(vim.bo[notes].modified and user.has(notes, '# never saved'))

-- The queue, the status, completion and health.
user.diagnostic(tools, 'unused-import')
vim.cmd('Deburr queue')
user.wait_for('the queue', function()
  return vim.bo.filetype == 'qf'
end)
assert(#vim.fn.getqflist() == 4, vim.inspect(vim.fn.getqflist()))
vim.cmd('Deburr next')
user.wait_for('the first finding', function()
  return vim.startswith(vim.api.nvim_get_current_line(), 'import ')
end)
vim.cmd('Deburr status')
user.wait_for_notice('3 open findings')
assert(vim.deep_equal(vim.fn.getcompletion('Deburr l', 'cmdline'), { 'loop', 'loops' }))
vim.cmd('silent checkhealth deburr')
user.wait_for('the health report', function()
  return user.has(0, '3 open findings')
end)
assert(not user.has(0, 'ERROR'))
io.write('finished\n')
