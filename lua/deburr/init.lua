local M = {}

--- Both scores and the running goal, for a statusline: `%{v:lua.require'deburr'.statusline()}`.
function M.statusline()
  return require('deburr.status').line()
end

return M
