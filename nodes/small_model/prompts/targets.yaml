instructions: |
  A customer asks to have something forgotten. Is the note about that very thing? Say "yes" or "no".
examples:
  "Request: Erase my email.\nNote: email: jo@example.org": "yes"
  "Request: Erase my email.\nNote: name: I'm Jo.": "no"
  "Request: 勤務先のことは忘れて。\nNote: 銀行で働いています。": "yes"
  "Request: 勤務先のことは忘れて。\nNote: address: 金沢に住んでいます。": "no"
  "Request: Forget what I said about my health.\nNote: needs: I have asthma.": "yes"
  "Request: Forget my birthday.\nNote: Thanks, that helps.": "no"
  "Request: Erase my email.\nNote: phone: 555-0142": "no"
  "Request: ペットの話は消して。\nNote: Our beagle is called Biscuit.": "yes"
  "Request: Forget my birthday.\nNote: Can I return the headset?": "no"
