local wait, deal_damage = coroutine.yield, deal_damage

local function worker(caster, target)
  while true do
    wait(30)
    deal_damage(5, target)
  end
end

return {worker = worker}
