-- Starts pwadvise for C and C++ buffers, in Neovim 0.7 or later and with no plugin.
-- Copy this file to ~/.config/nvim/plugin/. Set vim.g.pwadvise_command to change how it is started.

local client

local function attach(event)
  if not (client and vim.lsp.get_client_by_id(client)) then
    -- One server does for all projects: it finds each file's configuration and flags itself.
    local config = {
      name = "pwadvise",
      cmd = vim.g.pwadvise_command or { "pwadvise", "--lsp" },
      root_dir = vim.fn.getcwd(),
    }
    client = vim.lsp.start and vim.lsp.start(config, { bufnr = event.buf })
      or vim.lsp.start_client(config)
  end
  if client then
    vim.lsp.buf_attach_client(event.buf, client)
  end
end

vim.api.nvim_create_autocmd("FileType", {
  group = vim.api.nvim_create_augroup("pwadvise", {}),
  pattern = { "c", "cpp" },
  callback = attach,
})
