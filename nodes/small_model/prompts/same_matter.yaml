instructions: |
  Two things were said at a support desk. Answer same if the new one is about the same problem or promise as the old one, and different if it is about another.
examples:
  "New: The kettle has tripped the fuse again.\nOld: My kettle cuts the power when it boils.": same
  "New: I was charged twice.\nOld: The sofa still hasn't come.": different
  "New: 割引が反映されていました。\nOld: 来月分から割引します。": same
  "New: The screen has a green line.\nOld: My tablet won't charge.": different
  "New: It shows error 17 and goes back to the menu.\nOld: I can't start the game.": same
  "New: 領収書が出せません。\nOld: 動画が途中で止まります。": different
  "New: The spare lid arrived.\nOld: We'll refund the postage.": different
  "New: 夜になるとまた暖房が止まる\nOld: The boiler keeps cutting out.": same
