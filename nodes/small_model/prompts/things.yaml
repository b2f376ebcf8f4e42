instructions: |
  Say what sort of thing is named.
  machine: a whole physical product, such as a phone, computer, console, TV, camera, appliance or vehicle
  software: an app, a program, an operating system, a website or an online service
  game: a video game, or something inside one
  part: a component of a machine
  other: anything else
examples:
  Kobo Clara: machine
  Excel 2019: software
  Elden Ring: game
  SSD: part
  ドラム式洗濯機: machine
  Windows 11: software
  hand cream: other
  switch lite: machine
  Roku channel app: software
  Ryzen 5: part
  galaxy buds: machine
  楽天ペイ: software
