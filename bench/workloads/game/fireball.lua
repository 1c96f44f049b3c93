local wait, position, deal_damage = coroutine.yield, position, deal_damage
local play_sfx, spawn_fx, release = play_sfx, spawn_fx, release

local function worker(caster, target)
  while true do
    local sound = play_sfx("sfx/cast.ogg")
    local effect = spawn_fx("fx/fireball.bam", position(caster))
    wait(24)
    deal_damage(50, target)
    release(effect)
    release(sound)
    caster, target = wait()
  end
end

return {worker = worker}
