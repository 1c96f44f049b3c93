-- In scalars, with the cone test rearranged so that nothing is normalized.
local sqrt, sin, cos = math.sqrt, math.sin, math.cos
local enemies_near, position, deal_damage = enemies_near, position, deal_damage
local kept_near = {}

return function()
  local near, reach, damage, burnt = kept_near, 22.0, 30.0, 0
  local edge = cos(math.rad(40.0))
  for sweep = 0, 399 do
    local ox, oy, oz = sweep % 9 - 4.5, 0.25, 0.0
    local angle = sweep * 0.13
    local fx, fy = cos(angle), sin(angle)
    for i = 1, enemies_near(ox, oy, oz, reach, near) do
      local enemy = near[i]
      local x, y, z = position(enemy)
      x, y, z = x - ox, y - oy, z - oz
      local metres = sqrt(x * x + y * y + z * z)
      if metres < reach and x * fx + y * fy > edge * metres then
        deal_damage(damage * (1.0 - 0.75 * metres / reach), enemy)
        burnt = burnt + 1
      end
    end
  end
  return burnt
end
