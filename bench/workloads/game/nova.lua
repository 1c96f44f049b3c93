local wait, sqrt, position, enemies_near = coroutine.yield, math.sqrt, position, enemies_near
local spawn_fx, deal_damage, release = spawn_fx, deal_damage, release
local enemies = {}

local function worker(caster)
  while true do
    wait(6)
    local x, y, z = position(caster)
    local effect = spawn_fx("fx/nova.bam", x, y, z)
    for i = 1, enemies_near(x, y, z, 16, enemies) do
      local enemy = enemies[i]
      local ex, ey, ez = position(enemy)
      local dx, dy, dz = x - ex, y - ey, z - ez
      local squared = dx * dx + dy * dy + dz * dz
      if squared < 256 then deal_damage(60 * (1 - sqrt(squared) / 16), enemy, "frost") end
    end
    release(effect)
    caster = wait()
  end
end

return {worker = worker}
