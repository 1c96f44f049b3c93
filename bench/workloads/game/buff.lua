local wait, deal_damage = coroutine.yield, deal_damage
local modify_stat, loop_sfx, release = modify_stat, loop_sfx, release

local function worker(caster, target)
  while true do
    local slow = modify_stat("speed", 0, 0.5, target)
    local hum = loop_sfx("sfx/hum.ogg")
    for pulse = 0, 2 do
      wait(15)
      deal_damage(8 + pulse, target)
    end
    release(hum)
    release(slow)
    caster, target = wait()
  end
end

return {worker = worker}
