# Model-labelled sentences of the tune part, each as its message's id and its place there.
advice: [
  dev170-1#1, dev473-3#0, dev161-1#1, dev384-1#3, dev34-2#0, dev34-2#1, dev274-1#1, dev499-1#0,
  dev91-1#0, dev91-1#1, dev28-3#0, dev198-1#2, dev75-1#2, dev145-1#1, dev84-1#1, dev100-1#1,
  dev407-1#0, dev192-1#0, dev298-1#1, dev372-1#1, dev130-1#2, dev130-1#3, dev270-1#2, dev289-1#2,
  dev485-2#0, dev105-1#0, dev54-1#0, dev54-1#2, dev398-1#1, dev455-1#1, dev462-1#1, dev199-1#1,
  dev268-1#1, dev50-1#0, dev401-1#4, dev79-1#0, dev524-1#1, dev207-1#1, dev437-1#1, dev415-1#0,
  dev387-2#1, dev140-1#2, dev382-1#1, dev266-2#0, dev60-3#1, dev265-1#1, dev26-1#2, dev412-1#0,
  dev21-1#2, dev24-1#1, dev428-1#2, dev97-1#1, dev487-1#1, dev522-1#1, dev279-1#0, dev501-1#2,
  dev416-1#1, dev416-1#2, dev93-1#0, dev459-1#1, dev510-1#1, dev402-1#0, dev370-3#1, dev409-1#1,
  dev425-1#3, dev463-1#0, dev7-1#1,
]
cause: [
  dev32-1#2, dev496-1#0, dev190-5#0, dev190-5#1,
]
none: [
  dev170-1#0, dev473-1#0, dev473-1#1, dev473-1#2, dev473-1#4, dev161-1#2, dev384-1#0, dev384-1#1,
  dev34-1#0, dev274-1#0, dev28-1#0, dev198-1#1, dev75-1#1, dev100-1#0, dev192-1#1, dev372-1#0,
  dev270-1#1, dev270-1#3, dev289-1#1, dev344-1#0, dev485-1#0, dev35-1#1, dev455-1#0, dev455-1#2,
  dev268-1#2, dev401-1#1, dev401-1#3, dev127-1#0, dev127-1#2, dev387-1#0, dev140-1#1, dev266-1#1,
  dev60-1#1, dev265-1#0, dev43-1#2, dev43-1#4, dev428-1#1, dev256-1#1, dev260-1#1, dev501-1#1,
  dev204-1#0, dev419-1#0, dev370-1#0, dev7-1#0, chat1111-10#0, chat1111-12#1, chat1711-26#1,
  chat1711-28#0, chat4801-21#1, chat511-13#1, chat511-17#1, chat3661-27#2, chat1711-29#0,
  chat5371-29#0, chat3421-9#1, chat3421-8#0, chat3751-14#0, chat1111-14#0, chat5641-13#0,
  chat2791-17#1,
]
