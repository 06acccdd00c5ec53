-- Keeps buffers in step with the server's edits, and with what a goal writes.
local M = {}

--- Neovim does not notice by itself that a file has been written.
function M.reload_saved(_, _, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  for bufnr in pairs(client and client.attached_buffers or {}) do
    local exists = vim.uv.fs_stat(vim.api.nvim_buf_get_name(bufnr)) ~= nil
    if exists and not vim.bo[bufnr].modified then
      vim.cmd.checktime(tostring(bufnr))
    end
  end
end

local function is_stale(document)
  local bufnr = vim.uri_to_bufnr(document.uri)
  if not vim.api.nvim_buf_is_loaded(bufnr) then
    return false
  elseif type(document.version) == 'number' then
    return vim.lsp.util.buf_versions[bufnr] ~= document.version
  end
  return vim.bo[bufnr].modified
end

--- An empty file loads as one empty line, which would be left below the new text.
local function fit_to_empty_file(change)
  local file = vim.uv.fs_stat(vim.uri_to_fname(change.textDocument.uri))
  local unopened = type(change.textDocument.version) ~= 'number'
  if unopened and (not file or file.size == 0) and #change.edits == 1 then
    change.edits[1].newText = change.edits[1].newText:gsub('\r?\n$', '')
  end
end

--- Neovim checks only the first file's version, and tells the server of typing only after a pause.
function M.apply_edit(_, params, context)
  local uris = {}
  for _, change in ipairs(params.edit.documentChanges) do
    if change.textDocument then
      if is_stale(change.textDocument) then
        return { applied = false, failureReason = 'The buffer has changed since the fix was made.' }
      end
      fit_to_empty_file(change)
      uris[#uris + 1] = change.textDocument.uri
    end
  end
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  vim.lsp.util.apply_workspace_edit(params.edit, client.offset_encoding)
  local unseen = vim.iter(uris):any(function(uri)
    return vim.fn.bufwinid(vim.uri_to_bufnr(uri)) == -1
  end)
  if unseen then
    vim.notify(('deburr: edited %d buffers; :wall saves them'):format(#uris))
  end
  return { applied = true }
end

return M
