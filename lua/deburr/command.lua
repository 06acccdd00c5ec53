-- `:Deburr`
local server = require('deburr.server')

local M = {}

--- A file or folder is a scope. Any other words are a condition.
local function goal_from(words)
  local path = words:match('^%%[:%w]*$') and vim.fn.expand(words) or vim.fs.normalize(words)
  if words == '' then
    return vim.empty_dict()
  elseif vim.uv.fs_stat(path) then
    return { within = vim.uri_from_fname(vim.fn.fnamemodify(path, ':p')) }
  end
  return { condition = words }
end

local function plain(command)
  return function()
    server.run(command)
  end
end

local function show_status()
  server.run('status', {}, function(folders)
    local lines = vim.tbl_map(require('deburr.status').describe, folders)
    vim.notify(#lines > 0 and table.concat(lines, '\n') or 'deburr: this file is in no project')
  end)
end

-- Where the interval ends: in quotes, "every 15 min", "every hour", "at 15:30", or "15m".
local INTERVALS = { '"(.-)"', '(every%s+[%d.]*%s*%a+)', '(at%s+%d%S*)', '(%S*)' }

local function start_loop(words)
  for _, pattern in ipairs(INTERVALS) do
    local when, rest = words:match('^' .. pattern .. '%s*(.*)')
    if when then
      return server.run('startLoop', { when, goal_from(rest) })
    end
  end
end

local function choose_loop()
  server.run('loops', {}, function(loops)
    if #loops == 0 then
      vim.notify('deburr: no loop is scheduled')
      return
    end
    local function format_item(loop)
      return ('%s · %s · %s'):format(loop.scope, loop.running and 'next ' .. loop.due or 'paused', loop.when)
    end
    vim.ui.select(loops, { prompt = 'Cancel a loop?', format_item = format_item }, function(loop)
      if loop then
        server.run('cancelLoop', { loop.id })
      end
    end)
  end)
end

local SUBCOMMANDS = {
  goal = function(words)
    server.run('runGoal', { goal_from(words) })
  end,
  cancel = plain('cancelGoal'),
  undo = plain('undoGoal'),
  diff = plain('showRun'),
  summary = plain('showSummary'),
  questions = plain('showQuestions'),
  reopen = require('deburr.queue').choose_to_reopen,
  key = require('deburr.key').ask,
  status = show_status,
  queue = require('deburr.queue').open,
  next = require('deburr.queue').go_to_first,
  loop = start_loop,
  loops = choose_loop,
  resume = plain('resumeLoops'),
  review = function()
    server.run('reviewFile', { vim.uri_from_bufnr(0) })
  end,
  report = function()
    server.run('report', { vim.NIL, vim.o.background }, function(page)
      local _, failure = vim.ui.open(page.file)
      vim.notify('deburr: the report is in ' .. page.file .. (failure and '\n' .. failure or ''))
    end)
  end,
  trust = plain('trust'),
  forget = plain('forgetAnswers'),
  install = function()
    require('deburr.executable').install()
  end,
}
local NAMES = vim.fn.sort(vim.tbl_keys(SUBCOMMANDS))

local function run(call)
  local name, words = vim.trim(call.args):match('^(%S*)%s*(.*)')
  local subcommand = SUBCOMMANDS[name == '' and 'status' or name]
  if subcommand then
    subcommand(words)
  else
    vim.notify('deburr: choose one of ' .. table.concat(NAMES, ', '), vim.log.levels.ERROR)
  end
end

local function complete(begun, line, cursor)
  local before = line:sub(1, cursor - #begun)
  if before:match('goal%s+$') then
    return vim.fn.getcompletion(begun, 'file')
  end
  return vim.tbl_filter(function(name)
    return before:match('Deb%a*%s+$') ~= nil and vim.startswith(name, begun)
  end, NAMES)
end

function M.create()
  local options = { nargs = '*', complete = complete, desc = "deburr's goals, queue and status" }
  vim.api.nvim_create_user_command('Deburr', run, options)
end

return M
