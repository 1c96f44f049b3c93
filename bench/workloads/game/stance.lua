-- A dispel wakes the coroutine early, so its clean-up is just the code after the wait.
local wait, add_stat, modify_stat, play_sfx, release = coroutine.yield, add_stat, modify_stat, play_sfx, release

local function worker(caster)
  while true do
    add_stat("armour", -20, caster)
    local power = modify_stat("power", 20, 1, caster)
    local fizzle = wait(24, caster) and play_sfx("sfx/fizzle.ogg")
    add_stat("armour", 20, caster)
    if fizzle then release(fizzle) end
    release(power)
    caster = wait()
  end
end

return {worker = worker}
