# Model-labelled sentences of the tune part, each as its message's id and its place there.
problem: [
  dev170-0#0, dev473-0#0, dev161-0#0, dev384-0#0, dev499-0#0, dev91-0#0, dev28-0#0, dev28-2#1,
  dev391-0#0, dev198-0#0, dev75-0#0, dev334-0#0, dev145-0#0, dev84-0#3, dev100-0#0, dev192-0#0,
  dev147-0#0, dev465-0#0, dev465-1#0, dev98-0#0, dev98-0#2, dev372-0#0, dev130-0#1, dev270-0#1,
  dev344-0#1, dev344-0#2, dev105-0#0, dev35-0#0, dev389-0#0, dev398-0#0, dev296-0#0, dev455-0#0,
  dev462-0#0, dev462-0#2, dev30-0#0, dev199-0#1, dev273-0#0, dev273-0#1, dev268-0#1, dev268-0#2,
  dev111-0#0, dev50-0#0, dev401-0#0, dev200-0#4, dev453-0#0, dev127-0#0, dev291-0#0, dev207-0#1,
  dev503-0#0, dev32-0#1, dev308-0#0, dev140-0#0, dev138-0#0, dev172-0#1, dev210-0#0, dev265-0#0,
  dev195-0#0, dev49-0#0, dev325-0#0, dev26-0#0, dev43-0#0, dev20-0#0, dev62-0#0, dev124-0#1,
  dev428-0#0, dev189-0#1, dev97-0#0, dev522-0#0, dev256-0#1, dev260-0#0, dev204-0#0, dev416-0#0,
  dev419-0#0, dev459-0#1, dev510-0#0, dev496-0#0, dev402-0#0, dev402-0#2, dev370-0#0, dev370-2#0,
  dev403-0#0, dev508-0#0, dev131-0#0, dev425-0#0, dev190-0#1, dev463-0#1, dev339-0#0, dev7-0#0,
]
tried: [
  dev98-0#1, dev462-0#1, dev268-0#4, dev20-0#1, dev419-2#0, dev200-0#3, dev463-0#0,
]
asks: [
  dev473-4#0, dev274-0#1, dev198-0#2, dev270-0#0, dev289-0#0, dev54-0#4, dev524-0#0, dev437-0#0,
  dev415-0#1, dev382-0#2, dev412-0#0, dev62-0#1, dev24-0#0, dev219-0#0, dev487-0#2, dev279-0#0,
  dev475-0#0, dev501-0#1, dev93-0#0, dev409-0#0, dev434-0#0, dev162-0#0, dev385-0#1,
]
fact: [
  dev415-0#0, dev501-0#0, dev459-0#0, chat5581-3#1, chat5581-17#0, chat3421-3#0, chat3421-19#0,
  chat3421-25#0, chat3421-4#1, chat3421-26#1, chat5371-22#0, chat5371-24#0, chat3751-18#0,
  chat1711-12#0, chat1711-22#0, chat4801-25#1, chat511-3#0, chat511-5#1, chat1111-27#0,
  chat511-21#1, chat3661-3#0, chat3661-5#0, chat3661-11#0, chat3661-13#0, chat4561-22#1,
  chat1711-5#0, chat1711-19#0, chat2791-21#1, chat2791-12#0, chat2791-18#1, chat2821-27#0,
  chat5551-27#1, chat4561-3#1, chat4561-17#0, chat2821-22#0, chat2821-26#0, chat5641-26#0,
  chat3031-12#1, chat3031-14#1, chat3031-20#0, chat4801-16#0, chat4801-28#0, chat511-4#0,
  chat511-7#1, chat511-12#1, chat3661-7#1, chat3661-24#0,
]
linked: [
  chat3421-12#1, chat4501-3#0,
]
none: [
  dev170-0#1, dev161-0#1, dev384-0#1, dev34-0#3, dev499-0#1, dev91-0#2, dev28-2#0, dev391-0#1,
  dev84-0#1, dev84-0#4, dev407-0#2, dev147-0#1, dev486-0#0, dev344-0#0, dev485-0#0, dev54-0#0,
  dev389-0#1, dev455-0#1, dev79-0#0, dev200-0#1, dev200-0#2, dev453-0#1, dev127-0#1, dev437-0#1,
  dev387-0#0, dev140-0#2, dev382-0#0, dev382-0#4, dev172-0#0, dev266-0#0, dev60-0#1, dev60-2#1,
  dev325-0#2, dev21-0#2, dev487-0#0, dev256-0#2, dev419-0#1, dev459-0#2, dev190-0#0, dev190-0#2,
  dev190-4#0, dev463-0#2, dev385-0#0, chat1111-4#1, chat1111-8#0, chat1111-28#0, chat5581-5#0,
  chat5581-7#0, chat5581-9#1, chat5581-15#1, chat5581-19#1, chat5581-21#1, chat5581-29#0,
  chat3421-9#1, chat3421-15#0, chat3421-23#1, chat3421-27#0, chat3421-8#0, chat3421-8#1,
  chat3421-10#1, chat3421-12#2, chat3421-16#1, chat3421-20#0, chat3421-20#1, chat3421-22#0,
  chat3421-22#1, chat3031-11#0, chat3031-15#0, chat3031-15#1, chat3031-25#0, chat5641-7#0,
  chat5641-13#0, chat5641-25#0, chat5371-4#0, chat5371-16#0, chat5371-20#0, chat5371-26#0,
  chat3751-8#0, chat3751-12#0, chat3751-14#0, chat3751-20#0, chat3751-26#0, chat4501-9#0,
  chat4501-15#0, chat4501-19#0, chat1711-10#0, chat1711-24#0, chat4801-7#1, chat4801-19#0,
  chat4801-21#0, chat4801-27#1, chat1111-7#0, chat1111-9#1, chat1111-11#0, chat1111-17#0,
  chat511-7#0, chat511-11#1, chat511-13#1, chat511-19#0, chat5581-8#1, chat3661-9#1, chat3661-25#0,
  chat5131-3#0, chat5131-5#0, chat5131-7#0, chat5131-13#0, chat5131-17#0, chat3301-4#1,
  chat3301-8#0, chat3301-26#0, chat4561-24#1, chat1711-3#1, chat1711-9#0, chat5371-3#0,
  chat5371-25#0, chat2791-3#0, chat2791-15#1, chat2791-21#0, chat2791-24#1, chat2821-13#0,
  chat2821-17#0, chat5551-5#1, chat5551-9#0, chat5551-19#0, chat4561-15#0, chat2821-4#0,
  chat2821-8#0, chat2821-14#1, chat2821-24#2, chat1111-0#0, chat5581-3#0, chat3421-3#2,
  chat3421-9#0, chat3421-12#0, chat5581-6#0, chat4501-8#0, chat2791-24#0, chat1111-19#0,
  chat1111-21#0, chat5581-12#2, chat5581-13#0, chat5581-24#1, chat5581-28#1, chat3421-28#1,
  chat5641-11#1, chat5641-15#1, chat5641-28#0, chat3031-26#2, chat5371-11#0, chat5371-27#0,
  chat3751-5#0, chat3751-7#1, chat4501-6#0, chat4501-11#0, chat4501-23#0, chat1711-5#1,
  chat1711-11#0, chat1711-20#1, chat1711-26#1, chat1711-29#0, chat4801-14#0, chat4801-14#1,
  chat4801-23#1, chat4801-31#0, chat511-17#1, chat511-18#0, chat511-27#0, chat511-29#0,
  chat5131-10#0, chat5131-15#0, chat5131-25#0, chat3301-3#1, chat3301-13#0, chat3301-15#0,
  chat3301-15#1, chat3301-18#0, chat4561-20#1, chat2791-7#1, chat2791-9#0, chat2791-26#1,
  chat2791-29#1, chat2821-6#0, chat2821-19#1, chat2821-23#1, chat2821-29#1, chat5551-8#0,
  chat5551-18#1, chat3031-18#0, chat3031-27#0, chat5641-24#1, chat5641-21#0,
]
