-- The queue, in the quickfix list.
local server = require('deburr.server')

local M = {}

local TYPES = { 'N', 'I', 'W', 'W' }

local function items_of(clusters)
  local items = {}
  for _, cluster in ipairs(clusters) do
    for _, finding in ipairs(cluster.findings) do
      items[#items + 1] = {
        filename = vim.uri_to_fname(finding.uri),
        lnum = finding.position.line + 1,
        -- Neovim and the server agree on UTF-8, so this counts bytes.
        col = finding.position.character + 1,
        type = TYPES[finding.tier],
        text = ('T%d %s: %s'):format(finding.tier, finding.detector, finding.message),
      }
    end
  end
  return items
end

local function fill_then(command)
  server.run('queue', {}, function(clusters)
    local items = items_of(clusters)
    local ours = vim.fn.getqflist({ title = 0 }).title == 'deburr queue'
    vim.fn.setqflist({}, ours and 'r' or ' ', { title = 'deburr queue', items = items })
    if #items == 0 then
      vim.notify('deburr: nothing to fix')
    else
      vim.cmd(command)
    end
  end)
end

function M.open()
  fill_then('botright copen')
end

function M.go_to_first()
  fill_then('cfirst')
end

return M
