-- Types a draft over robots.txt, takes the first quick fix of each warning, and saves the result.
local function settled()
  local version = vim.lsp.util.buf_versions[vim.api.nvim_get_current_buf()]
  assert(vim.wait(30000, function() return _G.judged == version end), "no marks came")
  return vim.diagnostic.get(0, { severity = { min = vim.diagnostic.severity.WARN } })
end

local show = vim.lsp.handlers["textDocument/publishDiagnostics"]
vim.lsp.handlers["textDocument/publishDiagnostics"] = function(error, result, context)
  show(error, result, context)
  _G.judged = result.version
end

vim.cmd.edit("robots.txt")
assert(vim.wait(30000, function() return _G.judged ~= nil end), "the server did not start")
vim.api.nvim_buf_set_lines(0, 0, -1, false, vim.fn.readfile("robots-draft.txt"))

local seen = { marked = {} }
for _, mark in ipairs(settled()) do
  local text = vim.api.nvim_buf_get_text(0, mark.lnum, mark.col, mark.end_lnum, mark.end_col, {})
  seen.marked[mark.code] = text[1]
end
vim.wait(30000, function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end)
seen.notes = vim.tbl_map(function(one) return one.inlay_hint.label end, vim.lsp.inlay_hint.get({ bufnr = 0 }))

vim.ui.select = function(choices, _, choose) choose(choices[1]) end
for _ = 1, 10 do
  local mark = vim.iter(settled()):find(function(one) return one.code ~= "expectation" end)
  if not mark then break end
  local before = vim.b.changedtick
  vim.api.nvim_win_set_cursor(0, { mark.lnum + 1, mark.col })
  vim.lsp.buf.code_action()
  assert(vim.wait(30000, function() return vim.b.changedtick ~= before end), "no fix came")
end
seen.left = #settled()
vim.cmd("silent write")
io.stdout:write(vim.json.encode(seen))
