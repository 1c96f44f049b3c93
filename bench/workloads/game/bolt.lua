local wait, sqrt, position, is_enemy = coroutine.yield, math.sqrt, position, is_enemy
local spawn, spawn_fx, deal_damage, release = spawn, spawn_fx, deal_damage, release

local function worker(caster, target)
  while true do
    local x, y, z = position(caster)
    local tx, ty, tz = position(target)
    local dx, dy, dz = tx - x, ty - y, tz - z
    local length = sqrt(dx * dx + dy * dy + dz * dz)
    local scale = length > 0 and 20 / length or 0
    local shot = spawn("bolt", x, y, z, dx * scale, dy * scale, dz * scale, 0.5)
    local other = wait(30, shot)
    while other and not is_enemy(other, caster) do other = wait(0, shot) end
    release(shot)
    if other then
      local burst = spawn_fx("fx/burst.bam", position(other))
      deal_damage(80, other, "frost")
      release(burst)
    end
    caster, target = wait()
  end
end

return {worker = worker}
