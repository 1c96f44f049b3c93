-- The race needs no second coroutine: each pulse waits for an interrupt, with a timeout.
local wait, start, loop_sfx, release = coroutine.yield, start, loop_sfx, release
local deal_damage, heal, add_stat = deal_damage, heal, add_stat

-- Without a target, it runs the fork.
local function worker(caster, target)
  while true do
    if target then
      local sound = loop_sfx("sfx/drain.ogg")
      local interrupted
      for _ = 1, 3 do
        interrupted = wait(6, caster)
        if interrupted then break end
        deal_damage(12, target, "shadow")
        start(caster)
      end
      release(sound)
      if not interrupted then add_stat("mana", 5, caster) end
    else
      wait(3)
      heal(6, caster)
    end
    caster, target = wait()
  end
end

return {worker = worker}
