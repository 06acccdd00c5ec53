-- Run by test_neovim.py, where there is no server.
local user = dofile(arg[1] .. '/tests/editors/user.lua')

local main = user.open('main.py')
user.wait_for_notice('run :Deburr install')
vim.cmd('Deburr install')
user.wait_for_notice('deburr: installed', 600)
user.diagnostic(main, 'dead-code')
vim.cmd('silent checkhealth deburr')
user.wait_for('the health report', function()
  return user.has(0, 'open findings')
end)
assert(user.has(0, vim.fn.stdpath('data')) and not user.has(0, 'ERROR'))
io.write('finished\n')
