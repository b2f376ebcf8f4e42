instructions: |
  A sentence from a chat, with nothing before it. Say what it tells about the speaker.
  lasting: a taste, habit, possession, trait or standing instruction that will still hold next year, and it names what
  passing: one occasion, a plan, a wish, or how things are just now
  unclear: it leaves out what it is about, or is not about the speaker
examples:
  休みの日はたいてい陶芸をしています。: lasting
  昨日は陶芸教室に行ってきました！: passing
  私もすごく好きです。: unclear
  I can't stand coriander.: lasting
  うどんが食べたくなりました: passing
  トマトとか、きゅうりとか。: unclear
  高いところが苦手で: lasting
  That's what I usually do.: unclear
  そろそろ衣替えをしようかと。: passing
  私は紅茶派ですね: lasting
  スマホでやります。: unclear
  I went hiking once last spring.: passing
  Always ring twice when you deliver.: lasting
