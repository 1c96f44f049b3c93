local stat, position, add_stat, deal_damage = stat, position, add_stat, deal_damage
local play_sfx, release = play_sfx, release

local ready_at = {}
for unit = 1, 1024 do ready_at[unit] = 0 end

local function instant(caster, target, level, frame)
  if frame < ready_at[caster] or stat(caster, "mana") < 10 then return end
  local cx, cy, cz = position(caster)
  local tx, ty, tz = position(target)
  local dx, dy, dz = cx - tx, cy - ty, cz - tz
  if dx * dx + dy * dy + dz * dz > 1600 then return end
  ready_at[caster] = frame + 9 * level
  add_stat("mana", -10, caster)
  local sound = play_sfx("sfx/strike.ogg")
  deal_damage(30 * (1 + level * 0.25), target, "physical")
  release(sound)
end

return {instant = instant}
