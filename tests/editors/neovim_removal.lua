-- Run by test_neovim.py, in a TypeScript project with a dead feature, from a folder inside it.
local user = dofile(arg[1] .. '/tests/editors/user.lua')

user.answer = 'Remove'
user.open('page.tsx')
user.act('orphan-file', 'Remove dead feature')
user.wait_for_sheet('Changed 2 files')
assert(user.prompts[1]:find('src/old/page.tsx, src/old/title.ts', 1, true), user.prompts[1])
io.write('finished\n')
