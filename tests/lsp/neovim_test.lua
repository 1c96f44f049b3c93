-- Drives `spellvm lsp` from Neovim, set up by the lines that docs/editors.md gives. It starts in the project's root.
local function run()
  local docs = table.concat(vim.fn.readfile("docs/editors.md"), "\n")
  assert(loadstring(docs:match("```lua\n(.-)```")))()

  local folder = vim.fn.tempname()
  vim.fn.mkdir(folder)
  vim.fn.writefile({'{"spells": ["."]}'}, folder .. "/spellvm.project.json")
  vim.fn.writefile({'{"abstract": true, "params": {"power": 5}, "steps": []}'}, folder .. "/base.json")
  local line = '"description": "🔥", "cooldown": "1 + pwoer"}'
  vim.fn.writefile({'{"extends": "base",\r', line .. "\r"}, folder .. "/heir.json")
  vim.cmd("edit " .. folder .. "/heir.json")

  local function wait_for_diagnostics(count)
    assert(vim.wait(20000, function() return #vim.diagnostic.get(0) == count end), "no diagnostics came")
    return vim.diagnostic.get(0)
  end
  local function ask(method, params)
    params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), params)
    local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 20000))
    return answer.result
  end

  local column = line:find("pwoer") - 1
  local found = wait_for_diagnostics(1)[1]
  assert(found.lnum == 1 and found.col == column, vim.inspect(found))

  vim.api.nvim_win_set_cursor(0, {2, column + 1})
  local item = ask("completion", {})[1]
  assert(item.label == "power", vim.inspect(item))
  vim.lsp.util.apply_text_edits({item.textEdit}, vim.api.nvim_get_current_buf(), "utf-16")
  wait_for_diagnostics(0)

  vim.api.nvim_win_set_cursor(0, {2, column + 1})
  vim.lsp.util.apply_workspace_edit(ask("rename", {newName = "force"}), "utf-16")
  vim.cmd("silent wall")
  assert(vim.fn.readfile(folder .. "/heir.json")[2] == line:gsub("pwoer", "force"))
  assert(vim.fn.readfile(folder .. "/base.json")[1]:find('{"force": 5}', 1, true))
end

local passed, problem = pcall(run)
io.stderr:write(passed and "Neovim: ok\n" or "Neovim: " .. problem .. "\n")
vim.cmd(passed and "qall!" or "cquit")
