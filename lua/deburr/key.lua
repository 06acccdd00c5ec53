-- The API key that the user has typed in. It is kept in memory only.
local server = require('deburr.server')

local M = {}

local key

function M.is_set()
  return key ~= nil
end

function M.hand_to(client)
  if key then
    server.send(client, 'deburr.setKey', { key })
  end
end

function M.ask()
  local typed = vim.trim(vim.fn.inputsecret('Anthropic API key: '))
  if typed == '' then
    vim.notify('deburr: no key was entered, so nothing has changed; :Deburr key asks again')
    return
  end
  key = typed
  vim.iter(vim.lsp.get_clients({ name = 'deburr' })):each(M.hand_to)
  vim.notify('deburr: the key is set until Neovim exits')
end

return M
