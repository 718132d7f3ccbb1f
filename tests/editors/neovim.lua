-- Uses `stowplan lsp` as a person would, in the folder that server.test.js has made.
local function equal(found, wanted)
  assert(vim.deep_equal(found, wanted), vim.inspect(found) .. " is not " .. vim.inspect(wanted))
end

local function wait_for(what, condition)
  assert(vim.wait(30000, condition, 10), what .. ": " .. vim.inspect(vim.diagnostic.get()))
end

local function open(name)
  vim.cmd.edit(name)
  vim.lsp.start({ name = "stowplan", cmd = { arg[1], "lsp" }, root_dir = vim.fn.getcwd() })
  wait_for("the server starts", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
end

local function find(rule)
  return vim.iter(vim.diagnostic.get()):find(function(it) return it.code == rule end)
end

--- Puts the cursor on a finding, and gives the text that it underlines.
local function go_to(rule)
  wait_for(rule, function() return find(rule) ~= nil end)
  local it = find(rule)
  vim.api.nvim_set_current_buf(it.bufnr)
  vim.api.nvim_win_set_cursor(0, { it.lnum + 1, it.col })
  return vim.api.nvim_buf_get_text(0, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
end

local function quick_fix(rule)
  go_to(rule)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.diagnostics[1].code == rule end })
  wait_for("the fix mends " .. rule, function() return find(rule) == nil end)
end

local function ask(method, pattern)
  assert(vim.fn.search(pattern, "cw") > 0, pattern)
  local _, answer = next(vim.lsp.buf_request_sync(0, method, vim.lsp.util.make_position_params(0, "utf-16"), 30000))
  return answer.result
end

vim.ui.select = function(items, _, choose) choose(items[1], 1) end

-- A fault typed into an unsaved values file shows in the file that uses the value, and goes when it is undone.
open("infra/main.tf")
open("infra/terraform.tfvars")
vim.cmd("%s/1Gi/3Gi/")
equal(go_to("consumption-total-pair"), "var.memory")
open("infra/terraform.tfvars")
vim.cmd.undo()
wait_for("the finding goes", function() return find("consumption-total-pair") == nil end)

open("bicep/main.bicep")
equal(go_to("probe-port-mismatch"), "81")
assert(ask("textDocument/hover", "81").contents.value:find("Source: https://", 1, true))
quick_fix("probe-port-mismatch")
vim.cmd.write()

-- The last line of this definition has a syntax error throughout.
open("stowplan.yaml")
equal(go_to("unknown-key"), "secretref")
assert(find("syntax"))
quick_fix("unknown-key")
assert(ask("textDocument/hover", "targetPort").contents.value:find("port"))
equal(ask("textDocument/definition", "secretRef: \\zsapi").range.start.line, 8)
local labels = vim.tbl_map(function(item) return item.label end, ask("textDocument/completion", "secretRef: \\zsapi"))
equal(labels, { "api-key" })
vim.lsp.buf.rename("token")
wait_for("the secret is renamed", function() return vim.fn.search("api-key", "nw") == 0 end)
vim.cmd.write()
