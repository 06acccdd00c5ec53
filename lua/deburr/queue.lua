-- The queue, in the quickfix list.
local server = require('deburr.server')

local M = {}

local FIXERS = { deburr = 'auto', ['a goal'] = 'goal', Claude = 'Claude', ['your answer'] = 'ask', you = 'you' }

local function items_of(clusters)
  local items = {}
  for _, cluster in ipairs(clusters) do
    for number, finding in ipairs(cluster.findings) do
      local kind = ('%s %d/%d'):format(finding.detector, number, cluster.size)
      local fixer = finding.blocked ~= '' and 'blocked' or FIXERS[finding.fixer]
      items[#items + 1] = {
        filename = vim.uri_to_fname(finding.uri),
        -- Shown in place of the path, which would fill the line.
        module = vim.fs.basename(finding.file),
        lnum = finding.position.line + 1,
        -- Neovim and the server agree on UTF-8, so this counts bytes.
        col = finding.position.character + 1,
        text = ('%s%s · %s · %s'):format(finding.bug and 'BUG ' or '', kind, fixer, finding.message),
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

function M.choose_to_reopen()
  server.run('setAside', {}, function(findings)
    if #findings == 0 then
      vim.notify('deburr: no finding is declined or blocked')
      return
    end
    local function format_item(finding)
      local why = finding.declined ~= '' and 'declined: ' .. finding.declined or 'blocked: ' .. finding.blocked
      return ('%s: %s (%s)'):format(finding.file, finding.message, why:match('[^\n]*'))
    end
    vim.ui.select(findings, { prompt = 'Reopen a finding?', format_item = format_item }, function(finding)
      if finding then
        server.run('reopen', { finding.id, finding.uri })
      end
    end)
  end)
end

return M
