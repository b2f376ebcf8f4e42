instructions: |
  Which one does the customer mean? Answer with its letter, or "none" if the message does not say.
examples:
  "Kind of delivery\nA. standard\nB. express\nMessage: as fast as possible": B
  "Kind of delivery\nA. standard\nB. express\nMessage: a parcel": none
  "包装の有無\nA. true\nB. false\nMessage: 包装はいりません": B
  "The item\nA. Scarf (wool)\nB. Mug\nC. Gloves\nMessage: the thing for my neck": A
