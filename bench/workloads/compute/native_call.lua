return function()
  local deal_damage, target = deal_damage, 7
  for _ = 1, 100000 do deal_damage(5.0, target) end
  return 0
end
