# This prompt only turns the model's attention to what matters. A fitted head reads the label.
instructions: |
  Classify each sentence that a support agent wrote to a customer.
  advice: a step to take, an answer, or where to get help
  cause: why the problem happened
  fix: what support has already done
  promise: what support will do later
  withdrawn: a promise taken back
  none: courtesy, a question, small talk
examples:
  Hold the power button for ten seconds.: advice
  ご不便をおかけして申し訳ございません。: none
  We'll post you a new lid on Monday.: promise
  配送センターの障害が原因でした。: cause
  Which model do you have?: none
  I've unlocked your account.: fix
  恐れ入りますが、お約束した割引は適用できません。: withdrawn
