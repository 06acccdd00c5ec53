-- Lays a sheet out as lines of text.
local M = {}

local DIFF_GROUPS = { ['+'] = 'Added', ['-'] = 'Removed', ['@'] = 'Comment' }

--- A line is a list of chunks: `{ text, highlight group, target }`.
local function add_text(lines, indent, text, group)
  for _, line in ipairs(vim.split(text, '\n')) do
    lines[#lines + 1] = { { indent }, { line, group or DIFF_GROUPS[line:sub(1, 1)] } }
  end
end

local function one_line(text)
  return (text:gsub('%s+', ' '))
end

local function add_buttons(lines, indent, section)
  local line = { { indent } }
  local function add(title, target)
    vim.list_extend(line, { { '[' .. title .. ']', 'Special', target }, { ' ' } })
  end
  if type(section.place) == 'table' then
    add('Open', { place = section.place })
  end
  for _, button in ipairs(section.buttons) do
    add(button.title, { button = button })
  end
  lines[#lines + 1] = #line > 1 and line or nil
end

local add_section

local function add_body(lines, section, key, depth, opened)
  local indent = ('  '):rep(depth)
  for _, paragraph in ipairs(section.paragraphs) do
    add_text(lines, indent, paragraph, 'None')
  end
  add_buttons(lines, indent, section)
  if section.diff ~= '' then
    add_text(lines, indent, section.diff)
  end
  for _, inner in ipairs(section.sections) do
    add_section(lines, inner, key .. '\n' .. inner.title, depth, opened)
  end
end

function add_section(lines, section, key, depth, opened)
  local is_open = vim.F.if_nil(opened[key], not section.folded)
  if depth == 0 then
    lines[#lines + 1] = {}
  end
  local title = (is_open and '▾ ' or '▸ ') .. one_line(section.title)
  lines[#lines + 1] = {
    { ('  '):rep(depth) },
    { title, depth < 2 and 'Title' or 'None', { key = key, is_open = is_open } },
    { ' ' .. one_line(section.note), 'Comment' },
  }
  if is_open then
    add_body(lines, section, key, depth + 1, opened)
  else
    add_buttons(lines, ('  '):rep(depth + 1), section)
  end
end

--- `opened` says, by a section's key, whether the user has opened or closed it.
function M.of(sheet, opened)
  local lines = { { { one_line(sheet.title), 'Title' } }, { { one_line(sheet.note), 'Comment' } } }
  add_body(lines, sheet, '', 0, opened)
  return lines
end

return M
