-- Run by test_neovim.py, in a TypeScript project with a dead feature, from a folder inside it.
vim.opt.runtimepath:prepend(arg[1])
vim.lsp.enable('deburr')

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 20), 'timed out waiting for ' .. what)
end

vim.lsp.handlers['window/showMessageRequest'] = function(_, question)
  assert(question.message:find('src/old/page.tsx, src/old/title.ts', 1, true), question.message)
  return question.actions[1]
end

vim.cmd.edit('page.tsx')
wait_for('a diagnostic', function()
  local first = vim.diagnostic.get(0)[1]
  return first and first.code == 'orphan-file'
end)
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return vim.startswith(action.title, 'Remove dead feature')
  end,
})
local done = false
vim.api.nvim_create_autocmd('LspProgress', {
  pattern = 'end',
  callback = function()
    done = true
  end,
})
wait_for('the removal', function()
  return done
end)
io.write('finished\n')
