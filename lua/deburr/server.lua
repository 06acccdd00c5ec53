-- Sends commands to the server of the current buffer's project.
local M = {}

--- From a buffer that has none, such as the quickfix list, the one for the current folder.
function M.client()
  local clients = vim.lsp.get_clients({ name = 'deburr' })
  local own = vim.lsp.get_clients({ name = 'deburr', bufnr = 0 })[1]
  local of_cwd = vim.iter(clients):find(function(client)
    return client.root_dir ~= nil and vim.fs.relpath(client.root_dir, vim.fn.getcwd()) ~= nil
  end)
  return own or of_cwd or clients[1]
end

--- `on_answer` is not called after a failure, of which the user has been told.
function M.send(client, command, arguments, on_answer)
  if not client then
    local remedy = 'open a source file first, or see :checkhealth deburr'
    vim.notify('deburr: the server is not running; ' .. remedy, vim.log.levels.WARN)
    return
  end
  local params = { command = command, arguments = arguments or {} }
  client:request('workspace/executeCommand', params, function(failure, answer)
    if failure then
      vim.notify('deburr: ' .. failure.message, vim.log.levels.ERROR)
    elseif on_answer and not (type(answer) == 'table' and answer.error) then
      on_answer(answer, client)
    end
  end)
end

function M.run(command, arguments, on_answer)
  M.send(M.client(), 'deburr.' .. command, arguments, on_answer)
end

return M
