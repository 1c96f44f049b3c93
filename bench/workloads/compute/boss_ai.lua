-- One chain of comparisons over locals, which is quicker than a table of functions.
local deal_damage = deal_damage

return function()
  local state, gap, life, timer, combo, enraged, score, dice = "patrol", 30, 100, 0, 0, false, 0, 1
  for _ = 1, 20000 do
    dice = dice * 16807 % 2147483647
    local luck = dice / 2147483647
    if state == "patrol" then
      gap = gap + (luck < 0.7 and -3 or 2)
      if gap < 15 or luck > 0.95 then state = "chase" end
    elseif state == "chase" then
      gap = gap - (enraged and 4 or 2)
      if luck < 0.3 then gap = gap + 3 end
      if gap <= 3 then
        state = "wind_up"
        timer = enraged and 1 or 3
      elseif gap > 25 and not enraged then
        state = "patrol"
      end
    elseif state == "wind_up" then
      timer = timer - 1
      if luck < 0.15 and not enraged then
        state = "stunned"
        timer = 2
      elseif timer <= 0 then
        state = "strike"
      end
    elseif state == "strike" then
      life = life - 4
      if luck < 0.65 and combo < 4 then
        combo = combo + 1
        score = score + combo * (enraged and 15 or 10)
      else
        if combo >= 3 then deal_damage(combo * 20, 7) end
        combo = 0
        gap = gap + 8
        enraged = life < 50
        state = life < 20 and "retreat" or "chase"
      end
    elseif state == "stunned" then
      life = life - (luck < 0.5 and 9 or 3)
      timer = timer - 1
      if timer <= 0 then state = life < 20 and "retreat" or "chase" end
    else
      gap = gap + 3
      if luck < 0.8 then life = life + 15 end
      if life >= 90 then
        enraged = false
        state = "patrol"
      end
    end
  end
  return score + life + gap
end
