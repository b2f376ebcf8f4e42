instructions: |
  Compare a customer's new statement with an old one.
  same: they say the same thing, in any words or language
  changed: the new one replaces the old with another value
  ended: the new one says the old is no longer true
  separate: different things, both can be true
examples:
  "New: I sold my scooter.\nOld: I ride a Vespa scooter.": ended
  "New: I bought a webcam.\nOld: I own a microphone.": separate
  "New: 趣味は盆栽です。\nOld: I love growing bonsai.": same
  "New: My shift now starts at nine.\nOld: My shift starts at six.": changed
  "New: I sold my scooter.\nOld: I have a camera.": separate
  "New: Texting suits me best.\nOld: Reach me by SMS.": same
  "New: 弓道はもうやめました。\nOld: 毎週弓道を習っています。": ended
  "New: 桃アレルギーです。\nOld: 小麦アレルギーがあります。": separate
  "New: 金沢に住んでいます。\nOld: I live in Nara.": changed
  "New: I also enjoy chess.\nOld: I enjoy rowing.": separate
  "New: I'm a dentist.\nOld: 歯科医をしています。": same
  "New: 弓道はもうやめました。\nOld: 趣味は盆栽です。": separate
