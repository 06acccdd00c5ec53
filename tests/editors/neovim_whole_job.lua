-- Run by test_neovim.py, in the project `WHOLE_JOB` of support/scenario.py.
vim.env.ANTHROPIC_API_KEY = nil
local user = dofile(arg[1] .. '/tests/editors/user.lua')
local on_disk, wait_for_text = user.on_disk, user.wait_for_text

-- The server starts with no file open, and a manifest's finding has its hover.
vim.api.nvim_exec_autocmds('VimEnter', {})
user.wait_for('the score', function()
  return require('deburr').statusline():find('strict') ~= nil
end)
local manifest = user.open('requirements.txt')
user.wait_for('the server', function()
  return #vim.lsp.get_clients({ name = 'deburr', bufnr = manifest }) == 1
end)
local position = vim.lsp.util.make_position_params(0, 'utf-8')
local _, hover = next(vim.lsp.buf_request_sync(manifest, 'textDocument/hover', position, 60000))
assert(hover.result.contents.value:find('Why it matters'))

-- With no key, a goal offers the project's tests, and ends in a summary.
user.answer = 'Run with this check'
vim.cmd('Deburr goal')
local summary = user.wait_for_sheet('Checks that passed: `pytest -q`')
assert(user.has(summary, 'Score: from') and user.has(summary, 'use :Deburr key'))
assert(not on_disk('main.py', 'spare') and not on_disk('main.py', 'json'))

user.press('`spare`', 'Drop]')
wait_for_text(summary, 'Dropped 1 fix', true)
assert(on_disk('main.py', 'def spare') and not on_disk('main.py', 'json'))

user.press('commented-out block', 'Yes')
wait_for_text(summary, 'your decision', true)
wait_for_text(summary, 'commented-out block?', false)
assert(not on_disk('main.py', 'compute') and on_disk('main.py', 'def spare'))
user.press('`json`', 'Open')
assert(vim.fn.expand('%:t') == 'main.py')

-- The probable bug heads the queue, and the model fixes it once there is a key.
vim.cmd('Deburr next')
user.wait_for('the bug', function()
  return vim.fn.expand('%:t') == 'store.py'
end)
assert(vim.startswith(vim.fn.getqflist()[1].text, 'BUG swallowed-error 1/1 · Claude'))
local store = vim.api.nvim_get_current_buf()
vim.fn.inputsecret = function()
  return 'a-dummy-typed-in'
end
vim.cmd('Deburr key')
user.act('swallowed-error', 'Fix swallowed-error')
user.wait_for('the preview', function()
  return vim.bo.filetype == 'diff'
end)
user.keys('<CR>')
user.wait_for_notice('fixed 1 finding in store.py')
vim.api.nvim_buf_call(store, function()
  vim.cmd('silent write')
end)

user.answer = 'spare'
vim.cmd('Deburr reopen')
user.diagnostic(vim.fn.bufadd('main.py'), 'dead-code')

vim.api.nvim_set_current_win(vim.fn.bufwinid(summary))
user.press('Score', 'Undo the run')
wait_for_text(summary, 'Undone', true)

-- A loop takes its interval in words, and is labelled by its scope.
user.answer = 'Run without Claude'
vim.cmd('Deburr loop every 15 min tests')
user.wait_for_notice('every 15 minutes')
user.answer = 'tests · no model · next'
vim.cmd('Deburr loops')
user.wait_for_notice('the loop has ended')
io.write('finished\n')
